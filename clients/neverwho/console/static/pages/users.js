import { clearanceField, namesField, namesIn } from "../access.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { announce, badge, button, checkbox, field, formDialog, input, submit } from "../widgets.js";
import { counted, number, t } from "../words.js";
import { listing } from "./listing.js";

const NEW = { id: "", groups: [], clearance: 0, admin: false, disabled: false };

/** Only what was edited is sent, so a stale form cannot undo another admin's change to the rest. */
function changes({ elements }, user) {
  const edited = {
    groups: namesIn(elements.groups),
    clearance: Number(elements.clearance.value),
    admin: elements.admin.checked,
    disabled: elements.disabled.checked,
  };
  const change = Object.fromEntries(Object.entries(edited).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(user[name])));
  if (change.groups) change.groups = { names: change.groups };
  if (elements.password.value) change.password = elements.password.value;
  return { id: user.id || elements.user.value.trim(), ...change };
}

function edit(user, done) {
  async function save(form) {
    const change = changes(form, user);
    await api("admin/change/PutUsers", { users: [change], only: user.id ? "set" : "add" });
    announce(t(`Saved ${change.id}.`, `${change.id}: 저장했습니다.`));
    done();
  }
  const hint = user.has_password
    ? t("Leave it empty to keep the password. A new one ends their sign-ins.", "비워 두면 그대로 둡니다. 바꾸면 기존 로그인이 끝납니다.")
    : t("At least 12 characters. Leave it empty for somebody who signs in another way.", "12자 이상. 다른 방법으로 로그인하는 사람은 비워 둡니다.");
  formDialog(user.id || t("Add a user", "사용자 추가"), submit(t("Save", "저장")), save,
    !user.id && field(t("Id", "아이디"), input("user", { required: true, maxlength: 256 })),
    h("div.pair", null, namesField(t("Groups", "그룹"), "groups", user.groups), clearanceField(t("Clearance", "등급"), user.clearance)),
    field(t("Password", "비밀번호"), input("password", { type: "password", minlength: 12, autocomplete: "new-password" }), hint),
    h("div.checks", null, checkbox(t("Administrator", "관리자"), "admin", user.admin), checkbox(t("Disabled", "사용 중지"), "disabled", user.disabled)));
}

function remove({ id }, done) {
  async function act() {
    await api("admin/change/DeleteUser", { id });
    announce(t(`Deleted ${id}.`, `${id}: 삭제했습니다.`));
    done();
  }
  formDialog(t(`Delete ${id}?`, `${id} 사용자를 삭제할까요?`), submit(t("Delete", "삭제"), "danger"), act,
    h("p", null, t(
      "Their orders stay, and so do labels that name them. A company account can still sign in: to keep one out, disable it instead.",
      "이 사용자의 주문과, 이 사용자를 지정한 레이블은 남습니다. 회사 계정은 계속 로그인할 수 있으니, 막으려면 삭제하지 말고 사용 중지하세요.")));
}

function render() {
  const done = () => reload();
  const [content, reload] = listing({
    key: "users",
    searchBy: t("Id or group", "아이디 또는 그룹"),
    action: button(t("Add a user", "사용자 추가"), () => edit(NEW, done), "primary"),
    heading: (count) => counted(count, "user", "사용자", "명"),
    above: ({ groups }, search) =>
      groups.length > 0 && h("p.badges", null, h("span.quiet", null, t("Groups", "그룹")),
        groups.map(([name, size]) => button([name, h("span.quiet", null, ` ${number(size)}`)], () => search(name), "example"))),
    columns: [
      [t("User", "사용자"), (user) => h("strong", null, user.id)],
      [t("Groups", "그룹"), ({ groups }) =>
        h("span.badges", null, groups.slice(0, 8).map((name) => badge(name, "accent")), groups.length > 8 && badge(`+${groups.length - 8}`))],
      [t("Clearance", "등급"), (user) => user.clearance],
      [t("Account", "계정"), (user) => h("span.badges", null,
        user.admin && badge(t("administrator", "관리자"), "warn"),
        user.disabled && badge(t("disabled", "사용 중지"), "bad"),
        badge(user.has_password ? t("has a password", "비밀번호 있음") : t("no password", "비밀번호 없음")))],
      [t("Actions", "작업"), (user) => [
        button(t("Edit", "수정"), () => edit(user, done), "small", t(`Edit ${user.id}`, `${user.id} 수정`)),
        button(t("Delete", "삭제"), () => remove(user, done), "small", t(`Delete ${user.id}`, `${user.id} 삭제`)),
      ], "actions"],
    ],
  });
  return content;
}

export default {
  path: "users",
  title: t("Users and groups", "사용자와 그룹"),
  about: t("Taking access away holds at the person's next request. Added access begins at their next sign-in.", "권한 회수는 그 사람의 다음 요청부터, 권한 추가는 다음 로그인부터 적용됩니다."),
  render,
};
