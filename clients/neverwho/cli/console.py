"""console."""

import click

from neverwho.console.app import make_app, serve
from neverwho.console.settings import ConsoleSettings
from neverwho.sdk import Endpoints
from neverwho.sdk.endpoints import VARIABLES


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="Listen on this port of loopback; 0 is any free one. Default: NEVERWHO_CONSOLE_LISTEN, or 8640.",
)
@click.option("--tenant", metavar="NAME", help="The tenant that the sign-in form starts with.")
@click.option(
    "--demo", is_flag=True, help="Load the sample afresh, and be any of its people without a password."
)
def console(port: int | None, tenant: str | None, demo: bool) -> None:
    """Serve the web console. It holds no credential: people sign in with their own."""
    if demo:
        if tenant:
            raise click.UsageError("--demo serves the sample tenant alone: leave out --tenant.")
        # Not imported otherwise: the console's image has no local stack.
        from neverwho.cli.demo import running_sample
        from neverwho.demo.process import serve_demo

        with running_sample() as sample:
            serve_demo(sample, port or 0)
        return
    given = {"console_listen": None if port is None else f"127.0.0.1:{port}", "tenant": tenant}
    settings = ConsoleSettings.load(**{name: value for name, value in given.items() if value})
    endpoints = Endpoints.find()
    # A missing address is refused now, and not at somebody's first click.
    for service in VARIABLES:
        endpoints.address(service)
    hint = "To make an admin who can sign in: neverwho user add ID --admin --password"
    serve(make_app(settings, endpoints), settings, hint)
