"""Metrics, traces and logs say what happened, and hold nothing of who asked or what about."""

import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace
from urllib.request import urlopen

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from neverwho.common.logs import JsonFormatter
from neverwho.local.processes import any_port
from neverwho.sdk import Client
from neverwho.v1.gateway_pb2 import AskRequest
from tests.platform.shop import order
from tests.platform.traffic import reason_of
from tests.support.replicas import replica

TRACE, CALLER = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.exports = []

    def Export(self, request, context):
        self.exports += request.resource_spans
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture(scope="module")
def observed(stack, module_tenant):
    """What auth, orders and the gateway gave out about a question, two reads and two refusals."""
    collector, server = Collector(), grpc.server(ThreadPoolExecutor(2))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    module_tenant.admin.load_orders([order("canary-person", "canary-order")])
    metrics = {service: f"127.0.0.1:{any_port()}" for service in ("auth", "orders", "llm_gateway")}
    with ExitStack() as running, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
        addresses = {}
        for service, listen in metrics.items():
            peers = {f"{name}_address": address for name, address in addresses.items()}
            addresses[service] = running.enter_context(
                replica(stack, service, metrics_listen=listen, **peers)
            )
        client = running.enter_context(Client(replace(stack.endpoints, **addresses)))
        me = client.act_for("canary-person", module_tenant.customer_credential)
        context = [
            ("traceparent", f"00-{TRACE}-{CALLER}-01"),
            ("tracestate", "who=canary"),
            ("baggage", "a=canary"),
        ]
        assert list(me.gateway.Ask(AskRequest(question="Show my orders of canary food"), metadata=context))
        assert [me.call("get_order", {"order_id": name}).found for name in ("canary-order", "canary")] == [
            True,
            False,
        ]
        assert reason_of(lambda: me.call("list_orders", {"page_token": "canary"})) == "INVALID_PAGE_TOKEN"
        assert reason_of(lambda: client.login("canary-person", "canary password")) == "UNAUTHENTICATED"
        pages = {
            service: urlopen(f"http://{listen}/metrics").read().decode()
            for service, listen in metrics.items()
        }
        private = [
            "canary",
            module_tenant.name,
            module_tenant.customer_credential,
            me.token().partition(".")[0],
        ]
    server.stop(0)
    logs = "".join(stack.log(address).read_text() for address in addresses.values())
    return SimpleNamespace(pages=pages, exports=collector.exports, logs=logs, private=private)


def test_one_trace_follows_a_question_through_the_services(observed):
    spans = {
        span.name: span
        for export in observed.exports
        for scope in export.scope_spans
        for span in scope.spans
        if span.trace_id.hex() == TRACE
    }
    assert spans.pop("Ask").parent_span_id.hex() == CALLER
    assert set(spans) >= {"Exchange", "ListOrders"}
    (parent,) = {span.parent_span_id.hex() for span in spans.values()}
    assert parent != CALLER


def test_metrics_count_calls_and_do_not_tell_found_from_not_found(observed):
    samples = [
        sample
        for family in text_string_to_metric_families(observed.pages["orders"])
        for sample in family.samples
    ]
    counts = {
        (sample.labels["rpc"], sample.labels["outcome"]): sample.value
        for sample in samples
        if sample.name == "neverwho_call_seconds_count"
    }
    assert counts[("GetOrder", "ok")] == 2
    assert counts[("ListOrders", "invalid_page_token")] == 1
    assert {label for sample in samples for label in sample.labels} == {"rpc", "outcome", "le"}


def test_nothing_private_is_given_out(observed):
    assert all(json.loads(line)["level"] == "info" for line in observed.logs.splitlines())
    everything = observed.logs + str(observed.pages) + str(observed.exports)
    assert [text for text in observed.private if text in everything] == []


def test_a_log_line_has_neither_an_exceptions_text_nor_another_librarys_message():
    try:
        raise ValueError("canary")
    except ValueError:
        record = logging.LogRecord(
            "asyncio", logging.ERROR, "loop.py", 7, "canary %s", ("canary",), sys.exc_info()
        )
    line = JsonFormatter("orders").format(record)
    assert "canary" not in line
    assert json.loads(line)["error"] == "ValueError"


def test_telemetry_is_not_imported_until_it_is_configured():
    script = "import sys, neverwho.orders.service; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"opentelemetry", "prometheus_client"}.isdisjoint(loaded.split())
