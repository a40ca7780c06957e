"""Signing in by password, signing out, and who is signed in."""

from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.narrowing import to_json
from neverwho.console import cookies, web
from neverwho.v1.auth_pb2 import LoginRequest


async def site(request: Request) -> Response:
    """What a page must know before anybody signs in."""
    settings = web.settings_of(request)
    reason, _, message = unquote(cookies.read(request, "failure")).partition(" ")
    response = JSONResponse(
        {
            "failure": {"reason": reason, "message": message} if reason else None,
            "signed_in": bool(cookies.token_of(request)),
            "tenant": settings.tenant,
            "oidc": settings.has_oidc,
            "upload_mebibytes": settings.console_upload_mebibytes,
            "extension": request.app.state.extension,
        }
    )
    if reason:
        cookies.write(request, response, "failure", "")
    return response


async def me(request: Request) -> Response:
    return JSONResponse(to_json(await web.principal_of(request)))


def signed_in(request: Request, token: str) -> Response:
    response = JSONResponse({})
    cookies.keep_token(request, response, token)
    return response


async def with_password(request: Request) -> Response:
    login = await web.message_of(request, LoginRequest)
    session = await web.client_of(request).login(login.user, login.password, login.tenant)
    return signed_in(request, await session.token())


async def sign_out(request: Request) -> Response:
    return signed_in(request, "")
