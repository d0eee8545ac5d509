"""A tournament's long tables, each made once for a snapshot."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.arena.floor import Pause
from wyps._services.competitions.tournaments.views import (
    CrossTableRow,
    EntrantView,
    PairingView,
    ScoreView,
    TournamentView,
)
from wyps._services.players.names import is_house
from wyps._services.web.site import tables
from wyps._services.web.site.long_tables import LongTable
from wyps._services.web.site.snapshots import Snapshot

_BOARDS_ON_A_WALL = 36

Row = Mapping[str, Any]


def player_in(row: Row) -> tuple[str]:
    return (row["player"],)


def _players_in(pairing: PairingView) -> tuple[str, str | None]:
    return pairing["black"], pairing["white"]


def _fills_in(tournament: TournamentView, entrant: EntrantView) -> bool:
    return tournament["format"] == "arena" and is_house(entrant["name"])


def fill_ins(tournament: TournamentView) -> list[str]:
    """The house bots of an arena, which are not among its players."""
    entered = (entrant for entrant in tournament["entrants"] if entrant["status"] == "entered")
    return [entrant["name"] for entrant in entered if _fills_in(tournament, entrant)]


def entrants(tournament: TournamentView) -> LongTable[EntrantView]:
    players = (entrant for entrant in tournament["entrants"] if not _fills_in(tournament, entrant))
    by_rating = sorted(players, key=lambda entrant: -entrant["rating"])
    return LongTable([*by_rating, *tournament["pending"]], lambda entrant: (entrant["name"],))


def entries(tournament: TournamentView) -> dict[str, EntrantView]:
    return {entry["name"]: entry for entry in (*tournament["pending"], *tournament["entrants"])}


def sitting_out(tournament: TournamentView) -> list[str]:
    coming, entrants = len(tournament["rounds"]) + 1, tournament["entrants"]
    return [e["name"] for e in entrants if e["status"] == "entered" and coming in e["skips"]]


def tiebreaks(tournament: TournamentView, as_played: bool) -> list[str]:
    former = tournament["tiebreaks_at_start"]
    return former if as_played and former is not None else tournament["tiebreaks"]


def standings(
    snapshot: Snapshot, tournament: TournamentView, round: int | None, as_played: bool = False
) -> LongTable[Row]:
    table = tournament["standings"]
    if round is not None or as_played:
        table = snapshot.read(queries.table_after, tournament["id"], round, as_played)["standings"]
    gone = {e["name"]: e["status"] for e in tournament["entrants"] if e["status"] != "entered"}
    pausing = (e["name"] for e in tournament["entrants"] if e["presence"] in get_args(Pause))
    gone |= dict.fromkeys(pausing, "paused")
    rows = tables.explained(table, tiebreaks(tournament, as_played))
    podium = tournament["podium"]
    marked = [
        {**row, "absence": gone.get(row["player"]), "has_trophy": row["player"] in podium}
        for row in rows
    ]
    return LongTable(marked, player_in)


def pairings(tournament: TournamentView, round: int) -> LongTable[PairingView]:
    is_arena = tournament["format"] == "arena"
    rows = newest_first(tournament) if is_arena else _pairings_of(tournament, round)
    return LongTable(rows, _players_in)


def wall(tournament: TournamentView, round: int) -> LongTable[PairingView]:
    boards = [pairing for pairing in _pairings_of(tournament, round) if pairing["game"]]
    boards = top_games(tournament) if tournament["format"] == "arena" else boards
    return LongTable(boards, _players_in, size=_BOARDS_ON_A_WALL, parameter="wall")


def newest_first(tournament: TournamentView) -> list[PairingView]:
    return [pairing for round in tournament["rounds"] for pairing in round["pairings"]][::-1]


def top_games(tournament: TournamentView) -> list[PairingView]:
    """The running games, by the place of their better placed player."""
    running = running_games(tournament)
    in_order = (p for row in tournament["standings"] for p in running.get(row["player"], ()))
    return list({pairing["game"]: pairing for pairing in in_order}.values())


def _pairings_of(tournament: TournamentView, round: int) -> list[PairingView]:
    return tournament["rounds"][round - 1]["pairings"] if round else []


def cross_table(snapshot: Snapshot, tournament: TournamentView, as_played: bool) -> LongTable[Row]:
    rows = snapshot.read(queries.cross_table, tournament["id"], as_played)["rows"]
    if tournament["format"] != "round-robin":
        return LongTable(rows, player_in)
    return LongTable([{**row, "against": _by_opponent(row, len(rows))} for row in rows], player_in)


def _by_opponent(row: CrossTableRow, lines: int) -> Sequence[Sequence[ScoreView]]:
    cells: list[list[ScoreView]] = [[] for _ in range(lines)]
    for result in row["results"]:
        if result["opponent_line"]:
            cells[result["opponent_line"] - 1].append(result)
    return cells


def running_games(tournament: TournamentView) -> dict[str | None, list[PairingView]]:
    """By player, the earliest first."""
    found: dict[str | None, list[PairingView]] = {}
    for round in tournament["rounds"]:
        for pairing in round["pairings"]:
            if pairing["game"] and not pairing["reason"]:
                for player in _players_in(pairing):
                    found.setdefault(player, []).append(pairing)
    return found
