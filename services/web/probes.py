"""The probes and the metrics, and a count and a line in the log for each request."""

import logging
import os
import re
import time

from flask import Blueprint, Response, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from wyps._services.core import logs
from wyps._services.core.projection import Document
from wyps._services.operations import metrics, readiness
from wyps._services.web.http.context import backend
from wyps._services.web.limits.declared import UNLIMITED, limited

_ID_HEADER = "X-Request-ID"
_GIVEN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_BEGAN = "wyps.began"

pages = Blueprint("probes", __name__)
log = logging.getLogger(__name__)


@pages.get("/healthz")
@limited(UNLIMITED)
def alive() -> Document:
    return {"status": "alive"}


@pages.get("/readyz")
@limited(UNLIMITED)
def ready() -> Document:
    """Moves are taken whenever Postgres can store them. Whatever else is missing is named."""
    missing = readiness.missing_parts(backend())
    return {"status": "degraded" if missing else "ready", "missing": missing}


@pages.get("/metrics")
def show_metrics() -> Response:
    text = generate_latest(metrics.Platform(backend()))
    return Response(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def begin_request() -> None:
    environ = request.environ
    given = environ.get("HTTP_X_REQUEST_ID", "")
    logs.request_id.set(given if _GIVEN_ID.fullmatch(given) else os.urandom(8).hex())
    environ[_BEGAN] = time.perf_counter()


def record_request(response: Response) -> Response:
    seconds = time.perf_counter() - request.environ[_BEGAN]
    response.headers[_ID_HEADER] = logs.request_id.get() or ""
    metrics.count_request(response.status_code, seconds)
    if log.isEnabledFor(logging.INFO):
        # The route and not the path, which may hold a player's name.
        about = logs.fields(
            method=request.method,
            route=request.url_rule and request.url_rule.rule,
            id=(request.view_args or {}).get("id"),
            status=response.status_code,
            ms=round(1000 * seconds, 1),
        )
        log.info("request", extra=about)
    return response
