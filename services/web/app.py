"""The Flask app. All that it is made of stands in the lists here, in the order that counts."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from flask import Response, request
from flask_smorest import Api

from wyps._services.core import loops, outages, presence, rehearsal
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.web import api_browser, background, errors, probes
from wyps._services.web.api import (
    announcements,
    appeals,
    arenas,
    audit,
    bots,
    calendars,
    calls,
    chat,
    clubs,
    coach,
    directing,
    fair_play,
    games,
    imports,
    invitation_links,
    ladder,
    leagues,
    lexicons,
    moderation,
    notices,
    open_log,
    players,
    privacy,
    problems,
    protection,
    ratings,
    real_boards,
    reports,
    rosters,
    series,
    stages,
    tables,
    teams,
    tournaments,
    trophies,
    vacations,
)
from wyps._services.web.http import any_origin
from wyps._services.web.http.context import App
from wyps._services.web.http.fields import ErrorSchema
from wyps._services.web.http.reading import LARGEST_BODY, refuse_nul_in_address
from wyps._services.web.http.routes import API_ROOT
from wyps._services.web.limits.admission import Admission
from wyps._services.web.limits.overload import PageAdmission
from wyps._services.web.live import connected, hub
from wyps._services.web.site import assets, session, sharing, templating
from wyps._services.web.site import errors as error_pages
from wyps._services.web.site.pages import account, embeds, learning, live, lobby, pictures, study
from wyps._services.web.site.pages import calendars as calendar_pages
from wyps._services.web.site.pages import championships as championship_pages
from wyps._services.web.site.pages import clubs as club_pages
from wyps._services.web.site.pages import fair_play as fair_play_pages
from wyps._services.web.site.pages import games as game_pages
from wyps._services.web.site.pages import ladder as ladder_pages
from wyps._services.web.site.pages import leagues as league_pages
from wyps._services.web.site.pages import moderation as moderation_pages
from wyps._services.web.site.pages import players as player_pages
from wyps._services.web.site.pages import real_boards as real_board_pages
from wyps._services.web.site.pages import series as series_pages
from wyps._services.web.site.pages import teams as team_pages
from wyps._services.web.site.pages import tournaments as tournament_pages

# The API, in the order of the OpenAPI document.
_RESOURCES = (
    audit,
    open_log,
    tables,
    bots,
    ladder,
    coach,
    games,
    chat,
    announcements,
    calls,
    clubs,
    invitation_links,
    imports,
    leagues,
    lexicons,
    notices,
    players,
    privacy,
    problems,
    ratings,
    real_boards,
    rosters,
    series,
    stages,
    tournaments,
    arenas,
    directing,
    teams,
    appeals,
    protection,
    reports,
    moderation,
    fair_play,
    trophies,
    vacations,
    calendars,
)

# All that is served outside the API.
_PAGES = (
    api_browser.pages,
    probes.pages,
    assets.pages,
    session.pages,
    live.pages,
    lobby.pages,
    game_pages.pages,
    tournament_pages.pages,
    team_pages.pages,
    real_board_pages.pages,
    league_pages.pages,
    series_pages.pages,
    championship_pages.pages,
    club_pages.pages,
    player_pages.pages,
    ladder_pages.pages,
    account.pages,
    moderation_pages.pages,
    fair_play_pages.pages,
    learning.pages,
    study.pages,
    calendar_pages.pages,
    embeds.pages,
    pictures.pages,
)

_CONNECTIONS, _CONNECTIONS_FOR_MOVES = 8, 8
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; "
)
_POLICY_OF_A_PAGE = _CONTENT_POLICY + "form-action 'self'; frame-ancestors 'none'"
_POLICY_OF_AN_EMBED = _CONTENT_POLICY + "form-action 'none'"


def create_app(settings: Settings) -> App:
    app = App(__name__, Backend(settings, _CONNECTIONS), Backend(settings, _CONNECTIONS_FOR_MOVES))
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    # No view or hook is a coroutine, and Flask would inspect each of them on every request.
    app.ensure_sync = lambda func: func  # type: ignore[method-assign]
    app.json.sort_keys = False  # type: ignore[attr-defined]
    _add_api(app)
    for pages in _PAGES:
        app.register_blueprint(pages)
    _add_hooks(app)
    errors.register(app)
    templating.configure(app.jinja_env)
    return app


def _add_api(app: App) -> None:
    app.config.update(
        API_TITLE="WYPS",
        API_VERSION=version("wyps"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX=API_ROOT,
        API_SPEC_OPTIONS={
            "info": {"description": "Reading needs no token. Get one from `POST /players`."},
            "servers": [{"url": app.backend.settings.public_url or "/"}],
        },
    )
    api = Api(app)
    views, document = app.view_functions, "api-docs.openapi_json"
    # The view is a bound method, which takes no attribute, so `partial` wraps it.
    views[document] = any_origin.for_any_origin(partial(views[document]))
    api.DEFAULT_ERROR_RESPONSE_NAME = None
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    # RFC 9457's name for an error, which generated clients know it by.
    api.spec.components.schema("Problem", schema=ErrorSchema)
    for resource in _RESOURCES:
        api.register_blueprint(resource.route.blueprint)


def _add_hooks(app: App) -> None:
    admission = Admission(app.backend.settings)
    queue = PageAdmission()
    before_each_request: list[Callable[[], None]] = [
        # First, so that a request which another hook refuses has an id too.
        probes.begin_request,
        any_origin.drop_cookies,
        lambda: refuse_nul_in_address(request),
        admission.admit,
        # Last, so that a request which is refused anyway takes no place in the line.
        queue.admit,
    ]
    after_each_request: list[Callable[[Response], Response]] = [
        # Before compression, since it makes a page.
        error_pages.as_page,
        assets.compressed_page,
        session.prolonged,
        connected.track,
        probes.record_request,
        admission.settle,
        _with_safe_headers,
        partial(any_origin.allow, API_ROOT),
    ]
    app.teardown_request(queue.release)
    for before in before_each_request:
        app.before_request(before)
    # Flask runs these from the last that it was given to the first.
    for after in reversed(after_each_request):
        app.after_request(after)


def start_loops(app: App, is_stopping: Callable[[], bool]) -> None:
    """Each with its name, and the seconds that it pauses."""
    backend = app.backend
    for name, seconds, action in (
        ("the heartbeat", outages.BEAT_SECONDS, partial(background.beat, app.for_moves)),
        ("rehearsing", rehearsal.REHEARSE_SECONDS, partial(rehearsal.rehearse, app.for_moves)),
        ("noting who is connected", connected.NOTE_SECONDS, partial(connected.note, app.for_moves)),
        ("forgetting who was", connected.FORGET_SECONDS, partial(connected.forget_old, backend)),
        ("listening for changes", hub.RECONNECT_SECONDS, app.hub.listen),
        ("polling for changes", hub.POLL_TICK_SECONDS, app.hub.poll),
        ("signing", background.CHECKPOINT_SECONDS, partial(background.sign_checkpoint, backend)),
        ("evicting", presence.REPORT_SECONDS, partial(background.evict_frozen_processes, backend)),
        ("saving counters", presence.REPORT_SECONDS, partial(background.save_counters, backend)),
    ):
        loops.repeat(name, seconds, action, until=is_stopping)


def _with_safe_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    policy = _POLICY_OF_AN_EMBED if sharing.is_embedded() else _POLICY_OF_A_PAGE
    response.headers.setdefault("Content-Security-Policy", policy)
    return response
