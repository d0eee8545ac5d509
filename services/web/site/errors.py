"""An error's JSON becomes a page when a person's browser asked."""

import secrets
from contextlib import suppress

import msgspec
from flask import Response, g, render_template, request
from psycopg import Error as DatabaseError

from wyps._services.core.refusals import Refusal
from wyps._services.web.http.routes import API_ROOT, ERROR_TYPE
from wyps._services.web.limits.overload import BUSY
from wyps._services.web.site import sharing, snapshots, visitor

_ADVICE = {
    403: ("That is not yours to do", "Perhaps you are signed in under another name."),
    404: ("Nothing here", "The address may have a typing mistake, or have been cut short."),
    429: ("Not so fast", "Wait a moment, then reload the page."),
    500: ("Our mistake", "Every move that was confirmed is safe. Try reloading the page."),
    503: ("Back in a moment", "Clocks do not run while we are down. This page will try again."),
}
_WHEN_BUSY = ("Very busy", "Games go on, and clocks run. This page will try again.")
_OTHERWISE = ("That did not work", "Check the address, or go back and try again.")


def as_page(response: Response) -> Response:
    is_person = "text/html" in request.headers.get("Accept", "")
    if response.mimetype != ERROR_TYPE or request.path.startswith(API_ROOT) or not is_person:
        return response
    # Asking who the visitor is may be what failed, and an error page must not fail.
    g.setdefault("visitor", None)
    is_readable = "\0" not in request.full_path
    if response.status_code in (403, 404) and is_readable and not sharing.is_embedded():
        g.pop("visitor")
        with suppress(DatabaseError, Refusal):
            visitor.current()
    # What the page meant to follow may not exist.
    snapshots.follows().clear()
    heading, advice = _ADVICE.get(response.status_code, _OTHERWISE)
    error = msgspec.json.decode(response.get_data())
    if error["detail"] == BUSY:
        heading, advice = _WHEN_BUSY
    # At random, so that a crowd does not come back together.
    again = 2 + secrets.randbelow(7)
    page = render_template("error.html", heading=heading, advice=advice, error=error, again=again)
    response.set_data(page)
    response.content_type = "text/html; charset=utf-8"
    return response
