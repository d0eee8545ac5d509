"""Which routes have which limits. docs/operating.md promises these."""

import pytest

from wyps._services.web.limits import declared

HEAVY_FOR_COMPETITIONS = [
    f"POST /{kind}{path}"
    for kind in ("tournaments", "leagues")
    for path in ("", "/<id>/roster", "/<id>/roster/preview", "/<id>/announcements", "/<id>/appeals")
]
WITH_CALENDARS = (
    "tournaments/<id>",
    "leagues/<id>",
    "championships/<id>",
    "series/<id>",
    "clubs/<id>",
    "players/<name>",
)
ROUTES = {
    "ACCOUNTS": [
        f"POST /{path}"
        for path in ("players", "guests", "tokens", "claim", "reset", "reset-requests")
    ],
    "HEAVY_WRITES": [
        *HEAVY_FOR_COMPETITIONS,
        *(f"POST /{kind}/<id>/teams" for kind in ("tournaments", "leagues")),
        *(f"POST /{kind}/<id>/invite" for kind in ("tournaments", "leagues")),
        *(f"{method} /me/email" for method in ("PUT", "PATCH", "DELETE")),
        *(
            f"POST /clubs/<id>/{act}"
            for act in ("join", "invite", "close", "roster", "roster/preview", "announcements")
        ),
        "POST /clubs",
        "PATCH /clubs/<id>",
        "POST /series",
        "POST /series/<id>/add",
        "POST /tournaments/<id>/playoff",
        "POST /tournaments/import",
        "POST /tournaments/import/preview",
        "POST /analysis",
        "POST /games/<id>/review",
        "POST /reports",
        "POST /players/<name>/fair-play",
    ],
    "DOWNLOADS": [
        "GET /tournaments/<id>/record",
        "GET /tournaments/<id>/export.<format>",
        "GET /leagues/<id>/seasons/<int:season>/record",
        "GET /series/<id>/record",
        "GET /players/<name>/history",
        "GET /lexicons/<id>/file",
        "GET /me/data",
        *(f"GET /{kind}/<id>/tables.zip" for kind in ("tournaments", "leagues")),
        *(f"GET /{path}" for path in ("events", "heads", "checkpoints", "statement")),
    ],
    "QUESTIONS": [
        "POST /analysis",
        "GET /games/<id>/legal-moves",
        "POST /problems/<id>/attempts",
        "GET /players/<name>/fair-play",
    ],
    "FEEDS": [
        *(f"GET /{of}/calendar{end}" for of in WITH_CALENDARS for end in ("", ".ics")),
        "GET /clubs/<id>/results.atom",
    ],
    "PICTURES": ["GET /games/<id>/board.png"],
    "MESSAGES": ["POST /games/<id>/messages"],
    "OPEN_GAMES": ["POST /games", "POST /games/<id>/rematch"],
    "STREAMS": ["GET /games/<id>/stream", "GET /me/stream", "GET /live", "GET /embed/live"],
    "OWN_PASSWORD": ["PUT /me/password", "PUT /me/email", "DELETE /me"],
    "NAMED_PASSWORD": ["POST /tokens"],
    "UNLIMITED": ["GET /healthz", "GET /readyz", "GET /assets/<edition>/<path:name>"],
}


@pytest.fixture(scope="module")
def limits_by_route(declared_routes):
    return {
        f"{method} {rule.rule.removeprefix('/api/v1')}": declared.limits_of(view)
        for rule, view in declared_routes
        for method in rule.methods - {"HEAD", "OPTIONS"}
        # A page may have the address of a route, and must not hide its limits.
        if declared.limits_of(view)
    }


@pytest.mark.parametrize("name", ROUTES)
def test_a_limit_is_on_exactly_these_routes(limits_by_route, name):
    limit = getattr(declared, name)
    found = {route for route, limits in limits_by_route.items() if limit in limits}
    assert found == set(ROUTES[name])
