import { changePerson, Refusal } from "../api.js";
import { h } from "../dom.js";
import { field, form, input, problem, submit, valuesOf } from "../widgets.js";
import { t } from "../words.js";

const signIn = (sent) =>
  changePerson("sign-in", valuesOf(sent)).catch((error) => {
    if (error.reason !== "UNAUTHENTICATED") throw error;
    throw new Error(t("The user, password or tenant is wrong.", "사용자, 비밀번호 또는 테넌트가 맞지 않습니다."));
  });

export default (site) =>
  h("section.card.stack", null,
    h("h1", null, t("Sign in", "로그인")),
    site.failure && problem(new Refusal(site.failure)),
    site.oidc && [
      h("a.primary", { href: "/oidc/begin" }, t("Sign in with your company account", "회사 계정으로 로그인")),
      h("p.divider", null, t("or", "또는")),
    ],
    form(signIn,
      field(t("User", "사용자"), input("user", { required: true, autofocus: true, autocomplete: "username", autocapitalize: "none" })),
      field(t("Password", "비밀번호"), input("password", { type: "password", required: true, autocomplete: "current-password" })),
      h("details", null,
        h("summary", null, t("Tenant", "테넌트"), site.tenant && `: ${site.tenant}`),
        input("tenant", { value: site.tenant, placeholder: "default", "aria-label": t("Tenant", "테넌트"), autocapitalize: "none" })),
      submit(t("Sign in", "로그인"), site.oidc ? "plain" : "primary")));
