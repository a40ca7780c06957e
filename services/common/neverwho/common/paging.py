"""Page tokens: an offset, and a MAC that ties it to one principal and one request."""

import base64
import hmac
import json
from copy import copy
from dataclasses import dataclass
from typing import Any

from neverwho.common.errors import Refusal
from neverwho.common.keys import KeyRing
from neverwho.common.limits import LIMITS
from neverwho.common.principal import Principal


@dataclass(frozen=True)
class Page:
    offset: int
    size: int
    _ring: KeyRing
    _principal: Principal
    _request: Any

    @classmethod
    def of(cls, request: Any, principal: Principal, ring: KeyRing) -> "Page":
        """The page that `request.page_token` asks for. Without a `page_size` field it is a full one."""
        size = getattr(request, "page_size", LIMITS.max_page_rows) or LIMITS.default_page_rows
        first = cls(0, size, ring, principal, request)
        if not request.page_token:
            return first
        try:
            offset = int.from_bytes(base64.urlsafe_b64decode(request.page_token)[:4])
        except ValueError:
            offset = 0
        given = request.page_token.encode()
        if not any(hmac.compare_digest(given, first._token(key, offset)) for key in ring.keys):
            raise Refusal(
                "INVALID_PAGE_TOKEN", "page_token is not from this caller's last page of this request"
            )
        return cls(offset, size, ring, principal, request)

    def next_token(self, matched: int) -> str:
        following = self.offset + self.size
        return self._token(self._ring.keys[0], following).decode() if following < matched else ""

    def _token(self, key: bytes, offset: int) -> bytes:
        conditions, who = copy(self._request), self._principal
        for name in ("page_token", "page_size"):
            if hasattr(conditions, name):
                conditions.ClearField(name)
        bound = json.dumps([who.tenant, who.kind, who.subject, conditions.DESCRIPTOR.name, offset]).encode()
        page_key = hmac.digest(key, b"neverwho page tokens", "sha256")
        mac = hmac.digest(page_key, bound + conditions.SerializeToString(deterministic=True), "sha256")
        return base64.urlsafe_b64encode(offset.to_bytes(4) + mac[:17])
