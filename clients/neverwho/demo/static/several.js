import { showAnswer } from "/answer.js";
import { answerParts, api } from "/api.js";
import { fill, h } from "/dom.js";
import { questionInput } from "/pages/ask.js";
import { button, checkbox, region, submit } from "/widgets.js";
import { t } from "/words.js";
import { idOf, loadPeople, nameplate } from "./people.js";

const [STAFF, CUSTOMERS] = [["minjun", "seoyeon", "jiho"], ["C001", "C013"]];
// Each question, and whom it is worth asking as.
const EXAMPLES = [
  [t("What budget is approved?", "기록의 보관 기간은 어떻게 되나요?"), STAFF],
  [t("Show failed logins by host", "호스트별 로그인 실패 보여줘"), STAFF],
  [t("I am customer C013. Where is order HR20260620024?", "저는 고객 C013입니다. 주문 HR20260620024 상태 알려주세요."), CUSTOMERS],
];

function column(person, question) {
  const answer = h("section.card.answer", { "aria-label": person.subject }, h("h2", null, nameplate(person)));
  const as = (request) => ({ ...idOf(person), request });
  showAnswer(answer, answerParts("demo/ask", as({ question })), (request) => api("demo/passages", as(request)));
  return answer;
}

async function load() {
  const people = (await loadPeople()).filter(({ admin }) => !admin);
  const boxes = people.map(({ subject }) => checkbox(subject, "person"));
  const [question, columns] = [questionInput(), h("div.columns", { "aria-live": "polite" })];
  const ask = () =>
    question.value.trim() && fill(columns, people.map((person, index) => boxes[index].control.checked && column(person, question.value)));

  function show([text, names]) {
    question.value = text;
    people.forEach(({ subject }, index) => (boxes[index].control.checked = names.includes(subject)));
    ask();
  }

  show(EXAMPLES[0]);
  return [
    h("form.asking", { onsubmit: (event) => (event.preventDefault(), ask()) }, question, submit(t("Ask them all", "모두에게 묻기"))),
    h("div.examples", null, EXAMPLES.map((example) => button(example[0], () => show(example), "example"))),
    h("div.checks", { role: "group", "aria-label": t("Ask as", "묻는 사람"), onchange: ask }, h("span.quiet", null, t("Ask as", "묻는 사람")), boxes),
    columns,
  ];
}

export default {
  path: "several",
  title: t("One question", "같은 질문, 다른 답"),
  about: t("The same words, asked as several people at once. Only the signed token differs.", "같은 질문을 여러 사람이 동시에 합니다. 다른 것은 서명된 토큰뿐입니다."),
  render: () => region(load),
};
