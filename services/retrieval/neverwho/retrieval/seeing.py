"""Brings one principal's view up to date, at a cost that follows what changed within their sight."""

from collections.abc import Mapping

from neverwho.common.database import Connection, Scope
from neverwho.common.principal import Principal
from neverwho.common.sql import Query
from neverwho.retrieval import visibility, writing
from neverwho.retrieval.memory import Memory, State
from neverwho.retrieval.sights import Audience, Listing, Seen, Sight

_THESE_LABELS = """unnest($2::bigint[]) AS wanted (id),
    LATERAL (SELECT label, version, mark FROM labels WHERE tenant = $1 AND label = wanted.id OFFSET 0) held"""
_LISTINGS = """
    SELECT ARRAY(SELECT label FROM audiences WHERE tenant = $1 AND member = wanted.member
                 AND kind = 'documents' AND clearance = wanted.clearance)
    FROM unnest($2::text[], $3::integer[]) WITH ORDINALITY AS wanted (member, clearance, place)
    ORDER BY place"""
_RESTAMPS = """
    SELECT held.member, held.clearance, since.*
    FROM unnest($3::text[], $4::integer[], $5::bigint[], $6::bigint[]) AS held (member, clearance, old, new),
    LATERAL (
        SELECT coalesce(bit_xor(step), 0), array_agg(label) FROM generate_series(old + 1, new) version,
        LATERAL (SELECT step, label FROM restamps WHERE tenant = $1 AND member = held.member
                 AND clearance = held.clearance AND slot = (version % $2)::integer OFFSET 0) logged) since"""


async def states(connection: Connection, labels: str, *values: object) -> dict[int, State]:
    """Three arrays are read much faster than thousands of rows."""
    select = f"SELECT array_agg(label), array_agg(version), array_agg(mark) FROM {labels}"
    found, versions, marks = (column or () for column in (await connection.fetch(select, *values))[0])
    return dict(zip(found, zip(versions, marks, strict=True), strict=True))


async def _logged(
    connection: Connection, tenant: str, stale: Mapping[Audience, State], held: Mapping[Audience, Listing]
) -> dict[Audience, list[int]]:
    """The labels that changed, for each audience whose log is whole, and shorter than its listing."""
    slots = writing.KEPT_RESTAMPS
    wanted = [
        (*audience, old.version, version)
        for audience, (version, _) in stale.items()
        if (old := held.get(audience))
        and len(old.labels) > writing.FEW_LABELS
        and 0 < version - old.version < min(len(old.labels), slots)
    ]
    rows = await connection.fetch(_RESTAMPS, tenant, slots, *zip(*wanted, strict=True)) if wanted else []
    return {
        (member, clearance): labels
        for member, clearance, steps, labels in rows
        if held[member, clearance].mark ^ steps == stale[member, clearance][1]
    }


async def _listed(
    connection: Connection, tenant: str, audiences: list[Audience]
) -> dict[Audience, list[int]]:
    rows = await connection.fetch(_LISTINGS, tenant, *zip(*audiences, strict=True)) if audiences else []
    return {audience: labels for audience, (labels,) in zip(audiences, rows, strict=True)}


async def see(memory: Memory, connection: Connection, principal: Principal) -> Seen:
    """Catches up on the labels that changed under those of the principal's stamps that did."""
    tenant, scope, query = principal.tenant, Scope.of(principal), Query()
    admitted = f"tenant = {query.bind(tenant)} AND {visibility.admitted(query, principal)}"
    rows = await connection.fetch(
        f"SELECT member, clearance, version, mark FROM stamps WHERE {admitted}", *query.values
    )
    stamps = {(member, clearance): (version, mark) for member, clearance, version, mark in rows}
    stamp, last = sum(mark for _, mark in stamps.values()), memory.sights.of(scope)
    if last.seen and last.seen.stamp == stamp:
        return last.seen

    held = last.listings
    listings = {who: old for who, old in held.items() if (old.version, old.mark) == stamps.get(who)}
    stale = {who: state for who, state in stamps.items() if who not in listings}
    logged = await _logged(connection, tenant, stale, held)
    listed = await _listed(connection, tenant, sorted(stale.keys() - logged.keys()))
    doubtful = last.changed.union(*logged.values(), *listed.values())
    current = await states(connection, _THESE_LABELS, tenant, sorted(doubtful))
    await memory.catch_up(connection, current)

    gone = doubtful - current.keys()
    listed |= {who: list({*held[who].labels, *changed} - gone) for who, changed in logged.items()}
    listings |= {who: Listing(*stale[who], labels) for who, labels in listed.items()}
    labels = frozenset[int]().union(*(listing.labels for listing in listings.values()))
    seen = Seen(stamp, await memory.view(labels))
    memory.sights.remember(scope, Sight(listings, labels, seen))
    return seen
