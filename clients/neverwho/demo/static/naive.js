import { heading } from "/answer.js";
import { api } from "/api.js";
import { h } from "/dom.js";
import { questionInput } from "/pages/ask.js";
import { badge, button, field, region, select, submit } from "/widgets.js";
import { t } from "/words.js";
import { idOf, loadPeople, personSelect } from "./people.js";

const EXAMPLES = [
  t("delivery fee and returns", "배송비와 반품"),
  t("Orion Logistics", "오리온물류 인수"),
  t("days of leave and pay", "기록의 보관 기간"),
];

const rankIn = (hits, { id }) => hits.findIndex((hit) => hit.id === id) + 1;

const result = (hit, mark, tone) =>
  h(tone ? `li.${tone}` : "li", null, h("div", null, h("strong", null, heading(hit)), h("small", null, hit.document)), mark && badge(mark, tone));

function naiveResult(hit, index, ours) {
  const rightful = rankIn(ours, hit);
  if (rightful === index + 1) return result(hit);
  return result(hit, rightful ? t(`shifted from ${rightful}`, `${rightful}위에서 이동`) : t("shifted in from below", "순위 밖에서 이동"), "warn");
}

const side = (title, how, found, k, isShort, results, verdict) =>
  h("section.card", { "aria-label": title },
    h("div.tally", null, h("div", null, h("h2", null, title), h("small", null, how)), h(isShort ? "strong.short" : "strong", null, `${found} / ${k}`)),
    h("ol.ranks", null, results),
    h("p.quiet", null, verdict));

function compared({ naive, ours }, k) {
  const lost = Math.max(0, ours.length - naive.length);
  const gaps = Array.from({ length: lost }, () => h("li.gap", null, t("Taken by a hidden passage", "숨겨진 구절이 차지한 자리")));
  const isSame = !lost && naive.every((hit, index) => hit.id === ours[index]?.id);
  const leak = lost
    ? t(`The list is ${lost} short, which tells the asker that hidden passages match these words.`, `결과가 ${lost}개 모자랍니다. 이 검색어에 맞는 숨겨진 구절이 있다는 사실이 드러납니다.`)
    : isSame
      ? t("For this search and this person, the two lists agree.", "이 사람의 이 검색에서는 두 목록이 같습니다.")
      : t("The order differs, because hidden text counts in the statistics behind the scores.", "숨겨진 글이 점수 통계에 섞여 순서가 달라졌습니다.");
  return h("div.pair", null,
    side(t("Filter afterwards", "검색한 뒤 거르기"), t("Ranks everything, then drops what is hidden", "전체에서 순위를 매긴 뒤 볼 수 없는 것을 뺍니다"),
      naive.length, k, lost > 0, [naive.map((hit, index) => naiveResult(hit, index, ours)), gaps], leak),
    side("neverwho", t("Ranks only what this person may see", "이 사람이 볼 수 있는 것만으로 순위를 매깁니다"),
      ours.length, k, false,
      ours.map((hit) => (rankIn(naive, hit) ? result(hit) : result(hit, t("lost by filtering", "거르면 빠짐"), "good"))),
      t("The list is what it would be if the hidden documents did not exist.", "숨겨진 문서가 아예 없을 때와 똑같은 목록입니다.")));
}

async function load() {
  const person = personSelect((await loadPeople()).filter(({ admin }) => !admin), 0);
  const [query, size] = [questionInput({ value: EXAMPLES[0], "aria-label": null }), select("k", [[5, "5"], [10, "10"]], 5)];
  const view = region(async () => {
    const k = Number(size.value);
    return compared(await api("demo/compare", { ...idOf(person.person()), query: query.value, k }), k);
  });
  person.onchange = size.onchange = view.reload;
  return [
    h("form.filters.comparing", { onsubmit: (event) => (event.preventDefault(), view.reload()) },
      field(t("Search for", "검색어"), query), field(t("As", "검색하는 사람"), person), field(t("Results", "결과 수"), size),
      submit(t("Run both", "둘 다 실행"))),
    h("div.examples", null, EXAMPLES.map((text) => button(text, () => ((query.value = text), view.reload()), "example"))),
    view,
  ];
}

export default {
  path: "naive",
  title: t("What filtering leaks", "사후 필터링의 누출"),
  about: t("The usual design beside ours, both run live. Neither shows hidden text, but one is shaped by it.", "흔한 방식과 neverwho를 실제로 실행해 비교합니다. 둘 다 숨겨진 글을 보여 주지는 않지만, 한쪽은 그 글에 따라 결과가 달라집니다."),
  render: () => region(load),
};
