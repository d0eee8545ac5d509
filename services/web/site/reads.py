"""Pages read through the API's own routes, within the process.

So a page and a script see the same thing, under the same permissions, and are refused alike.
"""

from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import Any, cast
from urllib.parse import urlencode

import msgspec
from flask import current_app, request

from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound
from wyps._services.web.http.routes import API_ROOT


def read(path: str, **query: object) -> Document:
    """As the visitor. Filters that are None are left out."""
    given = {name: value for name, value in query.items() if value is not None}
    environ: dict[str, Any] = request.environ | {
        "REQUEST_METHOD": "GET",
        # WSGI carries the bytes of a path as Latin-1.
        "PATH_INFO": f"{API_ROOT}{path}".encode().decode("latin-1"),
        "QUERY_STRING": urlencode(given),
        "wsgi.input": BytesIO(),
    }
    with current_app.request_context(environ):
        response = current_app.make_response(current_app.dispatch_request())
    return cast(Document, _internal(msgspec.json.decode(response.get_data())))


_DURATIONS = {"initial", "increment", "cap", "first_move_within", "rest"}
_DURATIONS |= {"season_length", "season_break"}


def _internal(value: Any, name: str = "") -> Any:
    """Templates take milliseconds, as the queries give them."""
    if isinstance(value, dict):
        return {key: _internal(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_internal(item) for item in value]
    if isinstance(value, str) and (name.endswith("_at") or name in ("deadline", "time")):
        return round(datetime.fromisoformat(value).timestamp() * 1000)
    return round(value * 1000) if name in _DURATIONS and value else value


def items(path: str, **query: object) -> list[Document]:
    return list(read(path, **query)["items"])


def asked_page(path: str, **query: object) -> Document:
    """The page of a list that the visitor's address names."""
    return read(path, after=request.args.get("after"), **query)


def if_there(path: str) -> Document | None:
    with suppress(NotFound):
        return read(path)
    return None


def asked(name: str) -> str | None:
    """A filter from the visitor's address. A form sends an empty one for "any"."""
    return request.args.get(name) or None


def asked_id(name: str) -> str | None:
    """One that becomes part of a path, where a slash would lead to another route."""
    if "/" in (id := asked(name) or ""):
        raise NotFound(f"there is no such {name}")
    return id or None
