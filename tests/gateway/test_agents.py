"""make_tools, and the examples that use it."""

import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import jwt
import pytest

from neverwho.common.narrowing import TOOLS
from neverwho.contract.scripted_model import calls, says
from neverwho.sdk import Refusal, bound, make_tools
from neverwho.v1.auth_pb2 import PutUsersRequest, UserChange

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_each_set_of_functions_is_bound_to_its_own_person(world, client):
    mine = make_tools(world.customer("C001").token(), client).functions
    theirs = make_tools(world.customer("C013")).functions
    assert mine["get_order"](order_id="B-9") == {"found": False}
    assert theirs["get_order"](order_id="B-9")["found"]
    assert mine["summarize_orders"](products=["coffee"], date_from=None)["totals"][0]["net"] == "19000"
    assert "no argument 'customer_id'" in mine["list_orders"](customer_id="C013")["error"]


def test_signatures_and_schemas_are_the_descriptors_and_hold_no_token(client):
    functions, schemas = make_tools("the-token", client)
    for (name, function), schema, tool in zip(functions.items(), schemas, TOOLS.values(), strict=True):
        assert name == function.__name__ == schema["function"]["name"] == tool.name
        assert list(inspect.signature(function).parameters) == list(
            schema["function"]["parameters"]["properties"]
        )
        assert "the-token" not in repr((vars(function), function.__doc__, schema))
    hints = get_type_hints(functions["list_orders"])
    assert (hints["products"], hints["page_size"]) == (list[str] | None, int | None)
    assert get_type_hints(functions["get_order"])["order_id"] is str
    with pytest.raises(Refusal, match="unauthenticated"):
        functions["list_orders"]()


def test_an_admins_tools_call_with_the_scope_narrow_alone(tenant, client, monkeypatch):
    user = UserChange(id="root", admin=True, password="a long enough password")
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[user]))
    admin = client.login(user.id, user.password, tenant.name)
    admin.call("list_orders")
    sent, call_metadata = [], bound.call_metadata
    monkeypatch.setattr(bound, "call_metadata", lambda bearer: sent.append(bearer) or call_metadata(bearer))
    for who in (admin, admin.token()):
        make_tools(who, client).functions["list_orders"]()
        claims = jwt.decode(sent[-1], options={"verify_signature": False})
        assert (claims["aud"], claims["scopes"]) == ("orders", ["narrow"])
    monkeypatch.undo()


@pytest.mark.parametrize("example", ["openai_agent.py", "langchain_agent.py"])
def test_the_example_runs(example, world, model):
    token = world.customer("C001").token()
    model.play(
        calls(("list_orders", {"customer_id": "C013"})),
        calls(("list_orders", {"sort": "largest", "page_size": 1})),
        lambda request: says(json.loads(request["messages"][-1]["content"])["orders"][0]["order_id"]),
    )
    environment = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none", "OPENAI_MODEL": "scripted"}
    done = subprocess.run(
        [sys.executable, EXAMPLES / example, "What was my largest order?"],
        env=os.environ | environment | {"NEVERWHO_TOKEN": token, "NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.stdout == "A-2\n", done.stderr
    assert b"has no argument" in model.requests[1]
    assert not any(secret in request for request in model.requests for secret in (b"CANARY", token.encode()))
