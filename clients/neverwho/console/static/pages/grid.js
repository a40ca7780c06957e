import { audience, label } from "../access.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { card, empty, field, filters, input, pager, region } from "../widgets.js";
import { counted, standing, t } from "../words.js";

const SIZES = { people: 6, labels: 25 };
const CUSTOMER = { kind: "customer" };

function cell(verdict, person, access) {
  const why = verdict.visible
    ? [audience(verdict.through).join(", ")]
    : [
        person.disabled && t("disabled", "사용 중지"),
        !verdict.in_audience && t("not in the audience", "대상이 아님"),
        !verdict.cleared && t(`needs clearance ${access.clearance}`, `등급 ${access.clearance} 필요`),
      ];
  return h(verdict.visible ? "td.sees" : "td.blind", null,
    h("strong", null, verdict.visible ? t("Sees", "보임") : t("Hidden", "안 보임")),
    why.map((reason) => reason && h("small", null, reason)));
}

function row(use, users) {
  const holds = [
    use.document_count > 0 && counted(use.document_count, "document", "문서", "개"),
    use.event_count > 0 && counted(use.event_count, "event", "이벤트", "건"),
  ];
  return h("tr", null,
    h("th", { scope: "row" }, label(use.access), h("small", null, holds.filter(Boolean).join(", "))),
    use.users.map((verdict, index) => cell(verdict, users[index], use.access)),
    cell(use.customer, CUSTOMER, use.access));
}

function render() {
  const offsets = { people: 0, labels: 0 };
  const texts = { people: input("people", { type: "search", maxlength: 512 }), labels: input("labels", { type: "search", maxlength: 512 }) };
  const wanted = (side) => ({ text: texts[side].value, offset: offsets[side] });

  function turning(side, title, shown, matched) {
    const element = pager(offsets[side], shown, matched, (to) => ((offsets[side] = to), view.reload()), SIZES[side]);
    element?.prepend(h("strong", null, title));
    return element;
  }

  const view = region(async () => {
    const { users, user_count, labels, label_count } = await api("admin/grid", { people: wanted("people"), labels: wanted("labels") });
    if (!labels.length) return empty(t("No labels. They come with documents and events.", "레이블이 없습니다. 문서나 이벤트를 넣으면 생깁니다."));
    const head = h("tr", null,
      h("th", { scope: "col" }, t("Label", "레이블")),
      users.map((user) => h("th", { scope: "col" }, h("strong", null, user.id), h("small", null, standing(user)))),
      h("th", { scope: "col" }, h("strong", null, t("Any customer", "모든 고객")), h("small", null, standing(CUSTOMER))));
    return card(null,
      h("div.scroll", { tabindex: "0", role: "group", "aria-label": page.title },
        h("table.grid", null, h("thead", null, head), h("tbody", null, labels.map((use) => row(use, users))))),
      turning("people", t("People", "사람"), users.length, user_count),
      turning("labels", t("Labels", "레이블"), labels.length, label_count),
      h("p.quiet", null, t(
        "This is the directory. Somebody with a company account has the provider's groups, and never more than their entry here, if they have one.",
        "디렉터리 기준입니다. 회사 계정은 인증 제공자가 알려 준 그룹을 쓰며, 디렉터리에 등록되어 있으면 그 권한을 넘지 못합니다.")));
  });
  const restart = () => (Object.assign(offsets, { people: 0, labels: 0 }), view.reload());
  return [
    filters(restart,
      field(t("People: id or group", "사람: 아이디 또는 그룹"), texts.people),
      field(t("Labels: group or user", "레이블: 그룹 또는 사용자"), texts.labels)),
    view,
  ];
}

const page = {
  path: "grid",
  title: t("Who sees what", "열람 권한표"),
  about: t("A label admits whoever is in its audience and has its clearance. One without the other is not enough.", "레이블의 대상에 들고 등급도 갖춘 사람만 볼 수 있습니다. 둘 중 하나만으로는 볼 수 없습니다."),
  render,
};
export default page;
