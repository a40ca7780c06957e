"""The `neverwho` command. A subcommand's module is imported only when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from neverwho.cli.output import json_option, say
from neverwho.common.errors import Reason, Refusal, SetupError
from neverwho.readers.errors import ReadError

# Each command's module in this package, its name there, and its line in --help.
COMMANDS = {
    "demo": ("demo", "demo", "Start the stack, load a sample and show what is and is not answered."),
    "up": ("stack", "up", "Start the local stack and leave it running."),
    "down": ("stack", "down", "Stop the local stack. Its data stays."),
    "status": ("stack", "status", "Show the local stack's health and addresses."),
    "ask": ("ask", "ask", "Ask a question."),
    "chat": ("ask", "chat", "Ask questions in a conversation."),
    "search": ("read", "search", "Search the documents that one person may read."),
    "call": ("read", "call", "Call one narrowing tool, as a model would."),
    "console": ("console", "console", "Serve the web console."),
    "mcp": ("mcp", "mcp", "Serve one person's tools over MCP, on standard input and output."),
    "load": ("load", "load", "Load documents, events, orders, transactions or customers."),
    "docs": ("docs", "docs", "List, show, relabel and delete documents."),
    "user": ("users", "user", "Add, change and list users."),
    "credential": ("credentials", "credential", "Make and revoke trusted backends' credentials."),
    "tenant": ("tenants", "tenant", "Create, list and delete tenants."),
    "login": ("login", "login", "Sign in, for commands without --as."),
    "logout": ("login", "logout", "Forget the sign-in."),
    "token": ("login", "token", "Print a token, for grpcurl or an agent."),
    "verify": ("verify", "verify", "Check the promise against the local stack or a deployment."),
    "compare": ("compare", "compare", "Show what a naive, post-filtered search leaks, beside ours."),
    "eval": ("evaluate", "evaluate", "Measure search quality on a BEIR folder."),
    "audit": ("audit", "audit", "Show or export the audit trail."),
    "erase": ("erase", "erase", "Erase a person's data, old events or all of a tenant's data."),
    "backup": ("backup", "backup", "Write all stored data to one file."),
    "restore": ("backup", "restore", "Replace all stored data with a backup's."),
    "doctor": ("doctor", "doctor", "Check a stack, and say how to mend what is wrong."),
    "secrets": ("secrets", "secrets", "Make and rotate a deployed stack's secrets."),
    "bench": ("bench", "bench", "Measure speed against Qdrant, pgvector and the usual stack."),
    "serve": ("serve", "serve", "Run one service in the foreground."),
    "migrate": ("serve", "migrate", "Create or upgrade the database's schemas and roles."),
}

_REMEDIES: dict[Reason, str] = {
    "UNAVAILABLE": "see `neverwho status`; `neverwho up` starts what is stopped",
    "DEADLINE_EXCEEDED": "see `neverwho status`, then try again",
    "UNAUTHENTICATED": "the password, sign-in or credential is wrong or has ended; sign in again",
    "USER_DISABLED": "`neverwho user set ID --enable` enables them",
    "INTERNAL": "the service's log has the cause",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name, _ = COMMANDS[cmd_name]
        command: click.Command = getattr(import_module(f"neverwho.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, _, line) in COMMANDS.items()])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="neverwho")
@json_option
def neverwho() -> None:
    """Answers from private data. A model may narrow what is returned, and never chooses who is asking."""


def _fail(line: str, status: int = 1) -> NoReturn:
    say(f"neverwho: {' '.join(line.split())}")
    sys.exit(status)


def main() -> None:
    # gRPC's own log lines would come before ours, and say less.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Spares the end of the process a walk over every object.
    atexit.register(gc.freeze)
    try:
        sys.exit(neverwho.main(prog_name="neverwho", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        _fail(
            f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'neverwho'} --help`.", 2
        )
    except click.ClickException as error:
        _fail(error.format_message())
    except click.Abort:
        _fail("interrupted", 130)
    except Refusal as refusal:
        remedy = _REMEDIES.get(refusal.reason)
        _fail(f"{refusal.message}: {remedy}" if remedy else refusal.message)
    except (SetupError, ReadError) as error:
        _fail(str(error))
    except UnicodeError:
        _fail("an argument or a file's name is not UTF-8: retype or rename it")
    except ModuleNotFoundError as error:
        _fail(
            f"{error.name} is missing: install with the extra `all`, as pip install 'neverwho[all] @ git+URL'"
        )
    except OSError as error:
        _fail(
            f"{error.filename}: {error.strerror}: check the path and its permissions"
            if error.filename
            else str(error)
        )
