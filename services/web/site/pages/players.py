"""Leaderboards and profiles."""

from flask import Blueprint, render_template

from wyps._services.clubs import queries as clubs
from wyps._services.competitions.series import queries as series
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.core.paging import Page
from wyps._services.games import queries as games
from wyps._services.players import blocks
from wyps._services.players import queries as players
from wyps._services.ratings import profiles
from wyps._services.ratings import queries as ratings
from wyps._services.ratings.profiles import PlayerView
from wyps._services.web.http.context import backend
from wyps._services.web.schemas.games import GamesQuery
from wyps._services.web.schemas.players import PlayersQuery
from wyps._services.web.schemas.ratings import LeaderboardQuery
from wyps._services.web.site import visitor
from wyps._services.web.site.address import asked, asked_id, asked_page

pages = Blueprint("player_pages", __name__)


@pages.get("/players")
def leaderboard() -> str:
    variant, part = asked_id("variant") or "standard", asked("name")
    ratings.require_known(variant)
    page: Page[PlayerView] | Page[ratings.Leader]
    with backend().connection() as connection:
        if part:
            page = profiles.search(connection, asked_page(PlayersQuery, contains=part))
        else:
            kind = asked("kind") or "people"
            filter = asked_page(LeaderboardQuery, provisional=not asked("established"), kind=kind)
            page = ratings.leaderboard(connection, variant, filter)
    return render_template("players.html", page=page, variant=variant, part=part)


@pages.get("/players/<name>")
def profile(name: str) -> str:
    filters = {field: asked(field) for field in ("opponent", "result", "variant")}
    me = visitor.current()
    with backend().connection() as connection:
        player = profiles.read(connection, name)
        is_blocked = me and blocks.has_blocked(connection, me.id, player["id"])
        rated = player["ratings"]
        variant = asked_id("variant") or max(rated, key=lambda variant: rated[variant]["games"])
        changes = ratings.history(connection, player["id"], variant, {"limit": 200})
        trophies = tournaments.trophies(connection, name, limit=24, viewer=me.id if me else None)
        of_series = series.trophies(connection, name, limit=12)
        member_of = clubs.search(connection, member=name, status="open", limit=20)
        filter = asked_page(GamesQuery, player=name, limit=12, **filters)
        page, similar = Page[games.GameView]([], None), None
        if "opponent" in filter and not players.find(connection, filter["opponent"]):
            similar = players.search(connection, {"contains": filter["opponent"], "limit": 8}).items
        else:
            page = games.search(connection, filter)
    return render_template(
        "profile.html",
        player=player,
        is_blocked=is_blocked,
        variant=variant,
        changes=changes.items,
        trophies=[*of_series.items, *trophies.items],
        clubs=member_of.items,
        similar=similar,
        page=page,
    )
