"""A browser's session: an ordinary token in a cookie that scripts cannot read.

A browser sends cookies with requests that other sites make, too. So a request that changes
anything must also repeat a second cookie in a header, which only our own pages can do. That value
is derived from the token, so a neighbouring host that can plant cookies cannot choose it.
"""

import hmac

from flask import Request, Response

from wyps._services.core.refusals import NotAllowed

SESSION, PROOF = "wyps_session", "wyps_csrf"
PROOF_HEADER = "X-CSRF-Token"

# The longest that browsers allow.
_LIFETIME = 400 * 24 * 3600


def _proof_of(token: str) -> str:
    return hmac.new(token.encode(), b"csrf", "sha256").hexdigest()


def token_in(request: Request) -> str | None:
    token = request.cookies.get(SESSION)
    if token and request.method not in ("GET", "HEAD"):
        given = request.headers.get(PROOF_HEADER, "")
        if not hmac.compare_digest(given.encode(), _proof_of(token).encode()):
            raise NotAllowed("this request did not come from one of our pages: reload, and retry")
    return token or None


def remember(response: Response, token: str, *, secure: bool) -> None:
    for name, value in ((SESSION, token), (PROOF, _proof_of(token))):
        response.set_cookie(
            name, value, _LIFETIME, secure=secure, httponly=name == SESSION, samesite="Lax"
        )


def forget(response: Response) -> None:
    for name in (SESSION, PROOF):
        response.delete_cookie(name)
