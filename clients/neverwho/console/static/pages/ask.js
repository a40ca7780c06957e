import { showAnswer } from "../answer.js";
import { answerParts } from "../api.js";
import { fill, h } from "../dom.js";
import { button, input, submit } from "../widgets.js";
import { t } from "../words.js";

// The limits of AskRequest.
const [QUESTION_LENGTH, ANSWER_LENGTH, TURNS] = [2000, 20000, 20];
const EXAMPLES = [
  t("Which documents can I read?", "내가 볼 수 있는 문서 목록 보여줘"),
  t("Show failed logins by host", "호스트별 로그인 실패 보여줘"),
  t("Show my orders", "내 주문 내역 보여줘"),
];

// The conversation outlives a visit to another page, and ends with a reload. It is stored nowhere.
const thread = h("div.thread", { role: "log" });
let history = [];

export const questionInput = (attributes) =>
  input("question", { required: true, maxlength: QUESTION_LENGTH, "aria-label": t("Question", "질문"), ...attributes });

function render({ me, extension }) {
  const question = questionInput({ placeholder: t("Ask a question", "질문을 입력하세요") });

  async function ask(text) {
    const [answer, turns] = [h("div.card.answer"), history];
    const turn = h("article.turn", null, h("p.question.text", null, text), answer);
    thread.append(turn);
    question.focus({ preventScroll: true });
    turn.scrollIntoView();
    const said = await showAnswer(answer, answerParts("ask", { question: text, history: turns.slice(-TURNS) }));
    if (said === null) question.value ||= text;
    else turns.push({ question: text, answer: [...said].slice(0, ANSWER_LENGTH).join("") });
    turn.scrollIntoView();
  }

  function onsubmit(event) {
    event.preventDefault();
    const text = question.value.trim();
    question.value = "";
    if (text) ask(text);
  }

  const restart = () => ((history = []), fill(thread), question.focus());
  return h("div.ask", null,
    thread,
    h("div.prompt", null,
      h("form.asking", { onsubmit }, question, submit(t("Ask", "질문")), button(t("Start over", "새 대화"), restart)),
      h("div.examples", null, (extension.examples?.(me) ?? EXAMPLES).map((text) => button(text, () => ask(text), "example")))));
}

export default {
  path: "ask",
  title: t("Ask", "질문하기"),
  about: t("Answers come from what you may see. A question can narrow that, and can never widen it.", "볼 수 있는 데이터로만 답합니다. 질문으로 범위를 좁힐 수는 있어도 넓힐 수는 없습니다."),
  render,
};
