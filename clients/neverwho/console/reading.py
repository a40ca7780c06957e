"""Asking, and the narrowing tools that fill a person's own pages."""

import json
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from neverwho.common.errors import Refusal
from neverwho.common.narrowing import to_json
from neverwho.console import web
from neverwho.sdk import AsyncSession
from neverwho.v1.gateway_pb2 import AskRequest


async def streamed_answer(session: AsyncSession, question: AskRequest) -> Response:
    """One line of JSON for each of the gateway's messages, as it arrives."""
    parts = aiter(session.gateway.Ask(question))
    # Until the first message, a refusal can still be the response's status.
    first = await anext(parts)

    async def lines() -> AsyncIterator[str]:
        yield json.dumps(to_json(first)) + "\n"
        try:
            async for part in parts:
                yield json.dumps(to_json(part)) + "\n"
        except Refusal as refusal:
            yield json.dumps(web.described(refusal)) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


async def ask(request: Request) -> Response:
    return await streamed_answer(web.session_of(request), await web.message_of(request, AskRequest))


async def tool(request: Request) -> Response:
    session = web.session_of(request)
    reply = await session.call(request.path_params["name"], web.parse_object(await request.body()))
    return JSONResponse(to_json(reply))
