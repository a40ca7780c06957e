// An answer as it streams in: the tool calls made, the text, and citations that open their passage.

import { tool } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, button, dialog, empty, problem, region } from "./widgets.js";
import { number, t } from "./words.js";

export const heading = ({ clause, title, document }) => [clause, title].filter(Boolean).join(" ") || document;

/** A passage's text, less a first line that only repeats the heading shown above it. */
export function bodyOf(passage) {
  const [first, ...rest] = passage.text.split("\n");
  return (first === heading(passage) && rest.join("\n").trim()) || passage.text;
}

const place = ({ document, page }) => document + (page ? t(`, page ${page}`, `, ${page}쪽`) : "");

/** Fetched anew each time, under the rule as it is now. Hidden and deleted read alike. */
export function openPassages(title, wanted, read = (fields) => tool("get_passages", fields)) {
  dialog(title, region(async () => {
    const passages = [];
    let page_token = "";
    do {
      const reply = await read({ ...wanted, page_token });
      passages.push(...reply.passages);
      page_token = reply.next_page_token;
    } while (page_token);
    if (!passages.length) return empty(t("There is no such passage.", "그런 구절이 없습니다."));
    return passages.map((passage) => h("figure.passage", null, h("blockquote.text", null, bodyOf(passage)), h("figcaption", null, place(passage))));
  }));
}

const step = ({ tool: name, conditions, matched_count, arguments: given }) =>
  h("details.step", null,
    h("summary", null,
      h("code", null, name),
      h("span.quiet", null, t(`${number(matched_count)} matched`, `${number(matched_count)}건 일치`)),
      conditions.map((condition) => badge(condition))),
    h("pre", null, JSON.stringify(given, null, 2)));

const namesSource = ({ number, document }) => (line) => line.startsWith(`[${number}] ${document}`);

/** Quotations, list items and citations stand out. Nothing else is markup, and an address never becomes a link. */
function laidOut(line, citations, open) {
  if (line.startsWith("> ")) return h("blockquote", null, line.slice(2));
  const named = [...citations.values()].find((citation) => namesSource(citation)(line));
  if (named) return h("p.cited", null, button(line, open(named), "link"));
  const isItem = line.startsWith("- ");
  const pieces = line.slice(isItem ? 2 : 0).split(/(\[\d+\])/);
  return h(isItem ? "p.item" : "p", null, pieces.map((piece) => (citations.has(piece) ? button(piece, open(citations.get(piece)), "link") : piece)));
}

/** Fills `into` from the stream of parts, and returns the text, or null if it failed. */
export async function showAnswer(into, parts, read) {
  const [steps, body, sources] = [h("div.steps"), h("div.text.said"), h("ul.sources", { "aria-label": t("Sources", "출처") })];
  const citations = new Map();
  const open = (citation) => () => openPassages(heading(citation), { passage_ids: [citation.passage_id] }, read);
  let text = "";
  into.append(steps, body, sources);
  into.setAttribute("aria-busy", "true");
  try {
    for await (const { steps: made, text: more, citations: cited, summary } of parts) {
      steps.append(...made.map(step));
      if (more) body.textContent = text += more;
      for (const citation of cited) {
        citations.set(`[${citation.number}]`, citation);
        const name = [h("b", null, citation.number), h("span", null, heading(citation), h("small", null, place(citation)))];
        if (!text.split("\n").some(namesSource(citation))) sources.append(h("li", null, button(name, open(citation), "source")));
      }
      if (summary) {
        body.lang = summary.language;
        const left = summary.not_applied.map((words) => badge(t(`not applied: ${words}`, `적용하지 못함: ${words}`), "warn"));
        if (left.length) into.append(h("p.badges", null, left));
        if (summary.composer === "model") into.append(h("small", null, t("Written by the model, from the results above.", "위 결과만으로 모델이 작성했습니다.")));
      }
    }
    fill(body, text.split("\n").map((line) => laidOut(line, citations, open)));
    return text;
  } catch (error) {
    into.append(problem(error));
    return null;
  } finally {
    into.removeAttribute("aria-busy");
  }
}
