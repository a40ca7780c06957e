import { t } from "./words.js";

const SAID = {
  UNAUTHENTICATED: t("The sign-in has ended or was refused. Sign in again.", "로그인이 만료되었거나 거부되었습니다. 다시 로그인하세요."),
  NOT_ALLOWED: t("This is not allowed", "허용되지 않는 요청입니다"),
  INVALID_REQUEST: t("This cannot be used", "처리할 수 없는 입력입니다"),
  NOT_FOUND: t("Not found", "찾을 수 없습니다"),
  ALREADY_EXISTS: t("The name is taken", "이미 쓰고 있는 이름입니다"),
  OVERLOADED: t("Too many requests. Wait a moment and try again.", "요청이 너무 많습니다. 잠시 뒤에 다시 시도하세요."),
  UNAVAILABLE: t("A service cannot be reached", "서비스에 연결할 수 없습니다"),
  DEADLINE_EXCEEDED: t("That took too long. Try again.", "시간이 초과되었습니다. 다시 시도하세요."),
};

/** A whole sentence stands alone. Any other is followed by the service's own words. */
export class Refusal extends Error {
  constructor({ reason, message }) {
    const said = SAID[reason] ?? t("Something went wrong", "문제가 생겼습니다");
    super(said.endsWith(".") ? said : `${said}: ${message}`);
    this.reason = reason;
  }
}

const lost = () =>
  new Refusal({ reason: "UNAVAILABLE", message: t("the connection to the console was lost", "콘솔과의 연결이 끊겼습니다") });

export async function send(path, body, headers = {}) {
  const request = { method: "POST", body, headers: { "X-Neverwho-Console": "1", ...headers } };
  const response = await fetch(`/api/${path}`, request).catch(() => Promise.reject(lost()));
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: { message: `HTTP ${response.status}` } }));
  if (response.status === 401) dispatchEvent(new Event("signed-out"));
  throw new Refusal(error);
}

export const api = async (path, fields = {}) => (await send(path, JSON.stringify(fields))).json();
export const tool = (name, fields) => api(`tools/${name}`, fields);

/** The messages of an answer, as they arrive. One that ends without its summary was cut short. */
export async function* answerParts(path, fields) {
  const reader = (await send(path, JSON.stringify(fields))).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const part of lines.map((line) => JSON.parse(line))) {
      if (part.error) throw new Refusal(part.error);
      yield part;
      if (part.summary) return;
    }
  }
}

// Tabs share the cookie, so when the person changes, every tab starts again.
const tabs = new BroadcastChannel("person");
tabs.onmessage = () => location.reload();

export async function changePerson(path, fields) {
  await api(path, fields);
  tabs.postMessage("changed");
  location.reload();
}
