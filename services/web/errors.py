"""Every refusal and failure in the JSON of RFC 9457."""

import logging
from http import HTTPStatus

import msgspec
from flask import Flask, Response, request
from psycopg import OperationalError
from werkzeug.exceptions import HTTPException

from wyps._services.core import database
from wyps._services.core.refusals import Busy, Refusal
from wyps._services.core.tables.table import BadTable, Unclear
from wyps._services.web.http.routes import ERROR_TYPE

log = logging.getLogger(__name__)


def document(status: int, detail: str, **more: object) -> bytes:
    title = HTTPStatus(status).phrase
    # A detail may quote a request, and with it half a surrogate pair.
    detail = detail.encode(errors="replace").decode()
    fields = {"type": "about:blank", "title": title, "status": status, "detail": detail, **more}
    return msgspec.json.encode(fields) + b"\n"


def answer(status: int, detail: str, **more: object) -> Response:
    response = Response(document(status, detail, **more), status, content_type=ERROR_TYPE)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _refused(refusal: Refusal) -> Response:
    response = answer(refusal.status, str(refusal))
    if isinstance(refusal, Busy):
        response.headers["Retry-After"] = str(refusal.retry_after)
    return response


def _bad_table(refusal: BadTable) -> Response:
    asked = {"setting": refusal.setting, **refusal.more} if isinstance(refusal, Unclear) else {}
    return answer(refusal.status, str(refusal), layout=refusal.layout, **asked)


def _not_served(error: HTTPException) -> Response:
    details = {
        404: "there is nothing at this address",
        405: f"this address does not take {request.method}",
        413: f"the body is larger than the limit of {request.max_content_length} bytes",
        500: "the server failed, and the fault has been logged",
    }
    status = error.code or 500
    response = answer(status, details.get(status) or error.description or error.name)
    response.headers.extend((k, v) for k, v in error.get_headers() if k != "Content-Type")
    return response


def _no_database(error: OperationalError) -> Response:
    cause = database.cause_of(error)
    log.warning("%s: %s", cause, error)
    response = answer(503, f"{cause}: try again in a moment")
    response.headers["Retry-After"] = "2"
    return response


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(BadTable, _bad_table)
    app.register_error_handler(HTTPException, _not_served)
    app.register_error_handler(OperationalError, _no_database)
