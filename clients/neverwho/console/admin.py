"""Users and documents. Each call goes out under the caller's own token, and the services decide."""

import re
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import anyio
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.access import Label
from neverwho.common.errors import Refusal
from neverwho.common.narrowing import to_json
from neverwho.common.principal import ADMIN
from neverwho.console import web
from neverwho.console.paging import Page
from neverwho.readers.documents import read_document
from neverwho.readers.errors import ReadError
from neverwho.sdk import AsyncSession
from neverwho.v1 import auth_pb2
from neverwho.v1 import retrieval_admin_pb2 as documents_pb2

_CHANGES: dict[str, tuple[type[Message], Callable[[AsyncSession, Any], Awaitable[Message]]]] = {
    "PutUsers": (auth_pb2.PutUsersRequest, lambda admin, sent: admin.directory.PutUsers(sent)),
    "DeleteUser": (auth_pb2.DeleteUserRequest, lambda admin, sent: admin.directory.DeleteUser(sent)),
    "RelabelDocument": (
        documents_pb2.RelabelDocumentRequest,
        lambda admin, sent: admin.retrieval_admin.RelabelDocument(sent),
    ),
    "DeleteDocument": (
        documents_pb2.DeleteDocumentRequest,
        lambda admin, sent: admin.retrieval_admin.DeleteDocument(sent),
    ),
}
_PAGE_ROWS = 50
_SUFFIX = re.compile(r"\.[A-Za-z]{1,10}")
# PDFium is not thread-safe, and one file at a time bounds the memory too.
_ONE_READER = anyio.CapacityLimiter(1)


class _Upload(web.Form):
    name: str
    access: dict[str, Any]
    replace: bool = False


async def change(request: Request) -> Response:
    admin = web.session_of(request)
    if request.path_params["rpc"] not in _CHANGES:
        raise Refusal("NOT_FOUND", "the console makes no such change")
    kind, send = _CHANGES[request.path_params["rpc"]]
    return JSONResponse(to_json(await send(admin, await web.message_of(request, kind))))


async def all_users(admin: AsyncSession) -> list[auth_pb2.User]:
    return [
        user async for batch in admin.directory.ListUsers(auth_pb2.ListUsersRequest()) for user in batch.users
    ]


async def users(request: Request) -> Response:
    everybody = await all_users(web.session_of(request))
    page = await web.form_of(request, Page)
    shown, matched = page.of(everybody, lambda user: (user.id, *user.groups), _PAGE_ROWS)
    groups = Counter(group for user in everybody for group in user.groups)
    return JSONResponse(
        {
            "users": [to_json(user) for user in shown],
            "matched_count": matched,
            "groups": groups.most_common(50),
        }
    )


async def documents(request: Request) -> Response:
    batches = web.session_of(request).retrieval_admin.ListStoredDocuments(
        documents_pb2.ListStoredDocumentsRequest()
    )
    page = await web.form_of(request, Page)
    shown, matched = page.of(
        [document async for batch in batches for document in batch.documents],
        lambda document: (
            document.name,
            document.document_id,
            *document.access.groups,
            *document.access.users,
        ),
        _PAGE_ROWS,
    )
    return JSONResponse({"documents": [to_json(document) for document in shown], "matched_count": matched})


async def upload(request: Request) -> Response:
    """The body is the file. Its name and access are JSON in a header, and so in no proxy's log."""
    # Nothing is stored or parsed for somebody who could not load it.
    await web.principal_of(request, ADMIN)
    wanted = web.parse_form(unquote(request.headers.get("x-neverwho-upload", "")), _Upload)
    access = web.parse_message(wanted.access, documents_pb2.Access)
    Label.of(access)
    suffix = PurePosixPath(wanted.name).suffix
    with tempfile.TemporaryDirectory(prefix="neverwho-upload-") as folder:
        path = Path(folder, "file" + (suffix if _SUFFIX.fullmatch(suffix) else ""))
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        try:
            reading = await anyio.to_thread.run_sync(read_document, path, wanted.name, limiter=_ONE_READER)
        except ReadError as error:
            raise Refusal("INVALID_REQUEST", str(error)) from None
    put = documents_pb2.PutDocumentRequest(document=reading.document, access=access, replace=wanted.replace)
    stored = to_json(await web.session_of(request).retrieval_admin.PutDocument(put))
    found = {
        "clause_count": reading.clause_count,
        "gaps": reading.gaps,
        "scanned_pages": reading.scanned_pages,
    }
    return JSONResponse(stored | found)
