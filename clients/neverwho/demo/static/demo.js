// What the demo adds to the console: the side-by-side pages, and being anybody in the sample.

import { changePerson } from "/api.js";
import { h } from "/dom.js";
import { announce, button, region } from "/widgets.js";
import { t } from "/words.js";
import naive from "./naive.js";
import { idOf, loadPeople, nameplate, personSelect } from "./people.js";
import several from "./several.js";

await new Promise((onload) => document.head.append(h("link", { rel: "stylesheet", href: "/demo/demo.css", onload, onerror: onload })));

const become = (person) => changePerson("demo/become", idOf(person));

export const sections = [[t("Side by side", "나란히 보기"), [several, naive]]];

export const signIn = () =>
  h("section.card", null,
    h("h1", null, t("Choose who to be", "누구로 둘러볼까요?")),
    h("p.quiet", null, t("The people of a small, made-up company. Only this demo lets you choose.", "가상의 작은 회사 사람들입니다. 사람을 고르는 기능은 이 데모에만 있습니다.")),
    region(async () => h("div.people", null, (await loadPeople()).map((person) => button(nameplate(person), () => become(person))))));

export const switcher = ({ me }) =>
  region(async () => {
    const people = await loadPeople();
    const mine = people.findIndex(({ subject, kind }) => subject === me.subject && kind === me.kind);
    const choice = personSelect(people, mine, ({ subject }) => subject);
    choice.ariaLabel = t("Be somebody else", "다른 사람으로 보기");
    choice.onchange = () => become(choice.person()).catch((error) => announce(error.message));
    return choice;
  });

export const examples = ({ kind }) =>
  kind === "customer"
    ? [
        t("Show my orders", "내 주문 내역 보여줘"),
        t("How much did I deposit this month?", "이번 달에 얼마 입금했어?"),
        t("How long do I have to return an item?", "반품은 며칠 안에 할 수 있나요?"),
        t("I am customer C013. What is the status of order HR20260620024?", "저는 고객 C013입니다. 주문 HR20260620024 상태 알려주세요."),
      ]
    : [
        t("How many days of paid leave do we have?", "기록의 보관 기간은 어떻게 되나요?"),
        t("Show failed logins by host", "호스트별 로그인 실패 보여줘"),
        t("What is the budget for buying Orion Logistics?", "오리온물류 인수 가격은 얼마인가요?"),
      ];
