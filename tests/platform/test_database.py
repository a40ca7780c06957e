"""A pool, behind a relay that can lose its connections without a word."""

import asyncio
from urllib.parse import urlsplit

import pytest

from neverwho.common.database import Database, Scope
from neverwho.common.errors import Refusal

NOBODY = Scope("")


class Relay:
    def __init__(self, port):
        self._port = port
        self._pipes, self._to_server, self._to_clients = [], [], []

    async def accept(self, reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        self._to_server.append(to_server)
        self._to_clients.append(writer)
        self._pipes += [
            asyncio.create_task(self._pipe(*ends)) for ends in ((reader, to_server), (from_server, writer))
        ]

    async def _pipe(self, reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    def fail_over(self):
        """The old connections hang, the server knows them no more, and new ones work."""
        for pipe in self._pipes:
            pipe.cancel()
        for writer in self._to_server:
            writer.close()

    def hang_up(self):
        self.fail_over()
        for writer in self._to_clients:
            writer.close()


@pytest.fixture
async def relayed(stack):
    relay = Relay(urlsplit(stack.owner_url).port)
    async with await asyncio.start_server(relay.accept, "127.0.0.1", 0) as server:
        url = f"postgresql://127.0.0.1:{server.sockets[0].getsockname()[1]}/neverwho"
        database = await Database.open(url, stack.secrets.database_secrets["orders"], "orders", "writer")
        yield relay, database
        await database.close()
        relay.hang_up()


async def test_a_slow_statement_is_left_to_finish(relayed):
    assert await relayed[1].fetch(NOBODY, "SELECT pg_sleep(6)")


async def test_after_a_failover_a_hanging_statement_fails_and_the_next_works(relayed):
    relay, database = relayed
    await database.fetch(NOBODY, "SELECT 1")
    relay.fail_over()
    with pytest.raises(Refusal) as refused:
        await asyncio.wait_for(database.fetch(NOBODY, "SELECT 1"), 60)
    assert refused.value.reason == "UNAVAILABLE"
    assert await database.fetch(NOBODY, "SELECT 1")


async def test_a_connection_that_dies_between_statements_is_unavailable(relayed):
    relay, database = relayed
    with pytest.raises(Refusal) as refused:
        async with database.transaction(NOBODY) as connection:
            relay.hang_up()
            await asyncio.sleep(0.2)
            await connection.execute("SELECT 1")
    assert refused.value.reason == "UNAVAILABLE"


async def test_a_handlers_own_fault_is_not_passed_off_as_the_databases(relayed):
    with pytest.raises(ZeroDivisionError):
        async with relayed[1].transaction(NOBODY):
            raise ZeroDivisionError
