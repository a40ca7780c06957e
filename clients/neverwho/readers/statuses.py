"""An order's status in a shop's own words, as one of the API's choices."""

import re

from neverwho.readers.cells import YES, fold, plain

GIVEN_BACK = ("cancelled", "returned", "refunded")

# The first that is found in the folded words wins.
_STATUSES = {
    status: re.compile(pattern)
    for status, pattern in {
        # An order that was never paid for cost nothing.
        "failed": r"^(payment)?(failed|declined|expired)$|^(결제|주문|승인)실패|^(zahlung)?fehlgeschlagen$",
        # Asking for something, or being refused it, is not getting it.
        "other": r"(cancel|return|refund)\w*(request|pending|reject|denied|declined)"
        r"|pending(cancel|return|refund)"
        r"|^(not|un|non|nicht)(deliver|cancel|refund|return|zugestellt|geliefert)|fail|exchange|outofstock"
        r"|(취소|반품|환불)(요청|신청|접수|대기|거부|철회|불가|중|진행|처리중)|교환|실패|미배송|beantragt",
        "partly_refunded": r"part(ial|ially|ly)?(refund|return|cancel)|(부분|일부)(환불|취소|반품)"
        r"|teil(weise)?(erstatt|storn)",
        "refunded": r"refund|환불|erstattet",
        "returned": r"return|반품|반송|retour|zurueck",
        "cancelled": r"cancel|void|취소|storn|abgebrochen",
        "pending": r"unpaid|notpaid|pending|awaitingpayment|onhold"
        r"|^(new|open|created|placed|ordered|authorized)$"
        r"|(입금|결제|주문|승인)대기|미결제|미입금|입금전|접수|주문완료|^대기"
        r"|offen|ausstehend|unbezahlt|nichtbezahlt",
        "preparing": r"prepar|process|pack|unfulfilled|unshipped|not(yet)?shipped|awaiting|readyto|confirmed"
        r"|준비|처리중|(배송|발송|출고)(대기|전|예정)|주문확인|발주확인|bearbeitung|nichtvers",
        "shipped": r"shipped|shipping|transit|dispatched|outfordelivery|delivering|^fulfilled|^sent"
        r"|배송중|배송시작|배달중|발송|출고|versandt|versendet|verschickt|unterwegs",
        "paid": r"paid|payment(complete|received)|(결제|입금)(완료|확인|됨)|^결제$|bezahlt",
        "delivered": r"delivered|^completed?$|(배송|배달|수령|거래)완료|구매(확정|결정)|거래종료|^완료$"
        r"|geliefert|zugestellt|abgeschlossen",
    }.items()
}


def order_status(words: str, fulfilment: str = "", cancelled: str = "", column: str = "") -> str:
    """Shops such as Shopify keep payment, delivery and cancellation in three columns.

    `cancelled` is a date, a status, or a yes or no to what its `column` is called.
    """
    status, delivery = _one(words).replace("failed", "cancelled"), _one(fulfilment).replace("failed", "other")
    if status in GIVEN_BACK:
        return status
    if undone := _undone_as(cancelled, column):
        return undone
    if delivery in GIVEN_BACK or (status in ("", "paid") and delivery in ("shipped", "delivered")):
        return delivery
    return status or delivery


def _undone_as(cell: str, column: str) -> str:
    if fold(cell) in YES or re.search(r"[1-9]\d", cell):
        return named if (named := _one(column)) in GIVEN_BACK else "cancelled"
    return said if (said := _one(cell)) in GIVEN_BACK else ""


def _one(words: str) -> str:
    key = fold(plain(words)[:200])
    return next((status for status, found in _STATUSES.items() if found.search(key)), key and "other")
