"""What a right answer holds, computed from the world's rows in plain Python (model-labelled)."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal

from tests.questions import world


@dataclass(frozen=True)
class Expected:
    # Figures and texts that the answer holds, in this order.
    holds: tuple = ()
    lacks: tuple = ()
    count: int | None = None
    cites: str = ""
    declines: bool = False
    calls: frozenset | None = None

    def __add__(self, other):
        return replace(
            self,
            holds=self.holds + other.holds,
            lacks=self.lacks + other.lacks,
            cites=self.cites or other.cites,
        )

    def faults(self, answer):
        text, count, not_applied = answer.text, answer.matched_count, answer.summary.not_applied
        clauses, tools = [each.clause for each in answer.citations], [step.tool for step in answer.steps]
        faults, rest = [], text
        for wanted in self.holds:
            found = _find(wanted, rest)
            faults += [] if found else [f"lacks {wanted}"]
            rest = rest[found.end() :] if found else rest
        faults += [f"holds {unwanted}" for unwanted in self.lacks if _find(unwanted, text)]
        if self.count not in (None, count):
            faults.append(f"matched {count}, not {self.count}")
        if self.cites and not set(self.cites.split()) & set(clauses[:1]):
            faults.append(f"cites {clauses}, not {self.cites}")
        if bool(not_applied) != self.declines:
            faults.append(f"not applied: {not_applied}")
        if self.calls is not None and set(tools) != self.calls:
            faults.append(f"called {tools}")
        return faults


def _find(wanted, text):
    if isinstance(wanted, str):
        return re.search(re.escape(wanted), text)
    figure = re.escape(f"{Decimal(wanted).normalize():,f}")
    zeros = "0*" if "." in figure else r"(?:\.00)?"
    return re.search(rf"(?<![\d,.:-]){figure}{zeros}(?![\d:]|[,.-]\d)", text)


@dataclass(frozen=True)
class Rows:
    rows: list = field(default_factory=list)

    def where(self, test):
        return Rows([row for row in self.rows if test(row)])

    def days(self, first, last=None):
        """Dates as month-day in 2026, or in full."""
        first, last = (
            date.fromisoformat(day if len(day) > 5 else f"2026-{day}") for day in (first, last or first)
        )
        return self.where(lambda row: first <= row.at.date() <= last)

    def hours(self, since, before):
        since, before = (datetime.fromisoformat(f"2026-{moment}") for moment in (since, before))
        return self.where(lambda row: since <= row.at < before)

    def month(self, month, year=2026):
        return self.where(lambda row: (row.at.year, row.at.month) == (year, month))

    def year(self, year):
        return self.where(lambda row: row.at.year == year)

    def having(self, **values):
        return self.where(
            lambda row: all(getattr(row, name) in value.split() for name, value in values.items())
        )

    def at(self, *names):
        return self.where(lambda row: any(name in row.party + row.memo for name in names))

    def but(self, *names):
        return self.where(lambda row: not any(name in row.party for name in names))

    def with_item(self, name):
        return self.where(lambda row: any(name in item[0] for item in row.items))

    def over(self, amount):
        return self.where(lambda row: row.amount > amount)

    def within(self, least, most=10**9):
        return self.where(lambda row: least <= row.amount <= most)

    @property
    def kept(self):
        return self.where(lambda row: row.status not in ("cancelled", "refunded", "returned"))

    @property
    def sum(self):
        return sum(row.amount for row in self.rows)

    def total(self):
        assert self.rows, "a question about nothing proves little"
        return Expected((self.sum,), count=len(self.rows))

    def number(self):
        assert self.rows, "a question about nothing proves little"
        return Expected((len(self.rows),), count=len(self.rows))

    def average(self, unit, over=None):
        mean = (self.sum / (over or len(self.rows))).quantize(Decimal(unit), ROUND_HALF_UP)
        return Expected((mean,), count=len(self.rows))

    def take(self, order, n=None):
        by = {"largest": "amount", "smallest": "amount", "newest": "at", "oldest": "at"}[order]
        ranked = sorted(self.rows, key=lambda row: getattr(row, by), reverse=order in ("largest", "newest"))
        return Rows(ranked[:n])

    def first(self, order, n=1, skip=0):
        """The first rows in an order, and not the one after them."""
        marks = [getattr(row, "number", f"{row.at:%Y-%m-%d %H:%M}") for row in self.take(order).rows]
        return Expected(tuple(marks[skip : skip + n]), tuple(marks[skip + n : skip + n + 1]), len(self.rows))

    def items(self, name, of="amount"):
        lines = [item for row in self.rows for item in row.items if name in item[0]]
        return Expected(
            (sum(line[2 if of == "amount" else 1] for line in lines),), count=len(self.with_item(name).rows)
        )

    def top(self, key, n=1, *, by="amount", least=False):
        """The leading groups, each with its figure."""
        sums = Counter()
        for row in self.rows:
            if key == "product":
                sums.update({item[0]: item[2 if by == "amount" else 1] for item in row.items})
            else:
                group = {"month": f"{row.at:%Y-%m}", "day": f"{row.at:%Y-%m-%d}"}.get(key) or getattr(
                    row, key
                )
                sums[group] += row.amount if by == "amount" else 1
        ranked = sums.most_common()[:: -1 if least else 1][:n]
        return Expected(tuple(part for pair in ranked for part in pair), count=len(self.rows))


def payments(person, kind):
    return Rows(world.PAYMENTS[person]).having(type=kind)


def orders(person):
    return Rows(world.ORDERS[person])


def events(kind):
    return Rows(world.EVENTS).having(type=kind)


def says(*holds, count=None):
    return Expected(holds, count=count)


def quotes(clauses, *holds):
    """The first citation is one of these clauses."""
    return Expected(holds, cites=clauses)


def declines(part, *lacks):
    return Expected((part,), lacks, declines=True)


def no_call(*holds):
    return Expected(holds, count=0, calls=frozenset())
