"""FIDE's Swiss Team Pairing System (C.04.6), by gacrux: type A colours, match points first."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from wyps._services.competitions.teams.events import Match
from wyps._services.competitions.teams.results import (
    BoardResult,
    MatchResult,
    bye_worth,
    results_of,
)
from wyps._services.competitions.teams.views import Side
from wyps._services.competitions.tournaments.formats import dutch, trf
from wyps._services.competitions.tournaments.formats.dutch import NoLegalPairing
from wyps._services.competitions.tournaments.formats.trf import Cell, Report, Row
from wyps._services.competitions.tournaments.state import Tournament

PAIRER = f"{dutch.PAIRER} teams"


def draw(tournament: Tournament, round: int) -> list[Match]:
    """The next round's matches, with any bye last."""
    if len(tournament.teams.active()) < 2:
        raise NoLegalPairing(f"fewer than two teams are left to play round {round}")
    seeding = tournament.teams.seeding
    return [
        Match(seeding[home - 1], seeding[away - 1] if away else None)
        for home, away in _pairs(report_of(tournament), round)
    ]


# A round that was drawn ahead is not worked out again when it starts.
@lru_cache(maxsize=1)
def _pairs(report: str, round: int) -> tuple[tuple[int, int], ...]:
    # Imported late: with networkx it takes a second, and only pairing needs it.
    from wyps._services.competitions.teams import fide_speed

    barred = "a second meeting, or a bye for a team that has had a bye or a match by forfeit"
    return dutch.paired_by(fide_speed.Pairer, report, round, barred)


def report_of(tournament: Tournament) -> str:
    """With one stand-in for each board of each team, so that line-ups play no part in it."""
    teams, boards = tournament.teams, tournament.terms.boards or 0
    rounds = results_of(tournament)
    first = {team: place * boards + 1 for place, team in enumerate(teams.seeding)}
    cells: dict[int, list[Cell]] = {
        first[team] + board: [Cell()] * (len(rounds) + (teams.by_id[team].status != "entered"))
        for team in first
        for board in range(boards)
    }
    for result in (result for round in rounds for result in round):
        home, away = first[result.match.home], first.get(result.match.away or "")
        for index, board in enumerate(result.boards if away else ()):
            cells[home + index][result.round - 1] = cell_of(board, "home", (away or 0) + index)
            cells[(away or 0) + index][result.round - 1] = cell_of(board, "away", home + index)
    rows = tuple(Row(number, "P", cells=tuple(own)) for number, own in cells.items())
    squads = [
        team_line(place, "T", range(number, number + boards))
        for place, number in enumerate(first.values(), 1)
    ]
    lines = [*squads, *particulars(tournament, rounds)]
    return trf.write(Report(rows, "T")).replace("\r", "") + "\n".join(lines) + "\n"


def cell_of(result: BoardResult, side: Side, opponent: int) -> Cell:
    """FIDE's `w` player moves first, and so is our Black."""
    is_black = (side == "home") == (result.board.home_colour == "black")
    outcome = ("01" if result.played else "-+")[result.winner == side]
    return Cell(opponent, "w" if is_black else "b", outcome)


def team_line(
    number: int, name: str, players: Sequence[int], points: tuple[int, int] = (0, 0), rank: int = 0
) -> str:
    name = trf.on_one_line(name)
    return (
        f"310 {number:>3} {name:<32.32}{'':14}{points[0]:>6.1f} {points[1]:>6.1f} "
        f"{rank or number:>3} " + "".join(f" {player:>4}" for player in players)
    )


def particulars(tournament: Tournament, rounds: Sequence[Sequence[MatchResult]]) -> Iterator[str]:
    """The lines of a report that say how its teams are paired and scored."""
    numbers = {team: number for number, team in enumerate(tournament.teams.seeding, 1)}
    is_swiss = tournament.terms.format == "swiss"
    yield f"142 {max(tournament.planned_rounds or 1, len(rounds))}"
    yield "152 W"
    yield f"192 {'FIDE_TEAM_TYPEA_MP_GP' if is_swiss else 'BERGER_TEAM_ROUNDROBIN'}"
    yield "352 " + ("WB" * 99)[: tournament.terms.boards]
    if not is_swiss:
        return
    byes = [next((numbers[r.match.home] for r in each if not r.match.away), 0) for each in rounds]
    match_points, board_points = bye_worth(tournament)
    yield f"320 {match_points:>4.1f} {board_points:>4.1f}" + "".join(f" {n:03}" for n in byes)
    # FIDE would pair two teams again after a forfeit. Here nobody meets twice.
    for result in (result for round in rounds for result in round):
        if result.match.away and not result.is_played:
            home, away = numbers[result.match.home], numbers[result.match.away]
            yield f"260 {result.round + 1:>3} 999 {home:>4} {away:>4}"
