// Orders and transactions. Every sum is the database's, over all matching rows.

import { tool } from "../api.js";
import { barChart, span } from "../chart.js";
import { h } from "../dom.js";
import { badge, button, card, dialog, empty, field, figure, filters, input, paged, region, select, table, valuesOf } from "../widgets.js";
import { counted, day, money, number, shortMonth, t } from "../words.js";

const MONTHS = 24;
const STATUSES = {
  pending: [t("Pending", "결제 대기")],
  paid: [t("Paid", "결제 완료"), "accent"],
  preparing: [t("Preparing", "준비 중"), "accent"],
  shipped: [t("Shipped", "배송 중"), "accent"],
  delivered: [t("Delivered", "배송 완료"), "good"],
  cancelled: [t("Cancelled", "취소"), "warn"],
  returned: [t("Returned", "반품"), "warn"],
  refunded: [t("Refunded", "환불"), "warn"],
  partly_refunded: [t("Partly refunded", "부분 환불"), "warn"],
  other: [t("Other", "기타")],
};
const TYPES = { deposit: t("Deposit", "입금"), withdrawal: t("Withdrawal", "출금") };

export const dateFields = () => h("div.period", null,
  field(t("From", "시작일"), input("date_from", { type: "date", max: "9999-12-31" })),
  field(t("To", "종료일"), input("date_to", { type: "date", max: "9999-12-31" })));

/** Currencies are never added together: each has its own figures and chart. */
async function inCurrency(kind, wanted, total) {
  const { currency } = total;
  const { groups } = await tool(`summarize_${kind.path}`, { ...wanted, currency, group_by: "month" });
  const months = new Map(groups.map((group) => [group.key, group]));
  const keys = span([...months.keys()], MONTHS);
  const series = kind.series.map(([key, name, tone]) => ({ name, tone, values: keys.map((month) => months.get(month)?.[key] ?? "0") }));
  const format = (amount) => money(amount, currency);
  const title = `${kind.chart} (${currency}${keys.length === MONTHS ? t(`, the latest ${MONTHS}`, `, 최근 ${MONTHS}개월`) : ""})`;
  return [
    h("dl.figures", null, kind.figures(total).map(([key, name]) => figure(name, format(total[key])))),
    keys.length > 0 && barChart({ title, unit: t("Month", "월"), keys, label: shortMonth, series, format }),
  ];
}

function page(kind) {
  function render() {
    const view = region(async () => {
      const wanted = valuesOf(form);
      for (const name of kind.lists) wanted[name] = wanted[name]?.trim() ? [wanted[name]] : [];
      const list = (page_token) => tool(`list_${kind.path}`, { ...wanted, page_token });
      const [first, { totals }] = await Promise.all([list(), tool(`summarize_${kind.path}`, wanted)]);
      if (!first.matched_count) return empty(kind.none);
      return [
        await Promise.all(totals.map((total) => inCurrency(kind, wanted, total))),
        card(kind.counted(first.matched_count), paged(first, kind.path, list, (rows) => table(kind.columns, rows))),
      ];
    });
    const form = filters(view.reload, kind.fields(), dateFields());
    return [form, view];
  }
  return { ...kind, render };
}

const status = (order) => (order.status && order.status !== "other" ? badge(...STATUSES[order.status]) : order.status_text);

function openOrder({ order_id }) {
  dialog(order_id, region(async () => {
    const { found, order } = await tool("get_order", { order_id });
    if (!found) return empty(t("There is no such order.", "그런 주문이 없습니다."));
    const columns = [
      [t("Product", "상품"), (item) => item.product || item.sku],
      [t("Quantity", "수량"), (item) => item.quantity, "amount"],
      [t("Amount", "금액"), (item) => item.amount && money(item.amount, order.currency), "amount"],
    ];
    return [h("p.badges", null, day(order.ordered_at), status(order), h("strong", null, money(order.total, order.currency))), table(columns, order.items)];
  }));
}

export const orders = page({
  path: "orders",
  title: t("My orders", "내 주문"),
  about: t("Yours alone. Somebody else's order is a number that does not exist.", "내 주문만 보입니다. 다른 사람의 주문은 없는 번호와 똑같습니다."),
  none: t("No orders.", "주문이 없습니다."),
  counted: (count) => counted(count, "order", "주문", "건"),
  lists: ["products", "statuses"],
  fields: () => [
    field(t("Product", "상품"), input("products", { type: "search", maxlength: 200 })),
    field(t("Status", "상태"), select("statuses", [["", t("Any", "전체")], ...Object.entries(STATUSES).map(([key, [name]]) => [key, name])])),
  ],
  // Credit notes are taken off `net` and are not in `given_back`, so a zero there does not mean that nothing was cancelled.
  figures: (total) => [
    ...(Number(total.given_back) ? [["net", t("Ordered", "주문 금액")], ["given_back", t("Cancelled or refunded", "취소·환불")]] : []),
    ["spent", t("Spent", "실제 지출")],
  ],
  chart: t("Spent by month", "월별 지출"),
  series: [["spent", t("Spent", "지출"), "first"]],
  columns: [
    [t("Order", "주문 번호"), (order) => button(order.order_id, () => openOrder(order), "link"), "code"],
    [t("Date", "날짜"), (order) => day(order.ordered_at), "whole"],
    [t("Items", "상품"), ({ items, item_count }) =>
      items.map((item) => item.product || item.sku).join(", ") + (item_count > items.length ? ` +${number(item_count - items.length)}` : "")],
    [t("Status", "상태"), status],
    [t("Total", "합계"), (order) => money(order.total, order.currency), "amount"],
  ],
});

export const transactions = page({
  path: "transactions",
  title: t("My transactions", "내 거래"),
  about: t("Your deposits and withdrawals. The database adds them up, and no model does.", "내 입출금 내역입니다. 합계는 모델이 아니라 데이터베이스가 계산합니다."),
  none: t("No transactions.", "거래가 없습니다."),
  counted: (count) => counted(count, "transaction", "거래", "건"),
  lists: ["counterparties"],
  fields: () => [
    field(t("Counterparty or memo", "거래처 또는 메모"), input("counterparties", { type: "search", maxlength: 200 })),
    field(t("Type", "구분"), select("type", { "": t("Any", "전체"), ...TYPES })),
  ],
  figures: () => [["deposits", t("Deposits", "입금")], ["withdrawals", t("Withdrawals", "출금")], ["net", t("Net", "입금 − 출금")]],
  chart: t("By month", "월별 입출금"),
  series: [["deposits", t("Deposits", "입금"), "first"], ["withdrawals", t("Withdrawals", "출금"), "second"]],
  columns: [
    [t("Date", "날짜"), (row) => day(row.occurred_at), "whole"],
    [t("Counterparty", "거래처"), (row) => [row.counterparty, [row.memo, row.account].map((note) => note && h("small", null, note))]],
    [t("Type", "구분"), (row) => badge(TYPES[row.type], row.type === "deposit" ? "good" : "plain")],
    [t("Amount", "금액"), (row) => money(row.amount, row.currency), "amount"],
  ],
});
