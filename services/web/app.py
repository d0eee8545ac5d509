"""The Flask app: every feature's routes, under one OpenAPI document."""

from importlib.metadata import version

from flask import Flask, Response, request
from flask_smorest import Api

from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.web import api_browser, errors, probes, signing
from wyps._services.web.api import (
    announcements,
    audit,
    bots,
    calls,
    coach,
    directing,
    games,
    leagues,
    lexicons,
    notices,
    players,
    privacy,
    problems,
    ratings,
    rosters,
    tournaments,
    trophies,
    vacations,
)
from wyps._services.web.http.context import Context
from wyps._services.web.http.reading import LARGEST_BODY, refuse_nul_in_address
from wyps._services.web.http.routes import API_ROOT
from wyps._services.web.limits import admission
from wyps._services.web.live import install as live
from wyps._services.web.live.games import LiveGames
from wyps._services.web.schemas.games import as_json
from wyps._services.web.site import install as site

_RESOURCES = (
    audit,
    bots,
    coach,
    games,
    announcements,
    calls,
    leagues,
    lexicons,
    notices,
    players,
    privacy,
    problems,
    ratings,
    rosters,
    tournaments,
    directing,
    trophies,
    vacations,
)

_CONNECTIONS = 10
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=LARGEST_BODY,
        API_TITLE="WYPS",
        API_VERSION=version("wyps"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX=API_ROOT,
        API_SPEC_OPTIONS={
            "info": {"description": "Reading needs no token. Get one from `POST /players`."},
            "servers": [{"url": settings.public_url or "/"}],
        },
    )
    # No view or hook is a coroutine, and Flask would inspect each of them on every request.
    app.ensure_sync = lambda func: func  # type: ignore[method-assign]
    app.json.sort_keys = False  # type: ignore[attr-defined]
    api = Api(app)
    api.DEFAULT_ERROR_RESPONSE_NAME = None
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for feature in _RESOURCES:
        api.register_blueprint(feature.route.blueprint)
    app.register_blueprint(api_browser.pages)
    errors.register(app)
    app.before_request(lambda: refuse_nul_in_address(request))
    app.after_request(_with_safe_headers)

    backend = Backend(settings, _CONNECTIONS)
    app.extensions["wyps"] = Context(backend)
    app.extensions["live_games"] = LiveGames(backend, as_json)
    limits = admission.Admission(settings)
    app.before_request(limits.admit)
    app.after_request(limits.settle)
    for feature in (signing, live, probes, site):
        feature.install(app)
    return app


def _with_safe_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Content-Security-Policy", _CONTENT_POLICY)
    return response
