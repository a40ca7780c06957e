import { api } from "../api.js";
import { h } from "../dom.js";
import { card, empty, field, filters, input, pager, region, table } from "../widgets.js";
import { t } from "../words.js";

const PAGE_ROWS = 50;

/** An admin's list, with a search box and one action. Returns what to show, and a function that reloads it. */
export function listing({ key, searchBy, action, heading, columns, above = () => null }) {
  let offset = 0;
  const go = (to) => ((offset = to), view.reload());
  const text = input("text", { type: "search", maxlength: 512 });
  const view = region(async function load() {
    const reply = await api(`admin/${key}`, { text: text.value, offset });
    const rows = reply[key];
    if (offset && !rows.length) return (offset = 0), load();
    return [
      above(reply, (wanted) => ((text.value = wanted), go(0))),
      rows.length
        ? card(heading(reply.matched_count), table(columns, rows), pager(offset, rows.length, reply.matched_count, go, PAGE_ROWS))
        : empty(text.value ? t("Nothing matches.", "일치하는 항목이 없습니다.") : t("None yet.", "아직 없습니다.")),
    ];
  });
  return [[h("div.toolbar", null, filters(() => go(0), field(searchBy, text)), action), view], view.reload];
}
