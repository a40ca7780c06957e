import { bodyOf, heading, openPassages } from "../answer.js";
import { tool } from "../api.js";
import { h } from "../dom.js";
import { button, card, dialog, empty, field, filters, input, paged, region, table, valuesOf } from "../widgets.js";
import { counted, number, t } from "../words.js";

function openOutline({ name, title }) {
  dialog(title || name, region(async () => {
    const { found, clauses, headings } = await tool("get_outline", { document: name });
    if (!found) return empty(t("There is no such document.", "그런 문서가 없습니다."));
    const entry = ({ code, title }) =>
      h("li", null, button([h("code", null, code), title], () => openPassages(`${code} ${title}`, { document: name, clause: code }), "link"));
    const query = input("query", { type: "search", maxlength: 2000 });
    const passages = region(async () => query.value.trim() && searched(query.value, name));
    return [
      filters(passages.reload, field(t("Search this document", "이 문서에서 검색"), query)),
      passages,
      h("ul.outline", null, clauses.map(entry), headings.map((text) => text !== title && h("li", null, text))),
    ];
  }));
}

const COLUMNS = [
  [t("Title", "제목"), (row) => button(row.title || row.name, () => openOutline(row), "link")],
  [t("Name", "이름"), (row) => row.name, "quiet"],
  [t("Clauses", "조항"), (row) => number(row.clause_count), "amount"],
  [t("Passages", "구절"), (row) => number(row.passage_count), "amount"],
];

async function listed(title) {
  const list = (page_token) => tool("list_documents", { title, page_token });
  const first = await list();
  if (!first.matched_count) return empty(t("No documents.", "문서가 없습니다."));
  return card(counted(first.matched_count, "document", "문서", "개"), paged(first, "documents", list, (rows) => table(COLUMNS, rows)));
}

async function searched(query, document) {
  const { hits } = await tool("search_documents", { query, document });
  const hit = (passage) => h("li", null, h("h3", null, heading(passage)), h("small", null, passage.document), h("p.text", null, bodyOf(passage)));
  return hits.length > 0 && card(t("The closest passages", "가장 가까운 구절"), h("ol.hits", null, hits.map(hit)));
}

function render() {
  const view = region(async () => {
    const { title, query } = valuesOf(wanted);
    return Promise.all([query?.trim() && searched(query), listed(title)]);
  });
  const wanted = filters(view.reload,
    field(t("Search the text", "본문 검색"), input("query", { type: "search", maxlength: 2000 })),
    field(t("Title or name", "제목 또는 이름"), input("title", { type: "search", maxlength: 200 })));
  return [wanted, view];
}

export default {
  path: "documents",
  title: t("My documents", "내 문서"),
  about: t("The documents that you may read. Any others are in no list, count or score.", "열람할 수 있는 문서입니다. 그 밖의 문서는 목록에도, 건수에도, 점수에도 나타나지 않습니다."),
  render,
};
