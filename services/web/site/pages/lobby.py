"""The front page, and setting up a game."""

from flask import Blueprint, render_template

from wyps._events.connection import Connection, now
from wyps._services.clubs import queries as clubs
from wyps._services.competitions.leagues import queries as leagues
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.views import TournamentSummary
from wyps._services.games import queries as games
from wyps._services.games.queries import GameView
from wyps._services.lexicons import queries as lexicons
from wyps._services.ratings import profiles
from wyps._services.ratings import queries as ratings
from wyps._services.study.problems import queries as problems
from wyps._services.study.problems import solved
from wyps._services.web.http.context import backend
from wyps._services.web.site import lessons, snapshots, turns, visitor
from wyps._services.web.site.address import asked

pages = Blueprint("lobby", __name__)


@pages.get("/")
def lobby() -> str:
    me, you = visitor.name(), visitor.current()
    competitions = snapshots.followed("competitions").read(_competitions)
    read = snapshots.followed("games").read
    running, for_anyone = read(_running), read(_open_challenges)
    mine, challenges = [], [game for game in for_anyone if not me or game["creator"] != me]
    with backend().connection() as connection:
        if me:
            mine, challenges = (
                _my_games(connection, me),
                _my_challenges(connection, me) + challenges,
            )
        my_clubs = me and clubs.search(connection, member=me, status="open", limit=8).items
        leaders = ratings.leaderboard(
            connection, "standard", {"provisional": True, "kind": "people", "limit": 5}
        )
        bots = profiles.search(connection, {"prefix": "bot-", "house": True, "limit": 50})
        problem = problems.of_the_day_if_any(connection)
        is_solved = you and problem and solved.among(connection, you.id, [problem["id"]])
        time = now(connection)
    is_mine = {game["id"] for game in mine}
    others = [game for game in running if game["id"] not in is_mine]
    return render_template(
        "lobby.html",
        mine=mine,
        challenges=challenges,
        running=sorted(others, key=lambda game: game["ply"] == 0)[:4],
        competitions=competitions,
        arenas=snapshots.followed("competitions").read(_arenas),
        clubs=my_clubs,
        leaders=leaders.items,
        bots={bot["name"]: bot for bot in bots.items},
        problem=problem,
        is_solved=is_solved,
        now=time,
        flags={game["id"]: turns.flag_falls(game) for game in (*mine, *running)},
        showcase=lessons.diagrams()["showcase"],
    )


def _my_games(connection: Connection, me: str) -> list[GameView]:
    """Those in which it is my turn come first."""
    waiting = games.search(connection, {"to_move": me, "limit": 48})
    running = games.search(connection, {"player": me, "status": "playing", "limit": 24})
    return list({game["id"]: game for game in (*waiting.items, *running.items)}.values())


def _my_challenges(connection: Connection, me: str) -> list[GameView]:
    return games.search(connection, {"player": me, "status": "invited", "limit": 12}).items


def _open_challenges(connection: Connection) -> list[GameView]:
    return games.search(connection, {"open": True, "limit": 8}).items


def _running(connection: Connection) -> list[GameView]:
    playing = games.search(connection, {"status": "playing", "limit": 12}).items
    # A game at a real board has nothing to watch.
    return [game for game in playing if not game["over_the_board"]]


def _competitions(connection: Connection) -> list[Summary]:
    """Those that are open come first. A league stands for its divisions."""
    playing = tournaments.search(connection, status="playing", limit=8).items
    return [
        *tournaments.search(connection, status="open", limit=5).items,
        *leagues.search(connection, status="open", limit=2).items,
        *[tournament for tournament in playing if not tournament["league"]][:3],
        *leagues.search(connection, status="playing", limit=2).items,
    ]


def _arenas(connection: Connection) -> list[TournamentSummary]:
    """The newest that is running, and that anyone can walk into."""
    playing = tournaments.search(connection, status="playing", format="arena", limit=8).items
    return [
        arena
        for arena in playing
        if arena["open_to_all"] or not arena["club"]
        if not (arena["invitation_only"] or arena["approval"])
        if arena["min_rating"] is None and arena["max_rating"] is None
    ][:1]


@pages.get("/play")
def new_game() -> str:
    with backend().connection() as connection:
        listed = lexicons.listed(connection)
    return render_template("play.html", opponent=asked("opponent"), lexicons=listed)
