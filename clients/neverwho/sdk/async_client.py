"""The asyncio client. Its methods mean what the blocking client's do."""

from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Self, TypeVar

import grpc

from neverwho.common.channels import open_async_channel
from neverwho.common.principal import Audience
from neverwho.sdk.answers import Answer, ask_request
from neverwho.sdk.bound import AsyncBoundChannel
from neverwho.sdk.endpoints import Endpoints
from neverwho.sdk.loading import async_batches
from neverwho.sdk.stubs import ASK_SECONDS, READ_SECONDS, BaseSession, Stub, deletion_of
from neverwho.v1 import auth_pb2, orders_admin_pb2, retrieval_admin_pb2, retrieval_pb2
from neverwho.v1.audit_pb2_grpc import AuditServiceStub
from neverwho.v1.auth_pb2_grpc import AuthServiceStub, DirectoryServiceStub, OperatorServiceStub
from neverwho.v1.gateway_pb2_grpc import GatewayServiceStub
from neverwho.v1.orders_admin_pb2_grpc import OrdersAdminServiceStub
from neverwho.v1.orders_pb2_grpc import OrdersServiceStub
from neverwho.v1.retrieval_admin_pb2_grpc import RetrievalAdminServiceStub
from neverwho.v1.retrieval_pb2_grpc import RetrievalServiceStub

if TYPE_CHECKING:
    from neverwho.v1 import (
        audit_pb2_grpc,
        auth_pb2_grpc,
        gateway_pb2_grpc,
        orders_admin_pb2_grpc,
        orders_pb2_grpc,
        retrieval_admin_pb2_grpc,
        retrieval_pb2_grpc,
    )

R = TypeVar("R")
Rows = Iterable[R] | AsyncIterable[R]


class AsyncClient:
    def __init__(self, endpoints: Endpoints | None = None) -> None:
        self.endpoints = endpoints or Endpoints.find()
        self._channels: dict[Audience, grpc.aio.Channel] = {}

    def channel(self, audience: Audience) -> grpc.aio.Channel:
        if audience not in self._channels:
            self._channels[audience] = open_async_channel(
                self.endpoints.address(audience), *self.endpoints.tls_files
            )
        return self._channels[audience]

    def _bound(self, bearer: str) -> Any:
        async def fixed() -> str:
            return bearer

        return AsyncBoundChannel(self.channel("auth"), "auth", READ_SECONDS, fixed)

    def auth(self, bearer: str = "") -> "auth_pb2_grpc.AuthServiceAsyncStub":
        channel: grpc.aio.Channel = self._bound(bearer)
        return AuthServiceStub(channel)

    def operator(self, credential: str) -> "auth_pb2_grpc.OperatorServiceAsyncStub":
        channel: grpc.aio.Channel = self._bound(credential)
        return OperatorServiceStub(channel)

    async def act_for(self, subject: str, credential: str) -> "AsyncSession":
        return await self._session(
            lambda: self.auth(credential).Issue(auth_pb2.IssueRequest(subject=subject))
        )

    async def admin(self, operator_credential: str, tenant: str = "") -> "AsyncSession":
        request = auth_pb2.IssueAdminRequest(tenant=tenant)
        return await self._session(lambda: self.operator(operator_credential).IssueAdmin(request))

    async def login(self, user: str, password: str, tenant: str = "") -> "AsyncSession":
        reply = await self.auth().Login(auth_pb2.LoginRequest(tenant=tenant, user=user, password=password))
        return AsyncSession(self, reply.token.token, reply.principal)

    async def login_with_oidc(self, id_token: str) -> "AsyncSession":
        reply = await self.auth().LoginWithOidc(auth_pb2.LoginWithOidcRequest(id_token=id_token))
        return AsyncSession(self, reply.token.token, reply.principal)

    def resume(self, token: str, scopes: Sequence[str] = ()) -> "AsyncSession":
        return AsyncSession(self, token, scopes=scopes)

    async def delete_tenant(self, operator_credential: str, tenant: str) -> None:
        request = deletion_of(tenant)
        await (await self.admin(operator_credential, tenant)).erase_data()
        await self.operator(operator_credential).DeleteTenant(request)

    async def _session(self, sign_in: Callable[[], Awaitable[Any]]) -> "AsyncSession":
        reply = await sign_in()
        return AsyncSession(self, reply.token.token, reply.principal, renew=sign_in)

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncSession(BaseSession):
    """Its loads also take rows from an async iterable."""

    orders: "Stub[orders_pb2_grpc.OrdersServiceAsyncStub]" = Stub(OrdersServiceStub, "orders", READ_SECONDS)
    retrieval: "Stub[retrieval_pb2_grpc.RetrievalServiceAsyncStub]" = Stub(
        RetrievalServiceStub, "retrieval", READ_SECONDS
    )
    gateway: "Stub[gateway_pb2_grpc.GatewayServiceAsyncStub]" = Stub(
        GatewayServiceStub, "llm_gateway", ASK_SECONDS
    )
    directory: "Stub[auth_pb2_grpc.DirectoryServiceAsyncStub]" = Stub(DirectoryServiceStub, "auth")
    orders_admin: "Stub[orders_admin_pb2_grpc.OrdersAdminServiceAsyncStub]" = Stub(
        OrdersAdminServiceStub, "orders"
    )
    retrieval_admin: "Stub[retrieval_admin_pb2_grpc.RetrievalAdminServiceAsyncStub]" = Stub(
        RetrievalAdminServiceStub, "retrieval"
    )

    def __init__(
        self,
        client: AsyncClient,
        token: str,
        principal: auth_pb2.Principal | None = None,
        *,
        scopes: Sequence[str] = (),
        renew: Callable[[], Awaitable[Any]] | None = None,
    ) -> None:
        super().__init__(token, principal, scopes, renewable=renew is not None)
        self.client = client
        self._renew = renew

    async def token(self, audience: Audience = "auth") -> str:
        if token := self._wallet.fresh(audience):
            return token
        if audience == "auth" and self._renew:
            return self._wallet.keep((await self._renew()).token)
        request = auth_pb2.ExchangeRequest(audiences=[audience], scopes=self._scopes)
        return self._wallet.keep((await self.client.auth(await self.token()).Exchange(request)).tokens[0])

    def _bound(self, audience: Audience, timeout: float | None) -> Any:
        return AsyncBoundChannel(
            self.client.channel(audience), audience, timeout, lambda: self.token(audience)
        )

    def audit(self, service: Audience) -> "audit_pb2_grpc.AuditServiceAsyncStub":
        channel: grpc.aio.Channel = self._bound(service, None)
        return AuditServiceStub(channel)

    async def ask(
        self, question: str, history: Sequence[Answer] = (), today: date | str | None = None
    ) -> Answer:
        replies = self.gateway.Ask(ask_request(question, history, today))
        return Answer.of(question, [reply async for reply in replies])

    async def search(self, query: str, k: int = 10) -> Sequence[retrieval_pb2.Passage]:
        return (await self.retrieval.Search(retrieval_pb2.SearchRequest(query=query, k=k))).hits

    async def call(self, tool: str, arguments: Mapping[str, object] | None = None) -> Any:
        return await self._call(tool, arguments or {})

    async def load_orders(
        self, rows: Rows[orders_admin_pb2.OwnedOrder]
    ) -> orders_admin_pb2.LoadOrdersResponse:
        return await self.orders_admin.LoadOrders(async_batches(orders_admin_pb2.LoadOrdersRequest, rows))

    async def load_transactions(
        self, rows: Rows[orders_admin_pb2.OwnedTransaction]
    ) -> orders_admin_pb2.LoadTransactionsResponse:
        return await self.orders_admin.LoadTransactions(
            async_batches(orders_admin_pb2.LoadTransactionsRequest, rows)
        )

    async def load_customers(
        self, rows: Rows[orders_admin_pb2.OwnedProfile]
    ) -> orders_admin_pb2.LoadCustomersResponse:
        return await self.orders_admin.LoadCustomers(
            async_batches(orders_admin_pb2.LoadCustomersRequest, rows)
        )

    async def load_events(
        self, rows: Rows[retrieval_pb2.Event], access: retrieval_admin_pb2.Access
    ) -> retrieval_admin_pb2.LoadEventsResponse:
        return await self.retrieval_admin.LoadEvents(
            async_batches(retrieval_admin_pb2.LoadEventsRequest, rows, access=access)
        )

    async def put_document(
        self,
        document: retrieval_admin_pb2.Document,
        access: retrieval_admin_pb2.Access,
        *,
        replace: bool = False,
    ) -> retrieval_admin_pb2.PutDocumentResponse:
        request = retrieval_admin_pb2.PutDocumentRequest(document=document, access=access, replace=replace)
        return await self.retrieval_admin.PutDocument(request)

    async def erase_data(self) -> int:
        labelled = await self.retrieval_admin.EraseRetrieval(
            retrieval_admin_pb2.EraseRetrievalRequest(whole_tenant=True)
        )
        owned = await self.orders_admin.EraseOrders(orders_admin_pb2.EraseOrdersRequest(whole_tenant=True))
        return labelled.erased + owned.erased
