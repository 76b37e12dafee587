"""Prometheus metrics, under TF Serving's names, labels and types."""

import prometheus_client

_COUNT = ":tensorflow:serving:request_count"
_MICROSECONDS = [10 * 1.8**power for power in range(28)]
# Over REST, TF Serving takes the name of the API from the URL.
_API = {"GRPC": "Predict", "REST": "predict"}


class Metrics:
    def __init__(self) -> None:
        self._registry = prometheus_client.CollectorRegistry()
        # The library's Counter would add `_total` to the name.
        self._count = prometheus_client.Gauge(
            _COUNT, "Requests.", ["model_name", "status"], registry=self._registry
        )
        self._latency = prometheus_client.Histogram(
            ":tensorflow:serving:request_latency",
            "Microseconds of a request.",
            ["model_name", "API", "entrypoint"],
            registry=self._registry,
            buckets=_MICROSECONDS,
        )

    def count(self, model: str, status: str) -> None:
        self._count.labels(model, status).inc()

    def time(self, model: str, entrypoint: str, seconds: float) -> None:
        self._latency.labels(model, _API[entrypoint], entrypoint).observe(seconds * 1e6)

    def as_text(self) -> str:
        text = prometheus_client.generate_latest(self._registry).decode()
        return text.replace(f"\n# TYPE {_COUNT} gauge\n", f"\n# TYPE {_COUNT} counter\n")
