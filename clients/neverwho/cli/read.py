"""search and call."""

import json
import textwrap
from decimal import Decimal

import click

from neverwho.cli import connect
from neverwho.cli.output import print_json, show
from neverwho.common.narrowing import TOOLS, each_once, to_json
from neverwho.v1.retrieval_pb2 import Passage, SearchRequest


def _hit(rank: int, hit: Passage) -> str:
    place = " ".join(
        filter(None, (hit.document, hit.clause, hit.title, f"(p. {hit.page})" if hit.page else ""))
    )
    return f"{rank}. {place}  [{hit.score:.2f}]\n   {textwrap.shorten(hit.text, 240, placeholder=' …')}"


@click.command()
@click.argument("query")
@click.option("-k", type=click.IntRange(1, 20), default=10, show_default=True, help="Passages to return.")
@click.option("--document", default="", metavar="NAME", help="Search this document alone.")
@connect.person_options
def search(query: str, k: int, document: str) -> None:
    """Search the documents that one person may read."""
    session = connect.person()
    reply = session.retrieval.Search(SearchRequest(query=query, k=k, document=document))
    hits = "\n\n".join(_hit(rank, hit) for rank, hit in enumerate(reply.hits, 1))
    show(to_json(reply), hits or f"Nothing found.{connect.customer_hint(session)}")


@click.command(epilog=f"Tools: {', '.join(TOOLS)}.")
@click.argument("tool", type=click.Choice(list(TOOLS)), metavar="TOOL")
@click.argument("arguments", default="{}", metavar="[JSON]")
@click.option("--schema", is_flag=True, help="Print the tool's JSON schema, and call nothing.")
@connect.person_options
def call(tool: str, arguments: str, schema: bool) -> None:
    """Call one narrowing tool, as a model would, and print its reply as JSON."""
    if schema:
        print_json(TOOLS[tool].schema)
        return
    try:
        given = json.loads(arguments, parse_float=Decimal, object_pairs_hook=each_once)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise click.UsageError('Give one JSON object with each name once, as \'{"order_id": "1001"}\'.')
    reply = connect.person().call(tool, given)
    # A message that is not set is a zero value too.
    unset = {field.name: None for field in reply.DESCRIPTOR.fields}
    print_json(unset | to_json(reply))
