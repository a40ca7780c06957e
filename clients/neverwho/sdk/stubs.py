"""What the sync and async sessions share: stubs made on first use, and tools by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from neverwho.common import api
from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS
from neverwho.common.narrowing import tool_named
from neverwho.common.principal import DEFAULT_TENANT, Audience
from neverwho.sdk.wallet import Wallet
from neverwho.v1.auth_pb2 import DeleteTenantRequest, Principal

S = TypeVar("S")

READ_SECONDS = 30.0
ASK_SECONDS = LIMITS.question_seconds + 5.0


def deletion_of(tenant: str) -> DeleteTenantRequest:
    """Made before the tenant's data is erased, as auth's own refusal would come too late."""
    if tenant in ("", DEFAULT_TENANT):
        raise Refusal("INVALID_REQUEST", "the default tenant cannot be deleted: erase its data instead")
    return DeleteTenantRequest(name=tenant)


class BaseSession:
    def __init__(
        self, token: str, principal: Principal | None, scopes: Sequence[str], renewable: bool
    ) -> None:
        # Who signed in. None when the session was resumed from a bare token.
        self.principal = principal
        self._scopes = scopes
        self._wallet = Wallet(token, renewable=renewable)

    def _bound(self, audience: Audience, timeout: float | None) -> Any:
        raise NotImplementedError

    def _call(self, tool_name: str, arguments: Mapping[str, object]) -> Any:
        tool = tool_named(tool_name)
        request = tool.request(arguments)
        return self._bound(tool.audience, READ_SECONDS).unary_unary(
            api.path_of(tool.method),
            request_serializer=type(request).SerializeToString,
            response_deserializer=api.class_of(tool.method.output_type).FromString,
        )(request)


class Stub(Generic[S]):
    """A generated stub as an attribute of a session. Admin stubs have no `timeout`: loads take long."""

    def __init__(self, make: Callable[[Any], Any], audience: Audience, timeout: float | None = None) -> None:
        self._make = make
        self._audience: Audience = audience
        self._timeout = timeout

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, session: BaseSession, owner: type | None = None) -> S:
        if session is None:
            return self
        stub: S = self._make(session._bound(self._audience, self._timeout))
        setattr(session, self._name, stub)
        return stub
