"""Tournaments: finding, creating, following and directing them."""

from collections.abc import Sequence

from flask import Blueprint, current_app, render_template, request

from wyps._events.connection import now
from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.calls.queries import open_calls
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.series import queries as series
from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.competitions.tournaments.views import TournamentView
from wyps._services.core.refusals import NotFound
from wyps._services.games import queries as games
from wyps._services.web.http.context import backend
from wyps._services.web.schemas.competitions import LogQuery
from wyps._services.web.schemas.tournaments import AsPlayedQuery, RoundQuery, TournamentsQuery
from wyps._services.web.site import (
    arena_crowds,
    arenas,
    snapshots,
    stages,
    tables,
    team_tables,
    tournament_tables,
    visitor,
)
from wyps._services.web.site.address import asked, asked_page, checked
from wyps._services.web.site.pages.competitions import (
    LISTED_ON_A_PAGE,
    form_for_new,
    require_director,
)
from wyps._services.web.site.snapshots import Snapshot
from wyps._services.web.site.templating import compile_ahead

pages = Blueprint("tournament_pages", __name__)


@pages.get("/tournaments")
def tournaments() -> str:
    filters = asked_page(
        TournamentsQuery, status=asked("status"), director=asked("director"), limit=LISTED_ON_A_PAGE
    )
    snapshots.follow("competitions")
    me = visitor.current()
    with backend().connection() as connection:
        page = queries.search(connection, viewer=me.id if me else None, **filters)
    return render_template("competitions.html", page=page, kind="tournament")


@pages.get("/tournaments/new")
def new_tournament() -> str:
    return form_for_new("tournament")


@pages.get("/tournaments/import")
def import_results() -> str:
    visitor.required()
    return render_template("tournament/import.html")


def _snapshot(id: str) -> Snapshot:
    return snapshots.followed("tournament", id)


def read_followed(id: str) -> TournamentView:
    return _snapshot(id).read(queries.read, id)


def _messages(tournament: TournamentView) -> dict[str, Sequence[object]]:
    """The announcements, with those pinned in its league or entry list, and a director's calls."""
    id, league = tournament["id"], tournament["league"]
    read, director = _snapshot(id).read, visitor.directs(tournament) and visitor.current()
    own = read(announcements.listed, TOURNAMENTS.stream(id))
    from_above = read(announcements.listed, LEAGUES.stream(league)) if league else []
    if entry_list := tournament["entry_list"]:
        from_above = read(announcements.listed, TOURNAMENTS.stream(entry_list))
    return {
        "announcements": own,
        "pinned": [note for note in (*from_above, *own) if note["pinned"]],
        "calls": read(open_calls, id, director.id) if director else [],
    }


def framed(tab: str, tournament: TournamentView, **more: object) -> str:
    path, me = f"/tournaments/{tournament['id']}", visitor.name()
    snapshot = _snapshot(tournament["id"])
    entries = snapshot.once("entries", lambda: tournament_tables.entries(tournament))
    running = snapshot.once("running games", lambda: tournament_tables.running_games(tournament))
    if is_arena := tournament["format"] == "arena":
        with backend().connection() as connection:
            more["now"] = now(connection)
    if me in entries:
        compile_ahead(current_app.jinja_env, "game.html")
    stage = stages.around(snapshot, tournament)
    has_no_play = stage.is_waiting or stage.has_split
    return render_template(
        "stages/direct.html" if tab == "direct" and has_no_play else f"tournament/{tab}.html",
        stage=stage,
        is_arena=is_arena,
        fill_ins=snapshot.once("fill-ins", lambda: tournament_tables.fill_ins(tournament)),
        competition=tournament,
        path=path,
        tab=tab,
        me=me,
        directs=visitor.may_direct(tournament),
        entry=arena_crowds.up_to_date(tournament["id"], entries.get(me or "")),
        sitting_out=snapshot.once("sitting out", lambda: tournament_tables.sitting_out(tournament)),
        my_games=running.get(me, []) if me else [],
        snapshot=snapshot,
        counts_towards=snapshot.read(series.of_tournament, tournament["id"]),
        # A call rings a director's bell at once, however long the crowd waits for changes.
        shows_news=visitor.directs(tournament),
        # A director who is at work is told of their own game, and is not taken away.
        awaits=stage.awaited
        if tab not in ("direct", "rule", "results", "slips", "projector")
        else None,
        **_messages(tournament),
        **more,
    )


def asked_round(tournament: TournamentView) -> int:
    """By default the first that is still being played, or else the last."""
    if tournament["format"] == "arena":
        # Its pages show all its waves together.
        return len(tournament["rounds"])
    rounds = list(enumerate(tournament["rounds"], 1))
    running = (n for n, r in rounds if any(p["game"] and not p["reason"] for p in r["pairings"]))
    number = request.args.get("round", type=int) or next(running, len(rounds))
    if rounds and not 1 <= number <= len(rounds):
        raise NotFound(f"round {number} has not been paired")
    return number if rounds else 0


def _asked_as_played() -> bool:
    return bool(checked(AsPlayedQuery, as_played=asked("as_played")).get("as_played"))


@pages.get("/tournaments/<id>")
def standings(id: str) -> str:
    tournament, snapshot, me = read_followed(id), _snapshot(id), visitor.name()
    round = checked(RoundQuery, round=asked("round")).get("round")
    as_played = _asked_as_played()
    if tournament["boards"]:
        return framed(
            "teams/standings",
            tournament,
            rows=team_tables.standings(snapshot, tournament, round, as_played),
            round=round,
            as_played=as_played,
            tiebreaks=tournament_tables.tiebreaks(tournament, as_played),
        )
    table = snapshot.once(
        ("standings", round, as_played),
        lambda: tournament_tables.standings(snapshot, tournament, round, as_played),
    )
    if round is None and not as_played and tournament["rounds"]:
        table = stages.around(snapshot, tournament).with_the_cut(table)
    if not tournament["rounds"]:
        entrants = snapshot.once("entrants", lambda: tournament_tables.entrants(tournament))
        return framed("standings", tournament, rows=entrants.page(me))
    if tournament["format"] == "arena":
        return framed(
            "arena",
            tournament,
            rows=table.page(me),
            as_played=as_played,
            tiebreaks=tournament_tables.tiebreaks(tournament, as_played),
            overview=arenas.overview(snapshot, tournament, me),
        )
    is_knockout = tournament["format"] == "knockout"
    bracket = snapshot.once("bracket", lambda: tables.bracket(tournament)) if is_knockout else []
    return framed(
        "standings",
        tournament,
        rows=table.page(me),
        bracket=bracket,
        third_place=tables.third_place(tournament, bracket),
        round=round,
        as_played=as_played,
        tiebreaks=tournament_tables.tiebreaks(tournament, as_played),
    )


@pages.get("/tournaments/<id>/pairings")
def pairings(id: str) -> str:
    tournament = read_followed(id)
    round = asked_round(tournament)
    # A director's rows have a link more.
    key = "pairings", round, visitor.may_direct(tournament)
    if tournament["boards"]:
        matches = _snapshot(id).once(key, lambda: team_tables.matches(tournament, round))
        return framed("teams/matches", tournament, round=round, rows=matches.page(visitor.name()))
    table = _snapshot(id).once(key, lambda: tournament_tables.pairings(tournament, round))
    return framed("pairings", tournament, round=round, rows=table.page(visitor.name()))


@pages.get("/tournaments/<id>/proposal")
def proposal(id: str) -> str:
    tournament = read_followed(id)
    return framed("proposal", tournament, matches=team_tables.proposed(tournament))


@pages.get("/tournaments/<id>/boards")
def boards(id: str) -> str:
    tournament = read_followed(id)
    round = asked_round(tournament)
    table = _snapshot(id).once(("wall", round), lambda: tournament_tables.wall(tournament, round))
    wall = table.page(visitor.name())
    ids = tuple(pairing["game"] for pairing in wall.rows)
    on_the_wall = snapshots.followed("boards", id).read(games.read_each, ids)
    return framed("boards", tournament, round=round, games=on_the_wall, wall=wall)


@pages.get("/tournaments/<id>/crosstable")
def cross_table(id: str) -> str:
    tournament, snapshot = read_followed(id), _snapshot(id)
    as_played = _asked_as_played()
    if tournament["boards"]:
        rows = snapshot.read(queries.cross_table, id, as_played)["team_rows"]
        return framed("teams/crosstable", tournament, rows=rows, as_played=as_played)
    table = snapshot.once(
        ("cross", as_played), lambda: tournament_tables.cross_table(snapshot, tournament, as_played)
    )
    return framed("crosstable", tournament, rows=table.page(visitor.name()), as_played=as_played)


@pages.get("/tournaments/<id>/log")
def log(id: str) -> str:
    tournament = read_followed(id)
    wanted = asked_page(LogQuery, order="newest", game=asked("game"), version=asked("version"))
    with backend().connection() as connection:
        page = queries.directors_log(connection, id, wanted)
    return framed("log", tournament, page=page)


@pages.get("/tournaments/<id>/direct")
def direct(id: str) -> str:
    tournament = read_followed(id)
    require_director(tournament)
    return framed("direct", tournament, tiebreaks=TIEBREAKS)


@pages.get("/tournaments/<id>/direct/<game>")
def rule(id: str, game: str) -> str:
    tournament = read_followed(id)
    snapshots.follow("board", game)
    with backend().connection() as connection:
        found = games.read(connection, game)
    require_director(tournament)
    if found["tournament"] != id:
        raise NotFound("this tournament has no such game")
    if tournament["format"] == "knockout":
        # The first move in the next round changes what a correction can do.
        snapshots.follow("boards", id)
    with backend().connection() as connection:
        acts = queries.directors_log(connection, id, {"limit": 20, "order": "newest", "game": game})
        too_late = queries.is_too_late_to_reseat(connection, id, game)
    return framed("rule", tournament, game=found, acts=acts.items, too_late=too_late)
