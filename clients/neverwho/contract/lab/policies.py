"""Reads a local database as its serving roles, with no filter at all. It changes nothing."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from neverwho.common.database import Database, Scope
from neverwho.contract import sample
from neverwho.contract.cases import expect
from neverwho.contract.world import World
from neverwho.local.environment import without_user
from neverwho.operations.checkup import database_problems
from neverwho.operations.stack_secrets import StackSecrets

# By service and table, a column that has the marker in every hidden row.
_MARKED = {
    "retrieval": {"passages": "text", "documents": "title", "events": "message"},
    "orders": {"orders": "items::text", "transactions": "counterparty", "customers": "name"},
}


async def _check(owner_url: str, secrets: StackSecrets, tenant: str) -> None:
    problems = await database_problems(owner_url)
    for check in ("schemas are current", "row-level security is forced", "policies bind the serving roles"):
        expect(not problems[check], f"it is not so that {check}: {problems[check]}")

    customer = Scope(tenant, sample.CUSTOMER, "0", "customers")
    employee = Scope(tenant, sample.EMPLOYEE, str(sample.CLEARANCE), f"everyone\ngroup:{sample.TEAM}")
    insider = Scope(tenant, sample.INSIDER, "0", "group:board")
    for service, tables in _MARKED.items():
        reader = await Database.open(
            without_user(owner_url), secrets.database_secrets[service], service, "reader"
        )
        try:
            for table, column in tables.items():
                select = f"""SELECT count(*) AS rows,
                    count(*) FILTER (WHERE tenant <> $1 OR strpos({column}, $2) > 0) AS hidden FROM {table}"""
                nobody, outsider, own, rightful = [
                    (await reader.fetch(scope, select, tenant, sample.MARKER))[0]
                    for scope in (Scope(""), customer, employee, insider)
                ]
                expect(not nobody["rows"], f"{table} gives rows when nobody is asking")
                expect(not own["hidden"] and not outsider["hidden"], f"{table} gives hidden rows")
                expect(own["rows"] and rightful["hidden"], f"{table} withholds rows from their own readers")
        finally:
            await reader.close()


def check_policies(owner_url: str, secrets: StackSecrets, world: World) -> None:
    # In another thread, since the caller's may have an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _check(owner_url, secrets, world.tenant.name)).result()
