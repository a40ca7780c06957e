"""Prometheus metrics. Labels take their values from the API and the key ring, never from a call."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import prometheus_client as prometheus

from neverwho.common.admission import Admission
from neverwho.common.call import Call
from neverwho.common.errors import port_in_use
from neverwho.common.keys import KeyRing, key_id

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, admission: Admission) -> None:
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        registry = self._registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self._calls = prometheus.Histogram(
            "neverwho_call_seconds",
            "Finished calls.",
            ("rpc", "outcome"),
            registry=registry,
            buckets=_BUCKETS,
        )
        self._keys = prometheus.Gauge(
            "neverwho_key_position", "The keys in use. The one at 0 signs.", ("key_id",), registry=registry
        )
        in_flight = prometheus.Gauge("neverwho_calls_in_flight", "Calls being served.", registry=registry)
        in_flight.set_function(lambda: admission.in_flight)

    def begin(self, call: Call) -> Callable[[str], None]:
        began = time.perf_counter()
        return lambda outcome: self._calls.labels(call.rpc, outcome).observe(time.perf_counter() - began)

    def note_keys(self, ring: KeyRing) -> None:
        self._keys.clear()
        for position, key in enumerate(ring.keys):
            self._keys.labels(key_id(key)).set(position)

    @contextmanager
    def served(self, listen: str) -> Iterator[None]:
        host, _, port = listen.rpartition(":")
        try:
            server, _ = prometheus.start_http_server(int(port), host.strip("[]"), self._registry)
        except (OSError, OverflowError):
            raise port_in_use(listen, "NEVERWHO_METRICS_LISTEN") from None
        with server:
            try:
                yield
            finally:
                server.shutdown()
