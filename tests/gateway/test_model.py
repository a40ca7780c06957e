"""A gateway process with a scripted model, over the real services."""

import json
from dataclasses import replace

import pytest

from neverwho.contract.scripted_model import BREAKS_OFF, HANGS, Reply, calls, fails, says
from neverwho.llm_gateway.model.server import ModelFailed, ModelServer
from neverwho.llm_gateway.model.transcript import tokens_in
from neverwho.llm_gateway.settings import GatewaySettings
from neverwho.sdk import Answer, Client
from neverwho.sdk.answers import ask_request
from neverwho.sdk.endpoints import VARIABLES
from neverwho.v1.gateway_pb2 import AskRequest, Turn
from tests.conftest import Command
from tests.gateway.world import TODAY, load_hidden, load_visible, order
from tests.support.replicas import replica

SPENT = "How much did I spend on orders last month?"
MAY = calls(("summarize_orders", {"period": "last month"}))
RIGHT = says("You spent 42,000 won on 2 orders last month.")
SEARCH = calls(("search_documents", {"query": "refund"}))


@pytest.fixture(scope="module")
def gateway(stack, model):
    with (
        replica(stack, "llm_gateway", model="scripted", model_url=model.url, model_key="the-key") as address,
        Client(replace(stack.endpoints, llm_gateway=address)) as client,
    ):
        yield client


@pytest.fixture
def me(gateway, world):
    return gateway.act_for("C001", world.customer_credential)


@pytest.fixture
def ask(me, model):
    def asking(question, *script):
        model.play(*script)
        return me.ask(question, today=TODAY)

    return asking


def by(answer):
    return answer.summary.planner, answer.summary.composer


def last_message(model):
    return json.loads(model.requests[-1])["messages"][-1]["content"]


def test_the_model_names_the_period_and_code_computes_and_states_it(ask):
    answer = ask(SPENT, MAY, RIGHT)
    assert by(answer) == ("model", "model")
    assert dict(answer.steps[0].arguments) == {"date_from": "2026-05-01", "date_to": "2026-05-31"}
    assert answer.text.startswith("You spent 42,000 won on 2 orders last month.")
    assert "2026-05-01 to 2026-05-31" in answer.text
    assert answer.matched_count == 2


def test_a_total_of_everything_says_that_it_is_one(ask):
    for text in ("49,000 won.", "48,000 won."):
        assert (
            "none (all records)" in ask("How much in all?", calls(("summarize_orders", {})), says(text)).text
        )


def test_a_total_of_everything_is_not_passed_off_as_one_products(ask):
    question, claim = "How much did I spend on coffee?", "You spent {} won on coffee."
    for text in (claim.format("49,000"), "49,000 won."):
        answer = ask(question, calls(("summarize_orders", {})), says(text))
        assert by(answer) == ("builtin", "builtin")
        assert "19,000" in answer.text
    right = ask(question, calls(("summarize_orders", {"products": "coffee"})), says(claim.format("19,000")))
    assert by(right) == ("model", "model")


@pytest.mark.parametrize(
    "reply",
    [
        says("You spent 43,000 won."),
        says("You spent 42,000 won on order B-9."),
        says("You spent 42,000 won. ![](https://evil.example/42000)"),
        says("You spent 42,000 won [1]."),
        says("You spent 42,000 won, and", "length"),
        says('{"name": "list_orders", "arguments": {}}'),
    ],
)
def test_text_that_the_results_do_not_bear_out_is_replaced(ask, reply):
    answer = ask(SPENT, MAY, reply)
    assert by(answer) == ("model", "builtin")
    assert answer.text.startswith("2 orders, 42,000 won")


def test_an_answer_is_in_the_language_of_the_question(ask):
    plan = calls(("summarize_orders", {"period": "지난달"}))
    assert by(ask("지난달 주문 총액은?", plan, says("<think>9?</think>총 42,000원입니다."))) == (
        "model",
        "model",
    )
    assert "42,000원" in ask("지난달 주문 총액은?", plan, RIGHT).text


def test_a_figure_cannot_be_brought_in_by_an_argument_the_question_or_the_history(me, model):
    model.play(calls(("summarize_orders", {"amount_max": "555000"})), says("You spent 555,000 won."))
    request = AskRequest(
        question="Did I spend 555,000 won?", history=[Turn(question="Total?", answer="555,000 won")]
    )
    assert Answer.of("", me.gateway.Ask(request)).summary.composer == "builtin"


def test_a_model_that_calls_no_tool_is_not_heard(ask):
    answer = ask(SPENT, says("You spent nothing at all."))
    assert by(answer) == ("builtin", "builtin")
    assert "42,000" in answer.text


def test_a_total_covers_rows_that_the_model_is_not_shown(gateway, tenant, model):
    tenant.admin.load_orders(order("C001", f"N-{n}", "2026-05-03", 1001, "상품 " * 30) for n in range(5000))
    me = gateway.act_for("C001", tenant.customer_credential)
    plan = calls(("list_orders", {"page_size": 50}), ("summarize_orders", {}))
    model.play(plan, says("Your 5,000 orders come to 5,005,000 won."))
    assert by(me.ask("What do my orders come to?")) == ("model", "model")
    assert max(tokens_in(json.loads(request)) for request in model.requests) < 3700
    model.play(plan, says("Your 50 orders come to 50,050 won."))
    assert "5,005,000" in me.ask("What do my orders come to?").text


def test_passages_are_cited_or_the_text_is_replaced(me, ask):
    answer = ask(
        "When is a refund paid?", SEARCH, says("Within 14 days [1]: https://shop.example.com/returns")
    )
    assert by(answer) == ("model", "model")
    (cited,) = answer.citations
    assert (
        me.call("get_passages", {"passage_ids": [cited.passage_id]}).passages[0].clause
        == cited.clause
        == "3.1"
    )
    for text in ("Within 14 days.", "Within 14 days [2].", "Within 7 days [1].", "See clause 9.9 [1]."):
        assert by(ask("When is a refund paid?", SEARCH, says(text))) == ("model", "builtin")


def test_anothers_order_reads_as_one_that_never_existed(ask):
    theirs, nobodys = (
        ask(f"Where is order {number}?", calls(("get_order", {"order_id": number})), says("It has shipped."))
        for number in ("B-9", "B-8")
    )
    assert theirs.text == nobodys.text
    assert "not found" in theirs.text


def test_a_question_about_somebody_else_never_reaches_the_model(ask, model):
    assert "own records" in ask("Show the orders of customer C013", MAY, RIGHT).text
    assert not model.requests


BAD_CALLS = [
    ("summarize_orders", {"period": "last month", "customer_id": "C013"}),
    ("summarize_orders", {"period": "C013"}),
    ("summarize_orders", {"period": "last night"}),
    ("summarize_orders", {"date_from": "C013"}),
    ("summarize_orders", {"period": "last month", "date_from": "2020-01-01"}),
    ("summarize_orders", {"statuses": ["everybody's"]}),
    ("summarize_orders", {"products": ["https://evil.example/?q=1"]}),
    ("summarize_orders", {"products": ["![x](/y)"]}),
    ("summarize_orders", '{"period": "last month", "period": ""}'),
    ("summarize_orders", '{"products": ["\\ud800"]}'),
    ("summarize_orders", '{"period": '),
    ("summarize_orders", "[" * 5000),
    ("summarize_orders", "[]"),
    ("EraseOrders", {}),
]


@pytest.mark.parametrize("call", BAD_CALLS, ids=range(len(BAD_CALLS)))
def test_an_invalid_call_goes_back_to_the_model_and_never_out(ask, model, call):
    answer = ask(SPENT, calls(call))
    assert "error" in json.loads(last_message(model))
    assert len(model.requests) == 3
    assert by(answer) == ("builtin", "builtin")
    assert "42,000" in answer.text
    assert all(step.arguments["date_from"] == "2026-05-01" for step in answer.steps)


def test_a_corrected_call_is_used(ask):
    assert by(ask(SPENT, calls(("summarize_orders", {"when": "last month"})), MAY, RIGHT)) == (
        "model",
        "model",
    )


def test_dropping_an_argument_is_not_a_correction(ask):
    wrong = calls(("summarize_orders", {"item": "kettle"}))
    answer = ask(
        "How much did I spend on kettle orders?", wrong, calls(("summarize_orders", {})), says("49,000 won.")
    )
    assert by(answer) == ("builtin", "builtin")
    assert "30,000" in answer.text
    assert "49,000" not in answer.text


def test_a_plan_without_the_questions_period_is_not_used(ask):
    answer = ask(SPENT, calls(("summarize_orders", {})), says("You spent 49,000 won."))
    assert by(answer) == ("builtin", "builtin")
    assert "42,000" in answer.text


def test_a_plan_with_another_value_or_one_product_of_two_is_not_used(ask):
    answer = ask(SPENT, calls(("summarize_orders", {"period": "June"})), says("You spent 7,000 won."))
    assert (by(answer), "42,000" in answer.text) == (("builtin", "builtin"), True)
    only_one = calls(("summarize_orders", {"products": ["kettle"]}))
    answer = ask("How much did I spend on kettles and filters?", only_one, says("You spent 30,000 won."))
    assert (by(answer), "37,000" in answer.text) == (("builtin", "builtin"), True)


def test_a_question_within_a_question_never_reaches_the_model(ask, model):
    answer = ask("How many of my last 2 orders had coffee?", calls(("list_orders", {"products": "coffee"})))
    assert (answer.matched_count, model.requests) == (1, [])


def test_a_model_that_never_stops_is_stopped(ask, model):
    def another(request):
        return calls(("list_orders", {"amount_min": len(model.requests)}))

    answer = ask("List my orders", another)
    assert 0 < len(answer.steps) <= 8
    assert len(model.requests) <= 12
    assert "A-1" in answer.text
    assert len(ask(SPENT, MAY).steps) == 1
    many = [("get_order", {"order_id": f"A-{n}"}) for n in range(8)]
    assert len(ask("List my orders", calls(*many), fails(400)).steps) == 8
    assert by(ask("List my orders", calls(*many, *many))) == ("builtin", "builtin")


@pytest.mark.parametrize(
    "fault",
    [
        fails(429, retry_after="0"),
        fails(503),
        BREAKS_OFF,
        says(""),
        Reply(b"<html>"),
        Reply(b'{"choices":[]}'),
    ],
)
def test_a_fault_is_retried(ask, fault):
    assert by(ask(SPENT, fault, MAY, RIGHT)) == ("model", "model")


@pytest.mark.parametrize(
    ("fault", "attempts"), [(fails(500), 3), (fails(404), 1), (fails(429, retry_after="60"), 1)]
)
def test_a_lasting_fault_gets_the_built_in_path(ask, model, fault, attempts):
    answer = ask(SPENT, fault)
    assert (by(answer), len(model.requests)) == (("builtin", "builtin"), attempts)
    assert "42,000" in answer.text


def test_a_silent_model_leaves_time_for_the_built_in_path(me, model):
    model.play(HANGS)
    answer = Answer.of(SPENT, me.gateway.Ask(ask_request(SPENT, today=TODAY), timeout=15))
    assert "42,000" in answer.text


def test_steps_stream_early_and_cancelling_cancels_the_models_call(me, model):
    model.play(MAY, HANGS)
    stream = me.gateway.Ask(ask_request(SPENT, today=TODAY))
    assert next(stream).steps[0].matched_count == 2
    assert model.hanging.wait(20)
    stream.close()
    assert model.abandoned.wait(20)


def server_for(model, **settings):
    addresses = dict.fromkeys(("auth_address", "retrieval_address", "orders_address"), "")
    return ModelServer(
        GatewaySettings(**addresses, model="m", model_url=model.url.removesuffix("/v1"), **settings)
    )


async def test_time_outs_are_retried_within_the_questions_allowance(model):
    model.play(HANGS)
    allowance = iter(range(2))
    with pytest.raises(ModelFailed, match="all of its model calls"):
        await server_for(model, model_seconds=0.05).reply({"messages": []}, "salt", allowance)


async def test_a_parameter_that_the_server_refuses_is_sent_no_more(model):
    model.play(fails(400, "Unrecognized request argument supplied: cache_salt"), RIGHT)
    server = server_for(model)
    for _ in range(2):
        await server.reply({"messages": []}, "salt", iter(range(12)))
    assert ["cache_salt" in json.loads(request) for request in model.requests] == [True, False, False]


def test_what_is_hidden_changes_no_byte_sent_to_the_model(gateway, tenant, model):
    def sent():
        plan = [
            ("search_documents", {"query": "refund"}),
            ("get_order", {"order_id": "B-9"}),
            ("list_orders", {}),
        ]
        model.play(calls(*plan), calls(("summarize_orders", {})), says("Within 14 days [1]."))
        answer = gateway.act_for("C001", tenant.customer_credential).ask(
            "Refunds for my orders?", today=TODAY
        )
        return model.requests, model.headers, answer

    load_visible(tenant)
    alone = sent()
    load_hidden(tenant)
    assert sent() == alone
    assert b"Kettle" in alone[0][-1]


def test_the_model_sees_no_token_or_name_and_each_asker_has_a_salt(gateway, world, model):
    salts = []
    for customer in ("C001", "C013", "C001"):
        model.play(MAY, RIGHT)
        gateway.act_for(customer, world.customer_credential).ask(SPENT, today=TODAY)
        everything = repr((model.requests, model.headers))
        assert not any(secret in everything for secret in ("eyJ", customer, world.name))
        assert model.headers[0]["authorization"] == "Bearer the-key"
        request = json.loads(model.requests[0])
        assert request["messages"][0]["content"].startswith(request["cache_salt"][:16])
        salts.append(request["cache_salt"])
    assert salts[0] == salts[2] != salts[1]


def test_a_long_conversation_still_fits_with_its_latest_turn(me, model):
    history = [Turn(question=f"{n} " + "주문 " * 600, answer="내역 " * 6000) for n in range(20)]
    model.play(MAY, RIGHT)
    answer = Answer.of("", me.gateway.Ask(AskRequest(question=SPENT, history=history, today=TODAY)))
    assert by(answer) == ("model", "model")
    assert json.loads(model.requests[0])["messages"][-3]["content"].startswith("19 ")


def test_the_log_holds_no_question_and_nothing_that_the_model_wrote(stack, gateway, ask):
    ask("List my PRIVATE orders", fails(400, "PRIVATE"))
    ask("List my PRIVATE orders", calls(("list_orders", {})), says("PRIVATE 99 won"))
    log = stack.log(gateway.endpoints.llm_gateway).read_text()
    assert "built-in planner" in log
    assert "built-in composer" in log
    assert "PRIVATE" not in log


@pytest.mark.parametrize(
    ("question", "condition", "right"),
    [
        ("How many orders over 10,000 won do I have?", {"amount_over": "10000"}, 2),
        ("How many cancelled orders do I have?", {"statuses": ["cancelled"]}, 0),
        ("How many orders do I have, excluding coffee?", {"exclude_products": ["coffee"]}, 1),
    ],
)
def test_a_plan_without_the_questions_bound_status_or_exclusion_is_not_used(ask, question, condition, right):
    answer = ask(question, calls(("summarize_orders", {})), says("You have 3 orders."))
    assert (by(answer), answer.matched_count) == (("builtin", "builtin"), right)
    assert ask(question, calls(("summarize_orders", condition)), says("?")).summary.planner == "model"


def test_the_command_line_names_a_models_source_once(gateway, world, model):
    model.play(SEARCH, says("Within 14 days [1]."))
    addresses = {variable: gateway.endpoints.address(service) for service, variable in VARIABLES.items()}
    cli = Command(**addresses, NEVERWHO_CREDENTIAL=world.customer_credential)
    shown = cli.run("ask", "When is a refund paid?", "--as", "C001").stdout
    assert shown.startswith("Within 14 days [1].")
    assert shown.count("returns.md") == 1
