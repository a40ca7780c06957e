import { tool } from "../api.js";
import { barChart, ranking, span } from "../chart.js";
import { h } from "../dom.js";
import { badge, card, empty, field, filters, input, paged, region, select, table, valuesOf } from "../widgets.js";
import { counted, moment, number, shortDay, t } from "../words.js";
import { dateFields } from "./money.js";

const [DAYS, HOSTS] = [50, 8];
const TYPES = {
  auth_failure: [t("Failed login", "로그인 실패"), "bad"],
  auth_success: [t("Login", "로그인 성공"), "good"],
  invalid_user: [t("Unknown user", "없는 사용자"), "bad"],
  session_open: [t("Session opened", "세션 시작")],
  session_close: [t("Session closed", "세션 종료")],
  privilege_use: [t("Privilege used", "권한 사용"), "warn"],
  account_change: [t("Account changed", "계정 변경"), "warn"],
  firewall_block: [t("Firewall block", "방화벽 차단"), "warn"],
  other: [t("Other", "기타")],
};
const COLUMNS = [
  [t("Time", "시각"), (event) => moment(event.occurred_at), "whole"],
  [t("Type", "종류"), (event) => badge(...TYPES[event.event_type]), "whole"],
  [t("Host", "호스트"), (event) => event.host, "name"],
  [t("Log line", "로그"), (event) => h("code.text", null, event.message)],
];

function overTime({ groups, group_count }) {
  const counts = new Map(groups.map(({ key, count }) => [key, count]));
  const keys = span([...counts.keys()], DAYS);
  const isCut = keys.filter((key) => counts.has(key)).length < group_count;
  return barChart({
    title: t("By day", "일별") + (isCut ? t(` (the latest ${DAYS})`, ` (최근 ${DAYS}일)`) : ""),
    unit: t("Day", "날짜"),
    keys,
    label: shortDay,
    series: [{ name: t("Events", "이벤트"), tone: "first", values: keys.map((key) => counts.get(key) ?? 0) }],
  });
}

function render() {
  const view = region(async () => {
    const wanted = valuesOf(form);
    const query = (more) => tool("query_events", { ...wanted, ...more });
    const [first, days, hosts] = await Promise.all([query(), ...["day", "host"].map((group_by) => query({ group_by, page_size: 1 }))]);
    if (!first.matched_count) return empty(t("No events.", "이벤트가 없습니다."));
    const chosen = (host) => ((form.elements.host.value = host), view.reload());
    const [byHost, all] = [t("By host", "호스트별"), number(hosts.group_count)];
    const cut = hosts.group_count > HOSTS ? t(` (the top ${HOSTS} of ${all})`, ` (${all}대 중 상위 ${HOSTS}대)`) : "";
    return [
      h("div.pair", null, overTime(days), card(byHost + cut, ranking(byHost, hosts.groups.slice(0, HOSTS), chosen))),
      card(counted(first.matched_count, "event", "이벤트", "건"),
        paged(first, "events", (page_token) => query({ page_token }), (rows) => table(COLUMNS, rows))),
    ];
  });
  const form = filters(view.reload,
    field(t("Text", "내용"), input("text", { type: "search", maxlength: 200 })),
    field(t("Type", "종류"), select("event_type", [["", t("Any", "전체")], ...Object.entries(TYPES).map(([key, [name]]) => [key, name])])),
    field(t("Host", "호스트"), input("host", { type: "search", maxlength: 256 })),
    dateFields());
  return [form, view];
}

export default {
  path: "events",
  title: t("Security events", "보안 이벤트"),
  about: t("The log lines that you may see, by host and over time.", "열람할 수 있는 로그를 호스트별, 날짜별로 보여 줍니다."),
  render,
};
