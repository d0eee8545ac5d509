"""Reporting, and the moderators' pages."""

from collections.abc import Callable
from typing import cast

from flask import Blueprint, render_template, request

from wyps._events.connection import Connection
from wyps._services.clubs import queries as clubs
from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.leagues import queries as leagues
from wyps._services.competitions.rosters import freeing
from wyps._services.competitions.series import queries as series
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.games import queries as games
from wyps._services.games.chat import queries as chat
from wyps._services.moderation import hiding, log, queue, sanctioning, subjects
from wyps._services.players import administration, hidden_names, roles, sanctions
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery
from wyps._services.web.schemas.moderation import ReportsQuery, SubjectSchema
from wyps._services.web.schemas.players import PlayersQuery
from wyps._services.web.site import visitor
from wyps._services.web.site.address import asked, asked_page, checked

pages = Blueprint("moderation_pages", __name__)

_MOST_LISTED = 20
_READERS: dict[str, Callable[[Connection, str], object]] = {
    "tournament": tournaments.read,
    "league": leagues.read,
    "series": series.read,
    "club": clubs.read,
}


@pages.get("/report")
def report() -> str:
    reporter = visitor.required()
    given: dict[str, object] = {field: asked(field) for field in SubjectSchema().fields}
    named = checked(
        SubjectSchema, **given | {"announcement": request.args.get("announcement", type=int)}
    )
    with backend().connection() as connection:
        subject = subjects.find(connection, reporter.id, cast(subjects.Named, named))
        player = subject.player and players.name_of(connection, subject.player)
        moderators = roles.holders(connection, "moderator").keys() - {subject.player}
    return render_template(
        "moderation/report.html", named=named, subject=subject, player=player, is_heard=moderators
    )


@pages.get("/reports")
def my_reports() -> str:
    reporter = visitor.required()
    with backend().connection() as connection:
        page = queue.filed_by(connection, reporter.id, asked_page(PageQuery))
        moderators = roles.holders(connection, "moderator")
    return render_template("moderation/own.html", page=page, is_heard=moderators)


@pages.get("/moderation")
def reports() -> str:
    moderator = visitor.required_moderator()
    wanted = asked_page(ReportsQuery, status=asked("status"))
    with backend().connection() as connection:
        page = queue.for_moderator(connection, moderator.id, wanted)
    return render_template("moderation/queue.html", page=page, status=wanted["status"])


@pages.get("/moderation/players")
def accounts() -> str:
    visitor.required_moderator()
    part = asked("name")
    with backend().connection() as connection:
        found = part and players.search(connection, asked_page(PlayersQuery, contains=part))
        sanctioned = sanctioning.views_of(connection, sanctions.in_force(connection))
        suspended = administration.suspended(connection)
    return render_template(
        "moderation/accounts.html",
        part=part,
        found=found,
        sanctioned=sanctioned,
        suspended=suspended,
    )


@pages.get("/moderation/log")
def moderators_log() -> str:
    visitor.required_moderator()
    with backend().connection() as connection:
        page = log.read(connection, asked_page(PageQuery))
    return render_template("moderation/log.html", page=page)


@pages.get("/moderation/players/<name>")
def account(name: str) -> str:
    moderator = visitor.required_moderator()
    with backend().connection() as connection:
        player = players.profile(connection, name)
        id = player["id"]
        about_them = queue.QueueFilter(status="all", player=id, limit=_MOST_LISTED)
        known = {
            "is_moderator": roles.is_moderator(connection, id),
            "is_suspended": administration.is_suspended(connection, id),
            "is_unclaimed": bool(freeing.unclaimed_among(connection, [id])),
            "hidden_name": hidden_names.of(connection, id),
            "sanctions": sanctioning.of_player(connection, id),
            "reports": queue.for_moderator(connection, moderator.id, about_them).items,
            "acts": log.read(connection, {"limit": _MOST_LISTED}, id).items,
            "tournaments": tournaments.search(
                connection, every_stage=True, limit=_MOST_LISTED, director=name, unlisted_too=True
            ).items,
            "leagues": leagues.search(
                connection, limit=_MOST_LISTED, director=name, unlisted_too=True
            ).items,
        }
    return render_template("moderation/account.html", player=player, **known)


@pages.get("/moderation/games/<id>")
def game(id: str) -> str:
    moderator = visitor.required_moderator()
    with backend().connection() as connection:
        game = games.read(connection, id)
        is_reported = queue.is_game_reported(
            connection, moderator.id, games.current(connection, id)
        )
        messages = chat.listed(connection, id, hidden_too=True) if is_reported else None
    return render_template("moderation/game.html", game=game, messages=messages)


@pages.get("/moderation/<any(tournaments, leagues, series, clubs):kinds>/<id>")
def competition(kinds: str, id: str) -> str:
    visitor.required_moderator()
    kind = kinds if kinds in _READERS else kinds.removesuffix("s")
    with backend().connection() as connection:
        competition = _READERS[kind](connection, id)
        texts = hiding.texts_of(connection, kind, id)
        announced = announcements.listed(connection, f"{kind}/{id}", hidden_too=True)
    return render_template(
        "moderation/competition.html",
        kind=kind,
        competition=competition,
        texts=texts,
        announcements=announced,
    )
