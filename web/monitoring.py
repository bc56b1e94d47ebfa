"""Liveness, readiness, request ids and Prometheus metrics."""

import logging
import os
import re
import secrets
import time
from collections.abc import Iterator

from flask import Blueprint, Flask, Response, g, request
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ..app.statistics import model_summary
from .operations import json_response
from .site import workspace

BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
REQUESTS = Counter("apiloom_http_requests", "Requests answered.", ["method", "route", "status"])
SECONDS = Histogram("apiloom_http_request_seconds", "Time to answer.", ["method", "route"], buckets=BUCKETS)
_MODEL_GAUGES = {
    "age_seconds": "Time since the model was trained.",
    "revision": "The registry's revision that the model has taken in.",
    "services": "Services in the model.",
    "systems": "Systems in the model.",
}
_REQUEST_ID = re.compile(r"[\w.:/+=@-]{1,128}", re.ASCII)

health = Blueprint("health", __name__)
access_log = logging.getLogger("apiloom.access")


def install_monitoring(app: Flask) -> None:
    app.before_request(_begin)
    app.after_request(_finish)
    app.register_blueprint(health)


@health.get("/healthz")
def live() -> Response:
    return json_response({"status": "ok"})


@health.get("/readyz")
def ready() -> Response:
    """Recommend and search need no Neo4j, so its absence is reported but takes no server out of rotation."""
    model = workspace().models.current().manifest.training
    return json_response({"status": "ok", "model": model, "neo4j": _neo4j_is_up()})


@health.get("/metrics")
def metrics() -> Response:
    registry = CollectorRegistry()
    registry.register(_State())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    return Response(generate_latest(registry), content_type="text/plain; version=0.0.4; charset=utf-8")


class _State(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("apiloom_neo4j_up", "Whether Neo4j answered the last probe.", _neo4j_is_up())
        if model := model_summary(workspace()):
            for name, meaning in _MODEL_GAUGES.items():
                yield GaugeMetricFamily(f"apiloom_model_{name}", meaning, model[name])


def _neo4j_is_up() -> bool:
    return workspace().neo4j_is_up and not workspace().neo4j_is_silent


def _begin() -> None:
    g.started = time.perf_counter()
    given = request.headers.get("X-Request-ID", "")
    g.request_id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(8)


def _finish(response: Response) -> Response:
    """Labels and log lines name the route's pattern, so they hold nothing that a caller typed."""
    seconds, rule, status = time.perf_counter() - g.started, request.url_rule, response.status_code
    method, route = (request.method, rule.rule) if rule else ("other", "unmatched")
    REQUESTS.labels(method, route, status).inc()
    SECONDS.labels(method, route).observe(seconds)
    access_log.info("%s %s %s %d %.1f ms", g.request_id, method, route, status, 1000 * seconds)
    response.headers["X-Request-ID"] = g.request_id
    return response
