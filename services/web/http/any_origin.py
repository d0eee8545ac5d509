"""What anyone may read, a script on any other site may read too (CORS).

Such a view never sees a cookie, so its answer cannot depend on who is signed in.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Response, current_app, request
from werkzeug.exceptions import HTTPException

View = TypeVar("View", bound=Callable[..., Any])

_READING = ("GET", "HEAD")
_ANSWER = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Content-Disposition, ETag, Retry-After, X-Request-ID",
}
_PREFLIGHT = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": ", ".join(_READING),
    "Access-Control-Allow-Headers": (
        "Cache-Control, Content-Type, If-Modified-Since, If-None-Match, Last-Event-ID, "
        "X-Request-ID, X-Requested-With"
    ),
    "Access-Control-Max-Age": "86400",
}


def for_any_origin(view: View) -> View:
    """For a view outside the API. One inside it is so if it only reads, and needs no token."""
    vars(view)["for_any_origin"] = True
    return view


def drop_cookies() -> None:
    if request.method in _READING and _is_for_any_origin(request.endpoint):
        request.environ.pop("HTTP_COOKIE", None)
        # Werkzeug parses them once, and may have done so.
        vars(request).pop("cookies", None)


def allow(api_root: str, response: Response) -> Response:
    if request.method in _READING:
        # A script that has mistyped an address is told so, and not that it is forbidden.
        is_astray = request.endpoint is None and request.path.startswith(f"{api_root}/")
        if _is_for_any_origin(request.endpoint) or (is_astray and response.status_code == 404):
            response.headers.update(_ANSWER)
    elif request.method == "OPTIONS" and _is_for_any_origin(_endpoint_asked_about()):
        response.headers.update(_PREFLIGHT)
    return response


def _is_for_any_origin(endpoint: str | None) -> bool:
    return hasattr(current_app.view_functions.get(endpoint or ""), "for_any_origin")


def _endpoint_asked_about() -> str | None:
    """A preflight reaches any one of the routes that share its address."""
    if request.headers.get("Access-Control-Request-Method") not in _READING:
        return None
    try:
        return str(current_app.url_map.bind("").match(request.path, "GET")[0])
    except HTTPException:
        return None
