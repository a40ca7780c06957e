"""Lists, counts and groups the events that a principal may see, in one statement."""

from neverwho.common.database import Database, Row, Scope
from neverwho.common.folding import fold
from neverwho.common.limits import LIMITS
from neverwho.common.moments import moment, shown
from neverwho.common.paging import Page
from neverwho.common.principal import Principal
from neverwho.retrieval import ids
from neverwho.retrieval.event_keys import BY_TIME, NAMES, name_key
from neverwho.retrieval.visibility import Read, checked
from neverwho.v1 import retrieval_pb2 as pb

_SHOWN = ("event_type", *NAMES, "program", "message")


def _matching(request: pb.QueryEventsRequest, principal: Principal) -> Read:
    read, zone = Read(principal), principal.time_zone
    wanted = {f"folded_{name}": name_key(given) for name in NAMES if (given := getattr(request, name))}
    if request.event_type:
        wanted["event_type"] = request.event_type
    for column, value in wanted.items():
        read.require(column + " = {}", value)
    # The request alone picks the index: that of its first condition.
    read.require(f"octet_length({next(iter(wanted))}) > 0" if wanted else BY_TIME)
    read.narrow_days("occurred_at", request.date_from, request.date_to, zone)
    read.narrow("occurred_at >= {}", moment(request.since, zone))
    read.narrow("occurred_at < {}", moment(request.before, zone))
    read.narrow("strpos(folded_text, {}) > 0", fold(request.text))
    return read


def _totals(read: Read, group_by: str, zone: str) -> str:
    """One row: `matched`, `group_count`, and the `keys` and `counts` of the groups to list."""
    if not group_by:
        counted = read.visible("events", "events", "count(*)", read.where, "GROUP BY label OFFSET 0")
        return f"""SELECT coalesce(sum(count), 0)::bigint AS matched, 0 AS group_count,
                          NULL AS keys, NULL AS counts FROM {counted}"""
    if group_by == "day":
        columns = f"(occurred_at AT TIME ZONE {read.bind(zone)})::date AS alike"
        key, order = "to_char(alike, 'YYYY-MM-DD')", "key DESC"
    else:
        # Spellings that a filter takes as one are one group.
        columns = f"{'folded_' if group_by in NAMES else ''}{group_by} AS alike, {group_by} AS spelt"
        key, order = "min(spelt)", "count DESC, key"
    return f"""
        SELECT coalesce(max(matched), 0)::bigint AS matched, coalesce(max(group_count), 0) AS group_count,
               array_agg(key) AS keys, array_agg(count) AS counts
        FROM (SELECT {key} AS key, count(*), sum(count(*)) OVER () AS matched, count(*) OVER () AS group_count
              FROM {read.visible("events", "events", columns, read.where)}
              GROUP BY alike ORDER BY {order} LIMIT {LIMITS.max_page_rows}) largest"""


def _page(read: Read, sort: str, page: Page) -> str:
    """Merges the first rows of each label. `repeat` counts the equal, visible events before each."""
    order = "occurred_at, digest" if sort == "oldest" else "occurred_at DESC, digest DESC"
    first = f"ORDER BY {order} LIMIT {read.bind(page.offset + page.size)}"
    rows = read.visible("events", "events", f"occurred_at, digest, {', '.join(_SHOWN)}", read.where, first)
    return f"""
        SELECT *, row_number() OVER listing - rank() OVER listing AS repeat
        FROM (SELECT * FROM {rows} {first}) merged
        WINDOW listing AS (ORDER BY {order}) OFFSET {read.bind(page.offset)}"""


def _event(row: Row, zone: str) -> pb.Event:
    return pb.Event(
        id=ids.written(row["digest"] + row["repeat"]),
        occurred_at=shown(row["occurred_at"], zone),
        **{name: row[name] for name in _SHOWN},
    )


async def query_events(
    reader: Database, request: pb.QueryEventsRequest, principal: Principal, page: Page
) -> pb.QueryEventsResponse:
    read, zone = _matching(request, principal), principal.time_zone
    select = f"""
        SELECT * FROM ({_totals(read, request.group_by, zone)}) totals
        LEFT JOIN LATERAL (
            SELECT * FROM ({read.labelled(_page(read, request.sort, page))}) listed
            WHERE totals.matched > 0 OFFSET 0
        ) page ON true"""
    rows = await reader.fetch(Scope.of(principal), select, *read.values)
    totals = rows[0]
    groups = zip(totals["keys"] or (), totals["counts"] or (), strict=True)
    return pb.QueryEventsResponse(
        events=[_event(row, zone) for row in checked(principal, rows)],
        matched_count=totals["matched"],
        next_page_token=page.next_token(totals["matched"]),
        groups=[pb.EventGroup(key=key, count=count) for key, count in groups],
        group_count=totals["group_count"],
    )
