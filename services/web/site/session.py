"""Starting and ending a browser's session."""

from contextlib import suppress

from flask import Blueprint, Response, request

from wyps._services.core.refusals import NotSignedIn
from wyps._services.players import tokens
from wyps._services.web.http import cookies
from wyps._services.web.http.context import backend, bearer_token, caller, site
from wyps._services.web.site import sharing

pages = Blueprint("session", __name__)

LABEL = "Browser session"


@pages.put("/session")
def start() -> Response:
    """Trade a token, which the page's script has seen, for a cookie that no script can see.

    Another site cannot send the Authorization header, so it cannot sign anyone in.
    """
    if not request.headers.get("Authorization", "").startswith("Bearer "):
        raise NotSignedIn("send the token to trade in the Authorization header")
    player = caller()
    with backend().connection() as connection:
        tokens.revoke_itself(connection, bearer_token())
        token = tokens.issue(connection, player, LABEL)["token"]
    return _remembering(Response(status=204), token)


@pages.delete("/session")
def end() -> Response:
    response = Response(status=204)
    if token := cookies.token_in(request):
        with suppress(NotSignedIn), backend().connection() as connection:
            tokens.revoke_itself(connection, token)
    cookies.forget(response)
    return response


def prolonged(response: Response) -> Response:
    """A visit to the lobby starts the cookies' life afresh, and any page replaces a lost proof."""
    token = request.cookies.get(cookies.SESSION)
    # Not on a page's own refresh, whose late answer could undo a sign-out.
    is_visit = "text/html" in request.headers.get("Accept", "") and not sharing.is_embedded()
    if token and is_visit and (request.path == "/" or cookies.PROOF not in request.cookies):
        return _remembering(response, token)
    return response


def _remembering(response: Response, token: str) -> Response:
    cookies.remember(response, token, secure=request.is_secure or site().startswith("https:"))
    return response
