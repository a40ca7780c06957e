import { api } from "../api.js";
import { h } from "../dom.js";
import { badge, button, card, checkbox, empty, field, filters, input, region, select, table, valuesOf } from "../widgets.js";
import { counted, moment, number, t } from "../words.js";
import { dateFields } from "./money.js";

const [FIRST_ROWS, MOST_ROWS] = [50, 1000];
const ROUTES = { direct: t("direct", "직접"), gateway: t("gateway", "게이트웨이"), mcp: "MCP" };
const OUTCOMES = ["ok", "not_found", "unauthenticated", "not_allowed", "invalid_request", "invalid_page_token",
  "already_exists", "unknown_user", "user_disabled", "deadline_exceeded", "internal"];
const KINDS = {
  user: t("user", "사용자"),
  oidc: t("company account", "회사 계정"),
  customer: t("customer", "고객"),
  operator: t("operator", "운영자"),
  backend: t("backend", "백엔드"),
};

export const person = ({ subject, kind }) =>
  subject ? [subject, h("small", null, KINDS[kind] ?? kind)] : h("span.quiet", null, t("not recognised", "확인되지 않음"));

function details({ details: lines, details_left_out: more }) {
  if (lines.length < 3) return h("code.text", null, lines.join("\n"));
  return h("details", null,
    h("summary", null, counted(lines.length + more, "field", "항목", "개")),
    h("code.text", null, lines.join("\n"), more > 0 && `\n+${number(more)}`));
}

function dayAfter(text) {
  const next = new Date(Date.parse(text) + 86400000);
  return next.toISOString().slice(0, 10);
}

function render() {
  let limit = FIRST_ROWS;
  const restart = () => ((limit = FIRST_ROWS), view.reload());
  const follow = (id) => (form.reset(), (form.elements.request_id.value = id), restart());
  const columns = [
    [t("Time", "시각"), (record) => moment(record.at), "whole"],
    [t("Who", "주체"), person, "name"],
    [t("Call", "호출"), (record) => [record.rpc, h("small", null, `${record.service} · ${ROUTES[record.via]}`)], "whole"],
    [t("Outcome", "결과"), ({ outcome }) => badge(outcome, { ok: "good", not_found: "warn" }[outcome] ?? "bad"), "whole"],
    [t("Count", "건수"), (record) => number(record.count), "amount"],
    [t("Returned or changed", "반환·변경 내용"), details],
    [t("Request", "요청"), ({ request_id: id }) => button(h("code", null, id.slice(0, 8)), () => follow(id), "link"), "whole"],
  ];
  const view = region(async () => {
    const { date_from: since, date_to, hide, ...filter } = valuesOf(form);
    const without_routine = Boolean(hide) && !filter.rpc && !filter.request_id;
    const period = { since, before: date_to && dayAfter(date_to) };
    const { records, has_more } = await api("admin/trail", { filter: { ...filter, ...period }, limit, without_routine });
    if (!records.length) return empty(t("No records.", "기록이 없습니다."));
    const more = () => ((limit = Math.min(MOST_ROWS, limit * 3)), view.reload());
    return card(null, table(columns, records),
      h("div.pager", null,
        h("span", null, t("To export the trail: ", "내보내려면: "), h("code", null, "neverwho audit")),
        has_more && (limit < MOST_ROWS ? button(t("Show more", "더 보기"), more) : t("Narrow the filters to see older records.", "더 오래된 기록은 조건을 좁혀서 보세요."))));
  });
  const any = ["", t("Any", "전체")];
  const form = filters(restart,
    field(t("Who", "주체"), input("subject", { type: "search", maxlength: 256 })),
    field(t("Call", "호출"), input("rpc", { type: "search", maxlength: 64, placeholder: "GetOrder" })),
    field(t("Outcome", "결과"), select("outcome", [any, ...OUTCOMES.map((name) => [name, name])])),
    field(t("Through", "경로"), select("via", [any, ...Object.entries(ROUTES)])),
    field(t("Request", "요청"), input("request_id", { type: "search", maxlength: 64 })),
    dateFields(),
    checkbox(t("Hide token renewals and admins' lists", "토큰 갱신과 관리 목록 조회 숨기기"), "hide", true));
  return [form, view];
}

export default {
  path: "audit",
  title: t("Audit trail", "감사 기록"),
  about: t("What each service recorded before it replied: ids and clause codes, and never a title, a passage or a question.", "각 서비스가 응답하기 전에 남긴 기록입니다. ID와 조항 번호만 남기고 제목, 본문, 질문은 남기지 않습니다."),
  render,
};
