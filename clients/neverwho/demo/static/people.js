import { api } from "/api.js";
import { h } from "/dom.js";
import { select } from "/widgets.js";
import { standing, t } from "/words.js";

export const loadPeople = () => api("demo/people");
export const idOf = ({ subject, kind }) => ({ subject, kind });
export const about = (person) => (person.admin ? t("administrator", "관리자") : standing(person));

export const nameplate = (person) =>
  h("span.person", null,
    h("span.initial", { "aria-hidden": "true" }, [...person.subject][0].toUpperCase()),
    h("span", null, h("strong", null, person.subject), h("small", null, about(person))));

/** A list to choose from. Its `person()` is the one chosen. */
export function personSelect(people, chosen, label = (person) => `${person.subject} (${about(person)})`) {
  const element = select("person", people.map((person, index) => [index, label(person)]), chosen);
  element.person = () => people[element.value];
  return element;
}
