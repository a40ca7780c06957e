// Each text stands in both languages where it is used, so neither can fall behind.

export const language = localStorage.language ?? (navigator.language.startsWith("ko") ? "ko" : "en");
export const t = (english, korean) => (language === "ko" ? korean : english);

export const number = (value) => new Intl.NumberFormat(language).format(value);
export const compact = (value) => new Intl.NumberFormat(language, { notation: "compact" }).format(value);

/** counted(2, "order", "주문", "건") is "2 orders" or "주문 2건". */
export const counted = (count, english, korean, unit) =>
  t(`${number(count)} ${english}${count === 1 ? "" : "s"}`, `${korean} ${number(count)}${unit}`);

/** The amount is a decimal string, which Intl formats without rounding it through a float. */
export const money = (amount, currency) =>
  new Intl.NumberFormat(language, { style: "currency", currency, maximumFractionDigits: 18 }).format(amount);

// Times arrive in the tenant's zone, and are shown as they arrive.
export const day = (at) => at.slice(0, 10);
export const moment = (at) => at.slice(0, 19).replace("T", " ");

const calendar = (text, parts) => new Intl.DateTimeFormat(language, { ...parts, timeZone: "UTC" }).format(new Date(text));
export const shortDay = (text) => calendar(text, { month: "short", day: "numeric" });
export const shortMonth = (text) => calendar(text, { month: "short", year: "numeric" });

export const clearance = (level) => t(`clearance ${level}`, `등급 ${level}`);

/** A principal's groups and clearance, in one line. */
export const standing = (who) =>
  who.kind === "customer"
    ? t("outside customer", "외부 고객")
    : [who.groups.slice(0, 3).join(", ") + (who.groups.length > 3 ? ` +${who.groups.length - 3}` : ""), clearance(who.clearance)]
        .filter(Boolean)
        .join(" · ");
