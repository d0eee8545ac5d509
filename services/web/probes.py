"""The probes and the metrics, and a count and a line in the log for each request."""

import logging
import os
import re
import threading
import time
from contextlib import suppress

from flask import Blueprint, Flask, Response, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from psycopg import Error as DatabaseError
from psycopg import OperationalError

from wyps._events.connection import one
from wyps._services.core import counters, logs, presence
from wyps._services.core.backend import Backend
from wyps._services.core.job_kinds import QUEUES, JobKind
from wyps._services.core.projection import Document
from wyps._services.operations import metrics
from wyps._services.web.http.context import backend
from wyps._services.web.limits.declared import UNLIMITED, limited

_ID_HEADER = "X-Request-ID"
_GIVEN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_BEGAN = "wyps.began"

probes = Blueprint("probes", __name__)
log = logging.getLogger(__name__)


def install(app: Flask) -> None:
    app.register_blueprint(probes)
    # The earliest hook there is, so that a request which another one refuses has an id too.
    app.url_value_preprocessor(_begin)
    app.after_request(_record)
    threading.Thread(
        target=_keep_house, args=(app.extensions["wyps"].backend,), daemon=True
    ).start()


@probes.get("/healthz")
@limited(UNLIMITED)
def alive() -> Document:
    return {"status": "alive"}


@probes.get("/readyz")
@limited(UNLIMITED)
def ready() -> Document:
    """Moves are taken whenever Postgres can store them. Whatever else is missing is named."""
    with backend().connection() as connection:
        if one(connection.execute("SHOW transaction_read_only")) == ("on",):
            raise OperationalError("Postgres is read-only")
        workers = presence.workers(connection)
    idle_by_design = () if backend().settings.mail_server else (JobKind.MAIL_NOTICES.queue,)
    missing = [f"{q} worker" for q in QUEUES if q not in workers and q not in idle_by_design]
    if not backend().broker.is_answering():
        missing.append("redis")
    return {"status": "degraded" if missing else "ready", "missing": missing}


@probes.get("/metrics")
def show_metrics() -> Response:
    text = generate_latest(metrics.Platform(backend()))
    return Response(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _begin(*_: object) -> None:
    environ = request.environ
    given = environ.get("HTTP_X_REQUEST_ID", "")
    logs.request_id.set(given if _GIVEN_ID.fullmatch(given) else os.urandom(8).hex())
    environ[_BEGAN] = time.perf_counter()


def _record(response: Response) -> Response:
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


def _keep_house(backend: Backend) -> None:
    while True:
        time.sleep(presence.REPORT_SECONDS)
        # The heartbeat already says when Postgres is missing.
        with suppress(DatabaseError), backend.connection() as connection:
            presence.evict_frozen(connection)
            counters.save(connection)
