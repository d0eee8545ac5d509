"""The pages of a room with real boards: entering and reporting results, slips, the projector."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Blueprint, render_template
from markupsafe import Markup

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._events.connection import now
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.views import PairingView, TournamentView
from wyps._services.games import queries as games
from wyps._services.games.real_boards import PLAYED
from wyps._services.players.lookalikes import plain
from wyps._services.web.http.context import backend, site
from wyps._services.web.site import snapshots, team_tables, visitor
from wyps._services.web.site.pages.competitions import require_director
from wyps._services.web.site.pages.tournaments import asked_round, framed, read_followed

pages = Blueprint("real_board_pages", __name__)


@dataclass(frozen=True)
class Seat:
    name: str
    # None for someone who sits the round out, or faces an empty board.
    colour: Colour | None
    table: int | None
    opponent: str | None
    points: int | None


def _pairings(tournament: TournamentView, round: int) -> list[PairingView]:
    return tournament["rounds"][round - 1]["pairings"] if round else []


def _for_the_director(tab: str, id: str, **more: object) -> str:
    tournament = read_followed(id)
    require_director(tournament)
    round = asked_round(tournament)
    at_boards = [p for p in _pairings(tournament, round) if p["game"] and p["over_the_board"]]
    # The games of a match are listed as they began, and belong together.
    at_boards.sort(key=lambda pairing: pairing["table"] or 0)
    if tab == "results":
        more["warnings"] = _warnings(id, [pairing["game"] or "" for pairing in at_boards])
    team_of = team_tables.team_names(tournament, round)
    return framed(tab, tournament, round=round, pairings=at_boards, team_of=team_of, **more)


def _warnings(tournament: str, games: list[str]) -> dict[str, str]:
    with backend().connection() as connection:
        found = tournaments.warnings_about(connection, tournament, games)
    return {game: " ".join(sentences) for game, sentences in found.items()}


@pages.get("/tournaments/<id>/results")
def results(id: str) -> str:
    return _for_the_director("results", id)


@pages.get("/tournaments/<id>/slips")
def slips(id: str) -> str:
    is_local = urlsplit(site()).hostname in ("localhost", "127.0.0.1", "::1")
    return _for_the_director("slips", id, site=site(), is_local=is_local, qr_code=_qr_code)


def _qr_code(link: str) -> Markup:
    import segno

    # Trying all eight masks would take most of the page's time.
    code = segno.make_qr(link, error="m", mask=2)
    return Markup(code.svg_inline(omitsize=True, dark="#000", light="#fff"))


@pages.get("/tournaments/<id>/projector")
def projector(id: str) -> str:
    tournament = read_followed(id)
    round = asked_round(tournament)
    pairings = _pairings(tournament, round)
    running = sum(bool(pairing["game"]) and not pairing["reason"] for pairing in pairings)
    with backend().connection() as connection:
        time = now(connection)
    sitting_out = tournament["rounds"][round - 1]["sitting_out"] if round else []
    with_no_game = dict.fromkeys(sitting_out) | dict.fromkeys(
        team_tables.unopposed(tournament, round), 1
    )
    return framed(
        "projector",
        tournament,
        round=round,
        seats=_seats(pairings, with_no_game, numbered=not tournament["over_the_board"]),
        team_of=team_tables.team_names(tournament, round),
        running=running,
        now=time,
    )


def _seats(
    pairings: list[PairingView], with_no_game: dict[str, int | None], numbered: bool
) -> list[Seat]:
    """In the order of the alphabet. Of a match, the latest game. `with_no_game` has points."""
    seats = {name: Seat(name, None, None, None, points) for name, points in with_no_game.items()}
    for board, pairing in enumerate(pairings, 1):
        table = board if numbered and pairing["game"] and not pairing["table"] else pairing["table"]
        for colour in COLOURS:
            if name := pairing[colour]:
                points = int(pairing["winner"] == colour) if pairing["reason"] else None
                seats[name] = Seat(name, colour, table, pairing[opponent(colour)], points)
    return sorted(seats.values(), key=lambda seat: plain(seat.name))


def game_page(id: str, tournament_id: str) -> str:
    """What a slip's code leads to."""
    snapshots.follow("board", id)
    tournament = snapshots.followed("tournament", tournament_id).read(
        tournaments.read, tournament_id
    )
    with backend().connection() as connection:
        game = games.read(connection, id)
    me = visitor.name()
    listed = [(n, p) for n, r in enumerate(tournament["rounds"], 1) for p in r["pairings"]]
    round, pairing = next(((n, p) for n, p in listed if p["game"] == id), (None, None))
    mine = (p for _, p in listed if me and me in (p["black"], p["white"]) and p["game"])
    is_played = game["winner"] is not None and game["reason"] in PLAYED
    return render_template(
        "real_board.html",
        game=game,
        tournament=tournament,
        round=round,
        pairing=pairing,
        colour=next((colour for colour in COLOURS if me and game[colour] == me), None),
        directs=visitor.directs(tournament),
        warning=_warnings(tournament_id, [id]).get(id, "") if visitor.directs(tournament) else "",
        is_played=is_played,
        is_confirmed=is_played and [*game["reports"].values()] == [game["winner"]] * 2,
        next_game=game["reason"] and next((p for p in mine if not p["reason"]), None),
    )
