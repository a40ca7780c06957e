import { fill, h } from "./dom.js";
import { number, t } from "./words.js";

export const problem = (error) => h("p.problem", { role: "alert" }, error.message);
export const empty = (text) => h("p.empty", null, text);
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, null, text);
export const button = (label, onclick, kind = "plain", name = null) =>
  h(`button.${kind}`, { type: "button", onclick, "aria-label": name }, label);
export const submit = (label, kind = "primary") => h(`button.${kind}`, { type: "submit" }, label);
export const card = (title, ...children) => h("section.card", null, title && h("h2", null, title), children);

export const figure = (label, value, note) =>
  h("div.figure", null, h("dt", null, label), h("dd", null, h("strong", null, value), note && h("small", null, note)));

export const field = (label, control, hint) =>
  h("label.field", null, h("span", null, label), control, hint && h("small", null, hint));
export const input = (name, attributes) => h("input", { name, autocomplete: "off", ...attributes });
export const checkbox = (label, name, checked) =>
  h("label.check", null, h("input", { type: "checkbox", name, checked }), label);

/** `choices` maps each value to its label, as an object or as pairs. */
export const select = (name, choices, chosen) =>
  h("select", { name }, (Array.isArray(choices) ? choices : Object.entries(choices)).map(([value, label]) => {
    const option = h("option", { selected: value === chosen }, label);
    option.value = value;
    return option;
  }));

/** The form's fields that are not empty. */
export const valuesOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));

/** Columns are [heading, row => cell, class]. On a phone each row becomes a block, labelled by its headings. */
export function table(columns, rows) {
  const head = columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading));
  const cells = (row) => columns.map(([heading, cell, kind]) => h("td", { class: kind, "data-heading": heading }, h("div", null, cell(row))));
  return h("table.rows", null, h("thead", null, h("tr", null, head)), h("tbody", null, rows.map((row) => h("tr", null, cells(row)))));
}

/** An element that shows what `load` gives. Its `reload()` loads again, and only the latest load is shown. */
export function region(load) {
  const element = h("div.region", { tabindex: "-1" });
  let latest = 0;
  element.reload = async () => {
    const mine = ++latest;
    element.setAttribute("aria-busy", "true");
    const content = await load().catch(problem);
    if (mine !== latest) return;
    const hadFocus = element.contains(document.activeElement);
    fill(element, content);
    element.removeAttribute("aria-busy");
    if (hadFocus) element.focus({ preventScroll: true });
  };
  queueMicrotask(element.reload);
  return element;
}

/** A row of filters. `changed` runs on Enter, on a choice, and shortly after typing stops. */
export function filters(changed, ...fields) {
  let timer;
  const after = (milliseconds) => (event) => {
    event.preventDefault();
    clearTimeout(timer);
    timer = setTimeout(changed, milliseconds);
  };
  return h("form.filters", { role: "search", onsubmit: after(0), oninput: after(250) }, fields, h("button", { hidden: true }));
}

export function pager(offset, shown, matched, go, size = shown) {
  if (!offset && shown >= matched) return null;
  const range = `${number(offset + 1)}–${number(offset + shown)}`;
  return h("div.pager", null,
    h("span", null, t(`${range} of ${number(matched)}`, `${number(matched)}개 중 ${range}`)),
    h("button.plain", { type: "button", disabled: !offset, onclick: () => go(Math.max(0, offset - size)) }, t("Previous", "이전")),
    h("button.plain", { type: "button", disabled: offset + shown >= matched, onclick: () => go(offset + shown) }, t("Next", "다음")));
}

/** A list that the API pages by token. `first` is its first reply, and `next(token)` fetches another. */
export function paged(first, key, next, show) {
  const tokens = new Map([[0, ""]]);
  let offset = 0;
  const view = region(async () => {
    const reply = offset ? await next(tokens.get(offset)) : first;
    tokens.set(offset + reply[key].length, reply.next_page_token);
    const go = (to) => ((offset = to), view.reload());
    return [show(reply[key]), pager(offset, reply[key].length, reply.matched_count, go, first[key].length)];
  });
  return view;
}

/** A form that runs `act` once at a time, and shows its refusal without losing what was typed. */
export function form(act, ...children) {
  const outcome = h("div.outcome");
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    fill(outcome);
    await act(element).catch((error) => fill(outcome, problem(error)));
    element.removeAttribute("aria-busy");
  }
  const element = h("form.stack", { onsubmit }, children, outcome);
  return element;
}

export function dialog(title, ...children) {
  const close = button("×", () => element.close(), "close", t("Close", "닫기"));
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("h2", null, title), children, close);
  document.body.append(element);
  element.showModal();
  return element;
}

/** A dialog that closes once `act` has succeeded. */
export function formDialog(title, action, act, ...fields) {
  const buttons = h("div.buttons", null, button(t("Cancel", "취소"), () => element.close()), action);
  const element = dialog(title, form(async (sent) => (await act(sent), element.close()), fields, buttons));
}

/** Says what was just done, also to a screen reader. */
export function announce(text) {
  const note = h("p", null, text);
  document.querySelector(".notices").append(note);
  setTimeout(() => note.remove(), 5000);
}
