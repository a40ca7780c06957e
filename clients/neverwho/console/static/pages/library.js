import { accessFields, accessIn, label } from "../access.js";
import { api, send } from "../api.js";
import { h } from "../dom.js";
import { announce, badge, button, checkbox, dialog, field, form, formDialog, input, problem, submit } from "../widgets.js";
import { counted, number, t } from "../words.js";
import { listing } from "./listing.js";

const OUTCOMES = {
  added: t("added", "추가됨"),
  changed: t("replaced", "교체됨"),
  relabelled: t("relabelled", "레이블 변경됨"),
  unchanged: t("unchanged", "변경 없음"),
};

async function uploadOne(file, access, replace, mebibytes) {
  if (file.size > mebibytes * 2 ** 20) {
    throw new Error(t(`It is larger than ${mebibytes} MiB. Use neverwho load docs.`, `${mebibytes} MiB를 넘습니다. neverwho load docs를 쓰세요.`));
  }
  const header = { "X-Neverwho-Upload": encodeURIComponent(JSON.stringify({ name: file.name, access, replace })) };
  const { outcome, clause_count, passage_count, gaps, scanned_pages } = await (await send("admin/upload", file, header)).json();
  return [
    h("p.badges", null, badge(OUTCOMES[outcome], "good"), `${counted(clause_count, "clause", "조항", "개")}, ${counted(passage_count, "passage", "구절", "개")}`),
    gaps.length > 0 && h("small", null, t("Gaps in the numbering: ", "빠진 번호: "), gaps.join(", ")),
    scanned_pages.length > 0 && h("small", null, t("Pages that are only pictures, and were not read: ", "그림뿐이어서 읽지 못한 쪽: "), scanned_pages.join(", ")),
  ];
}

/** A file that fails does not stop the rest. */
function upload(mebibytes, done) {
  const results = h("ul.uploads", { role: "status" });
  async function act(sent) {
    const [access, replace] = [accessIn(sent), sent.elements.replace.checked];
    results.replaceChildren();
    for (const file of [...sent.elements.files.files]) {
      const result = h("li", { "aria-busy": "true" }, h("strong", null, file.name));
      results.append(result);
      result.append(h("div", null, await uploadOne(file, access, replace, mebibytes).catch(problem)));
      result.removeAttribute("aria-busy");
      result.scrollIntoView({ block: "nearest" });
    }
    done();
  }
  const kinds = t(`PDF, DOCX, HWPX, HTML, Markdown or text, up to ${mebibytes} MiB each.`, `PDF, DOCX, HWPX, HTML, Markdown, 텍스트. 파일마다 ${mebibytes} MiB까지.`);
  dialog(t("Upload documents", "문서 올리기"),
    form(act,
      field(t("Files", "파일"), input("files", { type: "file", multiple: true, required: true }), kinds),
      accessFields(),
      checkbox(t("Replace a document of the same name", "이름이 같은 문서를 교체"), "replace"),
      h("div.buttons", null, submit(t("Upload", "올리기")))),
    results);
}

function render({ site }) {
  const change = (rpc, fields, said) => async (sent) => {
    await api(`admin/change/${rpc}`, fields(sent));
    announce(said);
    reload();
  };
  const relabel = ({ name, access }) =>
    formDialog(name, submit(t("Save", "저장")),
      change("RelabelDocument", (sent) => ({ name, access: accessIn(sent) }), t(`Relabelled ${name}.`, `${name}: 레이블을 바꿨습니다.`)),
      accessFields(access));
  const remove = ({ name }) =>
    formDialog(t(`Delete ${name}?`, `${name} 문서를 삭제할까요?`), submit(t("Delete", "삭제"), "danger"),
      change("DeleteDocument", () => ({ name }), t(`Deleted ${name}.`, `${name}: 삭제했습니다.`)),
      h("p", null, t("Its text and vectors are removed. This cannot be undone.", "본문과 벡터를 모두 지웁니다. 되돌릴 수 없습니다.")));
  const [content, reload] = listing({
    key: "documents",
    searchBy: t("Name, id, group or user", "이름, ID, 그룹 또는 사용자"),
    action: button(t("Upload documents", "문서 올리기"), () => upload(site.upload_mebibytes, reload), "primary"),
    heading: (count) => counted(count, "document", "문서", "개"),
    columns: [
      [t("Name", "이름"), (row) => h("strong", null, row.name)],
      [t("Access", "열람 권한"), (row) => label(row.access)],
      [t("Passages", "구절"), (row) => number(row.passage_count), "amount"],
      [t("Actions", "작업"), (row) => [
        button(t("Relabel", "레이블 변경"), () => relabel(row), "small", t(`Relabel ${row.name}`, `${row.name} 레이블 변경`)),
        button(t("Delete", "삭제"), () => remove(row), "small", t(`Delete ${row.name}`, `${row.name} 삭제`)),
      ], "actions"],
    ],
  });
  return content;
}

export default {
  path: "library",
  title: t("All documents", "문서 관리"),
  about: t("Names and labels, without the text. A relabel or a delete holds for the very next request.", "본문 없이 이름과 레이블만 보입니다. 레이블 변경과 삭제는 바로 다음 요청부터 적용됩니다."),
  render,
};
