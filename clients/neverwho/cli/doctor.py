"""doctor."""

import asyncio
import os
import shutil
from collections.abc import Callable
from functools import partial

import click

from neverwho.cli import connect
from neverwho.cli.output import json_option, print_table, show
from neverwho.common.errors import Refusal, SetupError
from neverwho.common.narrowing import TOOLS
from neverwho.common.principal import Audience
from neverwho.sdk import throwaway_tenant
from neverwho.sdk.endpoints import is_deployed
from neverwho.sdk.home import Home

_LEAST_FREE_BYTES = 2**30


def _home() -> dict[str, str]:
    folder = Home().folder
    if not folder.is_dir():
        raise SetupError(f"{folder} does not exist: run `neverwho up`")
    exposed = [file.name for file in folder.glob("*.json") if file.stat().st_mode & 0o077]
    is_full = shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
    return {
        "secrets are private": f"others can read {', '.join(exposed)}: chmod 600 it" if exposed else "",
        "the disk has room": f"less than 1 GiB is free under {folder}: make room" if is_full else "",
    }


def _problem(attempt: Callable[[], object]) -> str:
    try:
        attempt()
    except Refusal as refusal:
        if refusal.reason == "UNAUTHENTICATED":
            return "it refuses auth's tokens: its keys or its clock differ from auth's"
        return f"{refusal.message}: see its log, or run `neverwho up`"
    return ""


def _services() -> dict[str, str]:
    """A real call through each, which shows that addresses, certificates, keys and clocks agree."""
    with throwaway_tenant(connect.client(), connect.verifier_credential()) as tenant:
        session = tenant.customer("doctor")
        tools: dict[Audience, str] = {
            TOOLS[name].audience: name for name in ("list_documents", "list_orders")
        }
        return {
            "auth answers": "",
            **{
                f"{service} answers": _problem(partial(session.call, tool)) for service, tool in tools.items()
            },
            "llm_gateway answers": _problem(partial(session.ask, "Show my orders")),
        }


def _database() -> dict[str, str]:
    if is_deployed() and not os.environ.get("NEVERWHO_DATABASE_URL"):
        return {}
    from neverwho.cli.backup import owner_url
    from neverwho.operations.checkup import database_problems

    return asyncio.run(database_problems(owner_url()))


@click.command()
@json_option
def doctor() -> None:
    """Check a stack, and say how to mend what is wrong.

    A deployment's database is checked only with NEVERWHO_DATABASE_URL.
    """
    parts = {"services": _services, "database": _database}
    problems: dict[str, str] = {}
    for part, check in (parts if is_deployed() else {"home folder": _home} | parts).items():
        try:
            problems |= check()
        except SetupError as error:
            problems[part] = str(error)
        except Refusal as refusal:
            problems[part] = (
                f"{refusal.message}: check the addresses and the credential, or run `neverwho up`"
            )
    checks = [{"name": name, "ok": not problem, "problem": problem} for name, problem in problems.items()]
    rows = [("FAIL" if problem else "ok", name, problem) for name, problem in problems.items()]
    show({"checks": checks}, lambda: print_table(("", "check", "problem"), rows))
    if failed := sum(map(bool, problems.values())):
        raise SetupError(f"{failed} of {len(problems)} checks failed")
