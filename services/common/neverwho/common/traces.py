"""OpenTelemetry traces: one span for each call. The standard OTEL_ variables say where they go."""

from collections.abc import Callable

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from neverwho.common.call import Call

_W3C = TraceContextTextMapPropagator()
_FAULTS = ("internal", "unavailable", "deadline_exceeded")


class Traces:
    def __init__(self, service: str) -> None:
        # Not the global provider, so that no library adds spans that hold arguments or exceptions' text.
        self._provider = TracerProvider(resource=Resource.create({"service.name": f"neverwho-{service}"}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=5)))
        self._tracer = self._provider.get_tracer("neverwho")

    def begin(self, call: Call) -> Callable[[str], None]:
        """Continues the caller's trace, and leaves this span in `call` as the parent of further calls."""
        carrier = {"traceparent": call.traceparent}
        attributes = {"rpc.system": "grpc", "rpc.method": call.rpc, "neverwho.request_id": call.request_id}
        span = self._tracer.start_span(call.rpc, _W3C.extract(carrier), SpanKind.SERVER, attributes)
        _W3C.inject(carrier, set_span_in_context(span))
        call.traceparent = carrier["traceparent"]

        def end(outcome: str) -> None:
            span.set_attribute("neverwho.outcome", outcome)
            if outcome in _FAULTS:
                span.set_status(StatusCode.ERROR)
            span.end()

        return end

    def close(self) -> None:
        self._provider.shutdown()
