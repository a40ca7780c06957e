// Labels: shown as badges, and chosen in a form.

import { h } from "./dom.js";
import { badge, checkbox, field, input } from "./widgets.js";
import { t } from "./words.js";

export const audience = (access) => [
  ...(access.everyone ? [t("everyone", "전 직원")] : []),
  ...(access.customers ? [t("customers", "외부 고객")] : []),
  ...access.groups.map((name) => t(`group ${name}`, `그룹 ${name}`)),
  ...access.users.map((name) => t(`user ${name}`, `사용자 ${name}`)),
];

export function label(access) {
  const names = audience(access);
  return h("span.badges", null,
    names.slice(0, 8).map((name) => badge(name, "accent")),
    names.length > 8 && badge(`+${names.length - 8}`),
    access.clearance > 0 && badge(t(`clearance ≥ ${access.clearance}`, `등급 ${access.clearance} 이상`), "warn"));
}

/** One name to a line, since a name may hold a comma. */
export const namesField = (title, name, names) =>
  field(title, h("textarea", { name, rows: 2, spellcheck: "false" }, names.join("\n")), t("One to a line.", "한 줄에 하나씩 적습니다."));
export const namesIn = (control) => control.value.split("\n").map((name) => name.trim()).filter(Boolean);

export const clearanceField = (title, level) =>
  field(title, input("clearance", { type: "number", min: 0, max: 1000, required: true, value: String(level) }));

/** Nothing is chosen beforehand: a document is never public by default. */
export const accessFields = (access = { groups: [], users: [], clearance: 0 }) =>
  h("fieldset.stack", null,
    h("legend", null, t("Who may read it", "열람할 수 있는 사람")),
    h("div.checks", null,
      checkbox(t("Everyone on staff", "전 직원"), "everyone", access.everyone),
      checkbox(t("Outside customers", "외부 고객"), "customers", access.customers)),
    h("div.pair", null,
      namesField(t("Groups", "그룹"), "groups", access.groups),
      namesField(t("Users", "사용자"), "users", access.users)),
    clearanceField(t("And at least this clearance", "필요한 최소 등급"), access.clearance));

export function accessIn({ elements }) {
  const access = {
    everyone: elements.everyone.checked,
    customers: elements.customers.checked,
    groups: namesIn(elements.groups),
    users: namesIn(elements.users),
    clearance: Number(elements.clearance.value),
  };
  if (audience(access).length) return access;
  throw new Error(t("Choose who may read it: everyone, customers, a group or a user.", "열람할 수 있는 사람을 고르세요: 전 직원, 외부 고객, 그룹 또는 사용자."));
}
