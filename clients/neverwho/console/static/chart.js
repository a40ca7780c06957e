// Charts are laid out in percentages, so they fit any width and their text keeps its size.

import { h, svg } from "./dom.js";
import { table } from "./widgets.js";
import { compact, number, t } from "./words.js";

const HEIGHT = 160;
const percent = (share) => `${100 * share}%`;

/** Round values from at most zero to at least the largest. */
function ticksFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const rough = Math.max(1, (high - low) / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Bars over time, with the same figures as a table. Each series is {name, values, tone}. */
export function barChart({ title, unit, keys, label, series, format = number }) {
  const ticks = ticksFor(series.flatMap(({ values }) => values.map(Number)));
  const y = (value) => (HEIGHT * (ticks.at(-1) - value)) / (ticks.at(-1) - ticks[0]);
  const slot = 1 / keys.length;
  const width = Math.min(0.72 * slot, 0.08 * series.length) / series.length;
  const lines = ticks.map((tick) => [
    svg("line", { x1: 0, x2: "100%", y1: y(tick), y2: y(tick), class: tick ? "rule" : "axis" }),
    svg("text", { x: -8, y: y(tick) + 4, "text-anchor": "end" }, compact(tick)),
  ]);
  const bars = series.map(({ name, values, tone }, place) =>
    values.map((value, index) => {
      const x = (index + 0.5) * slot + (place - series.length / 2) * width;
      const height = Number(value) ? Math.max(2, Math.abs(y(Number(value)) - y(0))) : 0;
      const box = { x: percent(x), width: percent(width * 0.94), y: value > 0 ? y(0) - height : y(0), height };
      return svg("rect", { ...box, rx: 2, class: tone }, svg("title", null, `${label(keys[index])} · ${name}: ${format(value)}`));
    }));
  const every = Math.ceil(keys.length / 6);
  const labels = keys.map((key, index) => {
    const back = (keys.length - 1 - index) / every;
    const place = { x: percent((index + 0.5) * slot), y: HEIGHT + 20, "text-anchor": "middle" };
    return Number.isInteger(back) && svg("text", { ...place, class: back % 2 && keys.length > 3 ? "spare" : null }, label(key));
  });
  const legend = series.length > 1 && h("ul.legend", null, series.map(({ name, tone }) => h(`li.${tone}`, null, name)));
  const columns = series.map(({ name, values }) => [name, (index) => format(values[index]), "amount"]);
  return h("figure.card.chart", null,
    h("figcaption", null, h("h2", null, title), legend),
    svg("svg", { role: "img", "aria-label": title, height: HEIGHT + 28 }, lines, bars, labels),
    h("details", null,
      h("summary", null, t("Show as a table", "표로 보기")),
      table([[unit, (index) => keys[index]], ...columns], [...keys.keys()])));
}

/** A ranking as a table, with a bar in each row. */
export function ranking(heading, groups, chosen) {
  const most = Math.max(...groups.map(({ count }) => count));
  const row = ({ key, count }) =>
    h("tr", null,
      h("th", { scope: "row" }, key ? h("button.link", { type: "button", onclick: () => chosen(key) }, key) : "–"),
      h("td", null, svg("svg", { height: 12, "aria-hidden": "true" }, svg("rect", { width: percent(count / most), height: 12, rx: 2, class: "first" }))),
      h("td.amount", null, number(count)));
  return h("table.ranking", { "aria-label": heading }, h("tbody", null, groups.map(row)));
}

/** Every day (2026-06-20) or month (2026-06) from the earliest key to the latest: at most the last `most`. */
export function span(keys, most) {
  const sorted = keys.filter(Boolean).sort();
  const all = [];
  for (const at = new Date(sorted.at(-1)); sorted.length && all.length < most && all[0] !== sorted[0]; ) {
    all.unshift(at.toISOString().slice(0, sorted[0].length));
    if (sorted[0].length > 7) at.setUTCDate(at.getUTCDate() - 1);
    else at.setUTCMonth(at.getUTCMonth() - 1);
  }
  return all;
}
