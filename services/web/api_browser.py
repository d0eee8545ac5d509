"""Swagger UI, for reading and trying the API."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, current_app, send_from_directory

from wyps._services.web.http.routes import API_ROOT

pages = Blueprint("api_browser", __name__)

_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"
# Swagger UI styles its elements inline, which no page of ours may.
_CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


@pages.get(f"{API_ROOT}/docs")
def page() -> Response:
    response = current_app.send_static_file("api.html")
    response.headers["Content-Security-Policy"] = _CONTENT_POLICY
    return response


@pages.get(f"{API_ROOT}/docs/<name>")
def file(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)
