"""The sign-in lives in the browser, so replicas share nothing.

A token lists its holder's groups and a cookie holds 4 KB, so it is compressed and cut into pieces.
"""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from itertools import count, takewhile
from typing import Literal

from starlette.requests import Request
from starlette.responses import Response

from neverwho.common.errors import Refusal
from neverwho.common.limits import LIMITS

_PIECE_BYTES = 3900
_MOST_PIECES = 24
# Room for all the pieces, and for other headers.
HEADER_BYTES = 2 * _MOST_PIECES * _PIECE_BYTES
_TOKEN = re.compile(rb"[\w.-]+")


def _is_secure(request: Request) -> bool:
    return bool(request.state.origin.startswith("https:"))


def _name(request: Request, what: str) -> str:
    """No other host can set a `__Host-` cookie. On loopback, two consoles get different names."""
    if _is_secure(request):
        return f"__Host-neverwho-{what}"
    return f"neverwho-{zlib.crc32(request.state.origin.encode()):x}-{what}"


def read(request: Request, what: str) -> str:
    return request.cookies.get(_name(request, what), "")


def write(
    request: Request,
    response: Response,
    what: str,
    value: str,
    *,
    seconds: int | None = None,
    same_site: Literal["strict", "lax"] = "strict",
) -> None:
    """An empty value removes the cookie. Without `seconds` it ends when the browser closes."""
    response.set_cookie(
        _name(request, what),
        value,
        max_age=seconds if value else 0,
        secure=_is_secure(request),
        httponly=True,
        samesite=same_site,
    )


def token_of(request: Request) -> str:
    """Empty when there is none, or what is there is no token."""
    packed = "".join(takewhile(bool, (read(request, str(number)) for number in count())))
    try:
        token = zlib.decompressobj().decompress(urlsafe_b64decode(packed + "=="), LIMITS.metadata_bytes // 2)
    except (ValueError, zlib.error):
        return ""
    return token.decode() if _TOKEN.fullmatch(token) else ""


def keep_token(request: Request, response: Response, token: str) -> None:
    """Replaces the sign-in. An empty token ends it."""
    packed = urlsafe_b64encode(zlib.compress(token.encode(), 9)).decode().rstrip("=") if token else ""
    if len(packed) > _MOST_PIECES * _PIECE_BYTES:
        raise Refusal("NOT_ALLOWED", "your groups do not fit in a browser's cookies: ask to be in fewer")
    # An empty piece ends the token, whatever an earlier and longer one left behind.
    pieces = [packed[start : start + _PIECE_BYTES] for start in range(0, len(packed), _PIECE_BYTES)] + [""]
    for number in range(_MOST_PIECES):
        if number < len(pieces) or read(request, str(number)):
            write(request, response, str(number), pieces[number] if number < len(pieces) else "")
