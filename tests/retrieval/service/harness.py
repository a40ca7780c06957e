"""Replicas of the retrieval service in this process, reached over sockets, on a real database."""

import secrets
import time
import zlib
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import asyncpg
import grpc
import numpy as np

from neverwho.auth.signing import sign
from neverwho.common import api, schema
from neverwho.common.channels import call_metadata, open_async_channel
from neverwho.common.database import Database, Scope
from neverwho.common.keys import KeyRing
from neverwho.common.principal import ADMIN, NARROW, Principal
from neverwho.common.server import start
from neverwho.common.status import refusal_of
from neverwho.retrieval.embedder import Embedder
from neverwho.retrieval.service import RetrievalSettings, open_service, prepare_connection
from neverwho.v1.retrieval_admin_pb2 import LoadEventsRequest

RING = KeyRing((secrets.token_bytes(32),))
SECRET = secrets.token_hex(32)

TABLES = ("labels", "audiences", "stamps", "restamps", "changes", "documents", "passages", "events")

EVERYONE = {"everyone": True}
HR = {"groups": ["hr"]}
DEV = {"groups": ["dev"]}

_METHODS = {method.name: method for audience, method in api.methods() if audience == "retrieval"}


class WordEmbedder(Embedder):
    """Sums one random direction for each word, and lists the passages that it was given."""

    max_tokens = 512

    def __init__(self, dimensions=48):
        self.dimensions = dimensions
        self.identity = f"words-{dimensions}"
        self.centre = np.zeros(dimensions, np.float32)
        self.embedded = []

    def embed_query(self, text):
        seeds = [zlib.crc32(word.encode()) for word in text.lower().split() or [""]]
        total = sum(np.random.default_rng(seed).standard_normal(self.dimensions) for seed in seeds)
        return (total / np.linalg.norm(total)).astype(np.float32)

    def embed_passage(self, text):
        self.embedded.append(text)
        return self.embed_query(text)


@dataclass(frozen=True)
class Store:
    owner_url: str

    @property
    def url(self):
        return "postgresql://" + self.owner_url.rpartition("@")[2]

    async def reset(self):
        async with self.owner() as owner, owner.transaction():
            await owner.execute("DROP SCHEMA IF EXISTS retrieval CASCADE")
            await schema.migrate(owner, "retrieval", SECRET)

    @asynccontextmanager
    async def owner(self):
        owner = await asyncpg.connect(self.owner_url, server_settings={"search_path": "retrieval"})
        try:
            yield owner
        finally:
            await owner.close()

    @asynccontextmanager
    async def pool(self, job):
        pool = await Database.open(self.url, SECRET, "retrieval", job, init=prepare_connection)
        try:
            yield pool
        finally:
            await pool.close()

    async def rows_of(self, tenant):
        """By table, how many rows the tenant has. Tables with none are left out."""
        counts = ", ".join(f"(SELECT count(*) FROM {table}) AS {table}" for table in TABLES)
        async with self.pool("writer") as writer:
            [row] = await writer.fetch(Scope(tenant), f"SELECT {counts}")
        return {table: count for table, count in row.items() if count}

    @asynccontextmanager
    async def replica(self, embedder=None, **settings):
        embedder = embedder or WordEmbedder()
        given = {"keys": RING.dump(), "database_url": self.url, "database_secret": SECRET}
        given |= {"listen": "127.0.0.1:0", "index_sweep_seconds": 3600} | settings
        async with open_service(RetrievalSettings(**given), embedder=embedder) as service:
            server, port = await start(service)
            try:
                async with open_async_channel(f"127.0.0.1:{port}") as channel:
                    yield Node(channel, embedder, service.handlers["RetrievalService"]._searcher._replica)
            finally:
                await server.stop(5)


@dataclass(frozen=True)
class Node:
    channel: grpc.aio.Channel
    embedder: WordEmbedder
    replica: object


@dataclass
class Caller:
    """Calls any RPC by its name, with the request's fields as keywords. A refusal is raised."""

    node: Node
    tenant: str
    subject: str = "admin"
    groups: tuple = ()
    clearance: int = 0
    kind: str = "user"
    scopes: frozenset = frozenset({ADMIN, NARROW})
    principal: Principal = field(init=False)

    def __post_init__(self):
        end = int(time.time()) + 3600
        self.principal = Principal(
            *(self.tenant, self.subject, self.kind, "retrieval", self.scopes, frozenset(self.groups)),
            clearance=self.clearance,
            time_zone="Asia/Seoul",
            expires_at=end,
            session_ends_at=end,
        )
        self._metadata = call_metadata(sign(self.principal, RING))

    def user(self, subject, *groups, clearance=0, kind="user", on=None):
        return Caller(on or self.node, self.tenant, subject, groups, clearance, kind, frozenset({NARROW}))

    def on(self, node):
        return Caller(node, self.tenant, self.subject, self.groups, self.clearance, self.kind, self.scopes)

    async def call(self, rpc, stream=None, **fields):
        method, channel = _METHODS[rpc], self.node.channel
        request, reply = api.class_of(method.input_type), api.class_of(method.output_type)
        route = (api.path_of(method), request.SerializeToString, reply.FromString)
        try:
            if method.client_streaming:
                return await channel.stream_unary(*route)(stream, metadata=self._metadata)
            if method.server_streaming:
                replies = channel.unary_stream(*route)(request(**fields), metadata=self._metadata)
                return [reply async for reply in replies]
            return await channel.unary_unary(*route)(request(**fields), metadata=self._metadata)
        except grpc.RpcError as error:
            raise refusal_of(error, "retrieval") from None

    async def put(self, name, access, *sections, title="", source="", replace=False):
        sections = [{"text": section} if isinstance(section, str) else section for section in sections]
        document = {"name": name, "title": title, "sections": sections, "source": source}
        return await self.call("PutDocument", document=document, access=access, replace=replace)

    async def search(self, query, **fields):
        return list((await self.call("Search", query=query, **fields)).hits)

    async def found(self, query, **fields):
        return sorted({hit.document for hit in await self.search(query, **fields)})

    async def load(self, *batches, end=True):
        """Each batch is a label and its events."""
        messages = [LoadEventsRequest(access=access, rows=rows) for access, rows in batches]
        reply = await self.call("LoadEvents", iter([*messages, LoadEventsRequest(end=end)]))
        return reply.added, reply.relabelled, reply.unchanged


def event(at="2026-06-20T10:00:00", **fields):
    return {"occurred_at": at, "event_type": "auth_failure", "host": "web", "message": "Failed"} | fields


def clause(code, text, title=""):
    return {"clause": code, "title": title, "text": text}
