"""Routes that belong to no feature: the keys, the probes and the static pages."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, current_app, redirect, send_from_directory
from marshmallow import Schema, fields
from werkzeug.wrappers import Response as AnyResponse

from services.core import keys
from services.core.projection import Document
from services.http.context import backend
from services.http.fields import Time, about
from services.http.routes import API_ROOT, Routes

route = Routes("platform", "What holds for the whole server.")
pages = Blueprint("pages", __name__)

_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"


class KeySchema(Schema):
    key_id = fields.String(required=True)
    public_key = fields.String(required=True, metadata=about("Ed25519, in hex."))
    created_at = Time()


class KeysSchema(Schema):
    keys = fields.List(fields.Nested(KeySchema), required=True)


@route("GET /keys", KeysSchema)
def list_keys() -> Document:
    """List the public keys that sign receipts and records."""
    with backend().connection() as connection:
        return {"keys": keys.published(connection)}


@pages.get("/")
def home() -> AnyResponse:
    return redirect(f"{API_ROOT}/docs")


@pages.get(f"{API_ROOT}/docs")
def api_browser() -> Response:
    return current_app.send_static_file("api.html")


@pages.get(f"{API_ROOT}/docs/<name>")
def api_browser_file(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)


@pages.get("/claim")
@pages.get("/confirm")
@pages.get("/reset")
def link_page() -> Response:
    return current_app.send_static_file("link.html")


@pages.get("/healthz")
def alive() -> Document:
    return {"status": "alive"}


@pages.get("/readyz")
def ready() -> Document:
    """Moves are taken whenever Postgres answers, even without Redis."""
    with backend().connection() as connection:
        connection.execute("SELECT FROM heartbeat")
    return {"status": "ready"}
