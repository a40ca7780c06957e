"""Times on the wire: ISO 8601, in the tenant's time zone unless they say otherwise."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def moment(text: str, zone: str) -> datetime | None:
    if not text:
        return None
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=ZoneInfo(zone))


def day_start(text: str, zone: str, *, days_later: int = 0) -> datetime | None:
    if not text:
        return None
    # Keeps 0001-01-01 and 9999-12-31, which mean "no bound", from overflowing.
    day = min(max(date.fromisoformat(text), date(2, 1, 1)), date(9998, 1, 1))
    return datetime.combine(day + timedelta(days_later), time(), ZoneInfo(zone))


def shown(at: datetime | None, zone: str) -> str:
    return at.astimezone(ZoneInfo(zone)).isoformat() if at else ""
