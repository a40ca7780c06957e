// Finds out who is signed in, and shows the page that the address names.

import { api, changePerson } from "./api.js";
import { fill, h } from "./dom.js";
import ask from "./pages/ask.js";
import audit from "./pages/audit.js";
import dashboard from "./pages/dashboard.js";
import documents from "./pages/documents.js";
import events from "./pages/events.js";
import grid from "./pages/grid.js";
import library from "./pages/library.js";
import { orders, transactions } from "./pages/money.js";
import signIn from "./pages/sign-in.js";
import users from "./pages/users.js";
import { button, problem, select } from "./widgets.js";
import { language, standing, t } from "./words.js";

const root = document.documentElement;
root.lang = language;
root.dataset.theme = localStorage.theme ?? "system";

const brand = () => h("p.brand", null, h("img", { src: "/mark.svg", alt: "" }), "neverwho");

function preferences() {
  const themes = { system: t("System", "시스템"), light: t("Light", "밝게"), dark: t("Dark", "어둡게") };
  const theme = select("theme", themes, root.dataset.theme);
  theme.ariaLabel = t("Theme", "테마");
  theme.onchange = () => (root.dataset.theme = localStorage.theme = theme.value);
  const other = button(t("한국어", "English"), () => ((localStorage.language = other.lang), location.reload()));
  other.lang = t("ko", "en");
  return h("div.preferences", null, other, theme);
}

function shell(context) {
  const { me, extension } = context;
  const sections = [
    ...(extension.sections ?? []),
    [t("Mine", "내 데이터"), [ask, documents, orders, transactions, events]],
    ...(me.scopes.includes("admin") ? [[t("Administration", "관리"), [dashboard, users, library, grid, audit]]] : []),
  ];
  const pages = sections.flatMap(([, listed]) => listed);
  const links = new Map(pages.map((page) => [page, h("a", { href: `#${page.path}`, onclick: () => setMenu(false) }, page.title)]));
  const main = h("main", { tabindex: "-1" });
  const menu = button(t("Menu", "메뉴"), () => setMenu(menu.ariaExpanded !== "true"), "menu");
  const setMenu = (isOpen) => (menu.ariaExpanded = String(isOpen));

  function show() {
    const page = pages.find(({ path }) => `#${path}` === location.hash) ?? pages[0];
    for (const [linked, link] of links) link.ariaCurrent = linked === page ? "page" : null;
    for (const open of document.querySelectorAll("dialog")) open.close();
    document.title = `${page.title} · neverwho`;
    fill(main, h("header", null, h("h1", null, page.title), h("p", null, page.about)), page.render(context));
    setMenu(false);
  }

  fill(document.body,
    button(t("Skip to the content", "본문으로 건너뛰기"), () => main.focus(), "skip"),
    h("div.shell", null,
      h("aside", null,
        h("div.top", null, brand(), menu),
        h("nav", null, sections.map(([title, listed]) => [h("h2", null, title), listed.map((page) => links.get(page))])),
        h("div.account", null,
          extension.switcher?.(context) ?? h("strong", null, me.subject),
          h("small", null, standing(me), me.tenant !== "default" && ` · ${me.tenant}`),
          preferences(),
          button(t("Sign out", "로그아웃"), () => changePerson("sign-out")))),
      main),
    h("div.notices", { role: "status" }));
  addEventListener("hashchange", () => (show(), main.focus({ preventScroll: true }), scrollTo(0, 0)));
  addEventListener("signed-out", () => ((sessionStorage.ended = "yes"), location.reload()));
  show();
}

const alone = (...content) => fill(document.body, h("main.alone", null, brand(), content, preferences()));

try {
  const site = await api("site");
  const extension = site.extension ? await import(site.extension) : {};
  const me = site.signed_in && (await api("me").catch((error) => (error.reason === "UNAUTHENTICATED" ? null : Promise.reject(error))));
  if (!me && (site.signed_in || sessionStorage.ended)) site.failure ??= { reason: "UNAUTHENTICATED" };
  delete sessionStorage.ended;
  if (me) shell({ site, me, extension });
  else alone(extension.signIn?.() ?? signIn(site));
} catch (error) {
  alone(problem(error), button(t("Try again", "다시 시도"), () => location.reload(), "primary"));
}
