"""Each lock holds alone, and no read's work follows hidden rows."""

import json
import secrets

import asyncpg
import pytest

from neverwho.common.database import Database, Scope, scoped
from neverwho.common.errors import Refusal
from neverwho.retrieval import seeing, visibility, writing
from tests.retrieval.service.harness import DEV, EVERYONE, HR, TABLES, Caller, clause, event


async def stocked(node):
    """Returns a reader, and requests for what is hidden from her as well as for what is not."""
    admin = Caller(node, "acme")
    for name, access in {"open": EVERYONE, "dev": DEV, "hr": HR, "high": DEV | {"clearance": 2}}.items():
        await admin.put(name, access, clause("1.1", f"policy of {name}"), clause("1.2", "more"), "rest")
        await admin.load((access, [event(host=name), event("2026-06-21", host=name, login_name="root")]))
    ids = [hit.id for hit in await admin.user("all", "hr", "dev", clearance=9).search("policy", k=20)]
    return admin.user("kim", "dev", clearance=1), [
        ("Search", {"query": "policy 1.1", "k": 20}),
        ("Search", {"query": "policy", "document": "hr"}),
        ("GetPassages", {"passage_ids": ids}),
        ("GetPassages", {"passage_ids": ids, "clause": "1.1"}),
        ("GetPassages", {"clause": "1.2"}),
        ("ListDocuments", {"title": "h"}),
        ("GetOutline", {"document": "hr"}),
        ("QueryEvents", {}),
        ("QueryEvents", {"event_type": "auth_failure"}),
        ("QueryEvents", {"event_type": "auth_failure", "host": "hr", "login_name": "root"}),
        ("QueryEvents", {"group_by": "host", "date_from": "2026-06-21", "text": "failed"}),
        ("QueryEvents", {"group_by": "day", "sort": "oldest", "login_name": "root"}),
    ]


async def replies(who, requests):
    return [await who.call(rpc, **fields) for rpc, fields in requests]


async def remove_row_security(store):
    async with store.owner() as owner:
        for table in TABLES:
            await owner.execute(f"ALTER TABLE {table} DISABLE ROW LEVEL SECURITY")


def remove_filter(monkeypatch):
    monkeypatch.setattr(visibility, "admitted", lambda query, principal: "true")


async def test_each_lock_holds_alone(store, monkeypatch):
    async with store.replica() as node:
        kim, requests = await stocked(node)
        expected = await replies(kim, requests)
        assert {hit.document for hit in expected[0].hits} == {"open", "dev"}

    async def ask_anew():
        async with store.replica() as node:
            return await replies(kim.on(node), requests)

    with monkeypatch.context() as patch:
        remove_filter(patch)
        assert await ask_anew() == expected
    await remove_row_security(store)
    assert await ask_anew() == expected

    remove_filter(monkeypatch)
    async with store.replica() as node:
        for rpc, fields in requests:
            with pytest.raises(Refusal, match=r"^a row under label [0-9a-f]{16} failed") as raised:
                await kim.on(node).call(rpc, **fields)
            assert raised.value.reason == "INTERNAL"
    monkeypatch.setattr(visibility, "recheck", lambda principal, rows: None)
    assert all(leaked != right for leaked, right in zip(await ask_anew(), expected, strict=True))


async def test_roles_reach_no_more_than_their_scope_and_job(store, monkeypatch):
    monkeypatch.setattr(writing, "FEW_LABELS", 0)
    async with store.replica() as node:
        kim, _ = await stocked(node)
        for name, access in enumerate([DEV, HR, DEV | {"clearance": 9}] * 2):
            await Caller(node, "acme").put(str(name), access, "text")
    scope = Scope.of(kim.principal)
    async with (
        store.pool("reader") as reader,
        store.pool("writer") as writer,
        store.pool("indexer") as indexer,
    ):
        for table in TABLES:
            count = f"SELECT count(*) FROM {table}"
            assert (
                0
                < (await reader.fetch(scope, count))[0][0]
                < (await writer.fetch(Scope("acme"), count))[0][0]
            )
            for pool, other in [
                (reader, Scope("acme")),
                (reader, scope._replace(tenant="b")),
                (writer, Scope("b")),
            ]:
                assert (await pool.fetch(other, count))[0][0] == 0
            await reader.execute(f"SELECT 1 / (1 - least(count(*), 1)) FROM {table}")
        for pool, statement in [
            (reader, "DELETE FROM passages"),
            (reader, "SELECT key FROM tenants"),
            (reader, "SELECT handle FROM documents"),
            (reader, "SELECT copy FROM events"),
            (indexer, "SELECT text FROM passages"),
            (indexer, "SELECT key FROM tenants"),
        ]:
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                await pool.execute(statement)


async def plans_of(connection, select, values):
    """The prepared statement's plan, which is the one that serves, and a plan made for these values."""
    name, explain = f"s{secrets.token_hex(8)}", "EXPLAIN (ANALYZE, FORMAT JSON)"
    prepared = await connection.prepare(select, name=name)
    quoted = [f"quote_literal(${n}::{kind.name})" for n, kind in enumerate(prepared.get_parameters(), 1)]
    literals = await connection.fetchrow(f"SELECT {', '.join(quoted)}", *values)
    generic = await connection.fetchval(f"{explain} EXECUTE {name}({', '.join(literals)})")
    custom = await connection.fetchval(f"{explain} {select}", *values)
    return [json.loads(plan)[0]["Plan"] for plan in (generic, custom)]


def work_of(plan):
    counted = ("Node Type", "Index Name", "Actual Rows", "Actual Loops", "Rows Removed by Filter")
    yield tuple(plan.get(name) for name in counted)
    for child in plan.get("Plans", ()):
        yield from work_of(child)


async def test_plans_and_row_counts_ignore_hidden_rows_and_statistics(store, monkeypatch):
    statements, fetch = [], Database.fetch

    async def noting(pool, scope, select, *values):
        statements.append((scoped(select, len(values)), (*values, *scope)))
        return await fetch(pool, scope, select, *values)

    async def work():
        async with store.pool("reader") as reader, reader.transaction(Scope("")) as connection:
            plans = [plan for statement in statements for plan in await plans_of(connection, *statement)]
        return [node for plan in plans for node in work_of(plan)]

    async def analyse():
        async with store.owner() as owner:
            await owner.execute("ANALYZE")

    async with store.replica() as node:
        kim, requests = await stocked(node)
        requests += [("GetOutline", {"document": "dev"}), ("Search", {"query": "more", "document": "dev"})]
        requests += [
            ("QueryEvents", {"host": "dev"}),
            ("QueryEvents", {"source_address": "::1", "host": "dev"}),
        ]
        await replies(kim, requests)
        with monkeypatch.context() as patch:
            patch.setattr(Database, "fetch", noting)
            await replies(kim, requests)
        assert len(statements) > len(requests)
        expected = await work()
        await analyse()
        assert await work() == expected

        for tenant, access in [("acme", HR), ("other", EVERYONE)]:
            admin = Caller(node, tenant)
            await admin.put("large", access, *(clause("1.1", f"policy {n}") for n in range(400)))
            await admin.load((access, [event("2026-06-21", login_name="root")] * 3000))
            for n in range(30):
                await admin.put(f"h{n}", DEV | {"clearance": 2 + n}, clause("1.2", "policy"))
            await admin.put("passing", {"users": ["kim"]}, "policy")
            await admin.call("RelabelDocument", name="passing", access=HR)
            await admin.load(*(({"groups": [f"g{n}"]}, [event(host=f"g{n}")]) for n in range(200)))
            assert await work() == expected
            await analyse()
            assert await work() == expected


async def test_reading_a_groups_log_ignores_hidden_changes_and_statistics(store):
    async def share(admin, prefix, access):
        for n in range(40):
            await admin.put(f"{prefix}{n}", access | {"users": [f"u{n}"]}, "policy")

    async def read_log(kim):
        values = ("acme", writing.KEPT_RESTAMPS, ["group:dev"], [0], [34], [39])
        async with store.pool("reader") as reader, reader.transaction(Scope.of(kim.principal)) as connection:
            rows = await connection.fetch(seeing._RESTAMPS, *values)
            plans = await plans_of(connection, seeing._RESTAMPS, values)
        return rows, [node for plan in plans for node in work_of(plan)]

    async with store.replica() as node:
        admin = Caller(node, "acme")
        kim = admin.user("kim", "dev", clearance=1)
        await share(admin, "dev", DEV)
        expected = await read_log(kim)
        assert len(expected[0][0][-1]) == 5
        await share(admin, "hr", HR)
        await share(admin, "high", DEV | {"clearance": 2})
        await share(Caller(node, "other"), "dev", DEV)
        assert await read_log(kim) == expected
        async with store.owner() as owner:
            await owner.execute("ANALYZE")
        assert await read_log(kim) == expected
