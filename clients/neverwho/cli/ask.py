"""ask and chat."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from io import TextIOWrapper

import click

from neverwho.cli import connect
from neverwho.cli.output import option, print_json, printable, say
from neverwho.common.errors import Refusal
from neverwho.common.narrowing import TOOLS, to_json
from neverwho.sdk import Answer, Session
from neverwho.sdk.answers import ask_request
from neverwho.v1.gateway_pb2 import Step

_today = click.option(
    "--today", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help='The day that "today" means.'
)


def _arguments(step: Step) -> dict[str, object]:
    """A Struct holds every number as a float, and a tool's numbers are whole."""
    return {name: int(v) if isinstance(v, float) else v for name, v in to_json(step.arguments).items()}


def answer_json(answer: Answer) -> dict[str, object]:
    return {
        "answer": answer.text,
        **to_json(answer.summary),
        "steps": [to_json(step) | {"arguments": _arguments(step)} for step in answer.steps],
        "citations": [to_json(citation) for citation in answer.citations],
    }


def _answer(session: Session, question: str, history: Sequence[Answer], today: datetime | None) -> Answer:
    request = ask_request(question, history, today.date() if today else None)
    if option("json"):
        answer = Answer.of(question, session.gateway.Ask(request))
        print_json(answer_json(answer))
        return answer
    replies = []
    for reply in session.gateway.Ask(request):
        replies.append(reply)
        for step in reply.steps:
            say(f"· {step.tool}({'; '.join(step.conditions)})")
        click.echo(printable(reply.text), nl=False)
    click.echo()
    answer = Answer.of(question, replies)
    is_by_label = any(TOOLS[step.tool].audience == "retrieval" for step in answer.steps)
    if is_by_label and not answer.matched_count and (hint := connect.customer_hint(session)):
        say(hint.strip())
    return answer


@click.command()
@click.argument("question")
@_today
@connect.person_options
def ask(question: str, today: datetime | None) -> None:
    """Ask a question, in Korean or English. The answer comes from the asker's own data alone."""
    _answer(connect.person(), question, (), today)


def _questions() -> Iterator[str]:
    if sys.stdin.isatty():
        # With it, the arrow keys work, and a backspace takes a whole Hangul syllable.
        with suppress(ImportError):
            import_module("readline")
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with suppress(EOFError):
        while True:
            line = input("> " if sys.stdin.isatty() else "").strip()
            if "\ufffd" in line:
                say(f"that line is not {sys.stdin.encoding.upper()}, and was not asked")
            elif line:
                yield line


@click.command()
@_today
@connect.person_options
def chat(today: datetime | None) -> None:
    """Ask questions, one to a line. Each may follow up on those before it. Ctrl-D ends it."""
    session = connect.person()
    history: list[Answer] = []
    for question in _questions():
        try:
            history.append(_answer(session, question, history, today))
            click.echo()
        except Refusal as refusal:
            if refusal.reason != "INVALID_REQUEST":
                raise
            say(refusal.message)
