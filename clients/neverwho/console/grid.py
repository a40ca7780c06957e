"""Who can see which label, and why. Every verdict is the services' own rule, asked in parts."""

from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neverwho.common.access import Label, members_of
from neverwho.common.narrowing import to_json
from neverwho.common.principal import Kind, Principal
from neverwho.console import web
from neverwho.console.admin import all_users
from neverwho.console.paging import Page
from neverwho.v1.auth_pb2 import User
from neverwho.v1.retrieval_admin_pb2 import ListLabelsRequest

_PEOPLE, _LABELS = 6, 25


class _Wanted(web.Form):
    people: Page = Page()
    labels: Page = Page()


def _verdict(label: Label, user: User, kind: Kind) -> dict[str, Any]:
    who = Principal("", user.id, kind, "retrieval", frozenset(), frozenset(user.groups), user.clearance)
    members = members_of(who)
    return {
        # A disabled user gets no token.
        "visible": label.admits(who) and not user.disabled,
        "cleared": replace(label, members=members).admits(who),
        "in_audience": replace(label, clearance=0).admits(who),
        "through": to_json(Label(0, label.members & members).to_access()),
    }


async def grid(request: Request) -> Response:
    admin, wanted = web.session_of(request), await web.form_of(request, _Wanted)
    users, user_count = wanted.people.of(
        await all_users(admin), lambda user: (user.id, *user.groups), _PEOPLE
    )
    in_use = (await admin.retrieval_admin.ListLabels(ListLabelsRequest())).labels
    uses, label_count = wanted.labels.of(
        sorted(in_use, key=lambda use: (use.access.clearance, sorted(Label.of(use.access).members))),
        lambda use: (*use.access.groups, *use.access.users),
        _LABELS,
    )
    rows = []
    for use in uses:
        label = Label.of(use.access)
        verdicts = {
            "users": [_verdict(label, user, "user") for user in users],
            "customer": _verdict(label, User(), "customer"),
        }
        rows.append(to_json(use) | verdicts)
    return JSONResponse(
        {
            "users": [to_json(user) for user in users],
            "user_count": user_count,
            "labels": rows,
            "label_count": label_count,
        }
    )
