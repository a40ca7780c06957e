"""The blocking client. It is safe to share between threads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from neverwho.common.channels import open_channel
from neverwho.common.principal import Audience
from neverwho.sdk.answers import Answer, ask_request
from neverwho.sdk.bound import BoundChannel
from neverwho.sdk.endpoints import Endpoints
from neverwho.sdk.loading import encoded_batches
from neverwho.sdk.stubs import ASK_SECONDS, READ_SECONDS, BaseSession, Stub, deletion_of
from neverwho.v1 import auth_pb2, orders_admin_pb2, retrieval_admin_pb2, retrieval_pb2
from neverwho.v1.audit_pb2_grpc import AuditServiceStub
from neverwho.v1.auth_pb2_grpc import AuthServiceStub, DirectoryServiceStub, OperatorServiceStub
from neverwho.v1.gateway_pb2_grpc import GatewayServiceStub
from neverwho.v1.orders_admin_pb2_grpc import OrdersAdminServiceStub
from neverwho.v1.orders_pb2_grpc import OrdersServiceStub
from neverwho.v1.retrieval_admin_pb2_grpc import RetrievalAdminServiceStub
from neverwho.v1.retrieval_pb2_grpc import RetrievalServiceStub


class Client:
    """Connections to the four services. Keep one for the life of the program."""

    def __init__(self, endpoints: Endpoints | None = None) -> None:
        self.endpoints = endpoints or Endpoints.find()
        self._channels: dict[Audience, grpc.Channel] = {}

    def channel(self, audience: Audience) -> grpc.Channel:
        if audience not in self._channels:
            opened = open_channel(self.endpoints.address(audience), *self.endpoints.tls_files)
            self._channels.setdefault(audience, opened)
        return self._channels[audience]

    def _bound(self, bearer: str) -> Any:
        return BoundChannel(self.channel("auth"), "auth", READ_SECONDS, lambda: bearer)

    def auth(self, bearer: str = "") -> AuthServiceStub:
        channel: grpc.Channel = self._bound(bearer)
        return AuthServiceStub(channel)

    def operator(self, credential: str) -> OperatorServiceStub:
        channel: grpc.Channel = self._bound(credential)
        return OperatorServiceStub(channel)

    def act_for(self, subject: str, credential: str) -> "Session":
        """For a person whom this backend has signed in."""
        return self._session(lambda: self.auth(credential).Issue(auth_pb2.IssueRequest(subject=subject)))

    def admin(self, operator_credential: str, tenant: str = "") -> "Session":
        """Administers a tenant, and cannot read from it."""
        request = auth_pb2.IssueAdminRequest(tenant=tenant)
        return self._session(lambda: self.operator(operator_credential).IssueAdmin(request))

    def login(self, user: str, password: str, tenant: str = "") -> "Session":
        """Lasts 8 hours; the password is not kept."""
        reply = self.auth().Login(auth_pb2.LoginRequest(tenant=tenant, user=user, password=password))
        return Session(self, reply.token.token, reply.principal)

    def login_with_oidc(self, id_token: str) -> "Session":
        """With an ID token that the OpenID Connect provider addressed to the sign-in client."""
        reply = self.auth().LoginWithOidc(auth_pb2.LoginWithOidcRequest(id_token=id_token))
        return Session(self, reply.token.token, reply.principal)

    def resume(self, token: str, scopes: Sequence[str] = ()) -> "Session":
        """From a token addressed to auth. With `scopes`, the tokens that it buys have no others."""
        return Session(self, token, scopes=scopes)

    def delete_tenant(self, operator_credential: str, tenant: str) -> None:
        """Erases its documents, events and orders, then its users and credentials."""
        request = deletion_of(tenant)
        self.admin(operator_credential, tenant).erase_data()
        self.operator(operator_credential).DeleteTenant(request)

    def _session(self, sign_in: Callable[[], Any]) -> "Session":
        reply = sign_in()
        return Session(self, reply.token.token, reply.principal, renew=lambda: sign_in().token)

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Session(BaseSession):
    """One principal. It renews its tokens by itself, and every failed call raises Refusal."""

    orders = Stub[OrdersServiceStub](OrdersServiceStub, "orders", READ_SECONDS)
    retrieval = Stub[RetrievalServiceStub](RetrievalServiceStub, "retrieval", READ_SECONDS)
    gateway = Stub[GatewayServiceStub](GatewayServiceStub, "llm_gateway", ASK_SECONDS)
    directory = Stub[DirectoryServiceStub](DirectoryServiceStub, "auth")
    orders_admin = Stub[OrdersAdminServiceStub](OrdersAdminServiceStub, "orders")
    retrieval_admin = Stub[RetrievalAdminServiceStub](RetrievalAdminServiceStub, "retrieval")

    def __init__(
        self,
        client: Client,
        token: str,
        principal: auth_pb2.Principal | None = None,
        *,
        scopes: Sequence[str] = (),
        renew: Callable[[], auth_pb2.Token] | None = None,
    ) -> None:
        super().__init__(token, principal, scopes, renewable=renew is not None)
        self.client = client
        self._renew = renew

    @classmethod
    def holding(cls, client: Client, token: auth_pb2.Token) -> Self:
        """With one service's token and no sign-in, so it ends when that token is due for renewal."""
        session = cls(client, "")
        session._wallet.keep(token)
        return session

    def token(self, audience: Audience = "auth") -> str:
        if token := self._wallet.fresh(audience):
            return token
        if audience == "auth" and self._renew:
            return self._wallet.keep(self._renew())
        request = auth_pb2.ExchangeRequest(audiences=[audience], scopes=self._scopes)
        return self._wallet.keep(self.client.auth(self.token()).Exchange(request).tokens[0])

    def _bound(self, audience: Audience, timeout: float | None) -> Any:
        return BoundChannel(self.client.channel(audience), audience, timeout, lambda: self.token(audience))

    def audit(self, service: Audience) -> AuditServiceStub:
        channel: grpc.Channel = self._bound(service, None)
        return AuditServiceStub(channel)

    def ask(self, question: str, history: Sequence[Answer] = (), today: date | str | None = None) -> Answer:
        return Answer.of(question, self.gateway.Ask(ask_request(question, history, today)))

    def search(self, query: str, k: int = 10) -> Sequence[retrieval_pb2.Passage]:
        return self.retrieval.Search(retrieval_pb2.SearchRequest(query=query, k=k)).hits

    def call(self, tool: str, arguments: Mapping[str, object] | None = None) -> Any:
        """One narrowing tool by name, as a model would call it. Returns the reply message."""
        reply: Message = self._call(tool, arguments or {})
        return reply

    def load_orders(self, rows: Iterable[orders_admin_pb2.OwnedOrder]) -> orders_admin_pb2.LoadOrdersResponse:
        return self.orders_admin.LoadOrders(encoded_batches(orders_admin_pb2.LoadOrdersRequest, rows))

    def load_transactions(
        self, rows: Iterable[orders_admin_pb2.OwnedTransaction]
    ) -> orders_admin_pb2.LoadTransactionsResponse:
        return self.orders_admin.LoadTransactions(
            encoded_batches(orders_admin_pb2.LoadTransactionsRequest, rows)
        )

    def load_customers(
        self, rows: Iterable[orders_admin_pb2.OwnedProfile]
    ) -> orders_admin_pb2.LoadCustomersResponse:
        return self.orders_admin.LoadCustomers(encoded_batches(orders_admin_pb2.LoadCustomersRequest, rows))

    def load_events(
        self, rows: Iterable[retrieval_pb2.Event], access: retrieval_admin_pb2.Access
    ) -> retrieval_admin_pb2.LoadEventsResponse:
        return self.retrieval_admin.LoadEvents(
            encoded_batches(retrieval_admin_pb2.LoadEventsRequest, rows, access=access)
        )

    def put_document(
        self,
        document: retrieval_admin_pb2.Document,
        access: retrieval_admin_pb2.Access,
        *,
        replace: bool = False,
    ) -> retrieval_admin_pb2.PutDocumentResponse:
        request = retrieval_admin_pb2.PutDocumentRequest(document=document, access=access, replace=replace)
        return self.retrieval_admin.PutDocument(request)

    def erase_data(self) -> int:
        """Erases the tenant's documents, events, profiles, orders and transactions, and counts them."""
        labelled = self.retrieval_admin.EraseRetrieval(
            retrieval_admin_pb2.EraseRetrievalRequest(whole_tenant=True)
        )
        owned = self.orders_admin.EraseOrders(orders_admin_pb2.EraseOrdersRequest(whole_tenant=True))
        return labelled.erased + owned.erased
