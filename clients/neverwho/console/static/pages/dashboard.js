import { api } from "../api.js";
import { barChart } from "../chart.js";
import { h } from "../dom.js";
import { card, field, figure, filters, region, select, table } from "../widgets.js";
import { moment, number, shortDay, t } from "../words.js";
import { person } from "./audit.js";

const SERIES = [
  ["questions", t("Questions", "질문"), "first", t("put to the gateway", "게이트웨이에 들어온 질문")],
  ["passages", t("Passages opened", "열어 본 구절"), "first", t("by id or clause code", "ID나 조항 번호로 연 구절")],
  ["refused", t("Refused tokens", "거부된 토큰"), "second", t("and wrong passwords", "틀린 비밀번호 포함")],
  ["not_found", t("Lookups not found", "결과 없는 조회"), "second", t("hidden or missing", "권한이 없거나 존재하지 않음")],
];
const RUN_COLUMNS = [
  [t("Who", "주체"), person],
  [t("Lookups", "조회 수"), (run) => number(run.lookups)],
  [t("From", "시작"), (run) => moment(run.first), "whole"],
  [t("To", "끝"), (run) => moment(run.last), "whole"],
];

function runsCard({ runs, run_count, run_rule: { lookups, minutes } }) {
  return card(t(`Runs of not-found lookups: ${number(run_count)}`, `연이은 조회 실패: ${number(run_count)}건`),
    h("p.quiet", null, t(
      `${lookups} or more by one person, at most ${minutes} minutes apart. Guessing at numbers looks like this. The longest come first.`,
      `한 사람이 ${minutes}분 이내 간격으로 ${lookups}번 이상 없는 대상을 조회한 경우입니다. 번호를 추측할 때 이런 모습이 됩니다. 긴 것부터 보여 줍니다.`)),
    runs.length > 0 && table(RUN_COLUMNS, runs));
}

function render() {
  const period = select("days", [7, 14, 30, 90].map((days) => [days, t(`The last ${days} days`, `최근 ${days}일`)]), 14);
  const view = region(async () => {
    const reply = await api("admin/dashboard", { days: Number(period.value) });
    const total = (key) => number(reply.series[key].reduce((sum, value) => sum + value));
    const chart = ([key, title, tone]) =>
      barChart({ title, unit: t("Day", "날짜"), keys: reply.days, label: shortDay, series: [{ name: title, tone, values: reply.series[key] }] });
    return [
      h("dl.figures", null, SERIES.map(([key, title, , note]) => figure(title, total(key), note))),
      runsCard(reply),
      h("div.pair", null, SERIES.map(chart)),
    ];
  });
  return [filters(view.reload, field(t("Period", "기간"), period)), view];
}

export default {
  path: "dashboard",
  title: t("Dashboard", "대시보드"),
  about: t("Every figure is counted from the audit trail.", "모든 수치는 감사 기록에서 센 것입니다."),
  render,
};
