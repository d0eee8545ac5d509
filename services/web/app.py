"""The Flask app: every feature's routes, under one OpenAPI document."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from flask import Flask, Response, request
from flask_smorest import Api

from services.core.backend import Backend
from services.core.settings import Settings
from services.games import api as games
from services.games.live import LiveGames
from services.http.context import Context
from services.http.reading import LARGEST_BODY, refuse_nul_in_address
from services.http.routes import API_ROOT
from services.web import api_browser, problems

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
    for feature in _modules("*/*api.py"):
        api.register_blueprint(feature.route.blueprint)
    app.register_blueprint(api_browser.pages)
    problems.register(app)
    app.before_request(lambda: refuse_nul_in_address(request))
    app.after_request(_with_safe_headers)

    backend = Backend(settings, _CONNECTIONS)
    app.extensions["wyps"] = Context(backend)
    app.extensions["live_games"] = LiveGames(backend, games.as_json)
    for feature in _modules("*/in_web.py"):
        feature.install(app)
    return app


def _modules(pattern: str) -> list[ModuleType]:
    """A feature has its routes in `*api.py`, and any hooks, pages or threads in `in_web.py`."""
    files = sorted(Path(__file__).parents[1].glob(pattern))
    return [import_module(f"services.{file.parent.name}.{file.stem}") for file in files]


def _with_safe_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Content-Security-Policy", _CONTENT_POLICY)
    return response
