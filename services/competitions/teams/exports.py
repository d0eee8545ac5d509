"""What the exported files of a team tournament hold. `names` are of teams and players, by id."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from wyps._services.competitions.teams import fide, projection
from wyps._services.competitions.teams.results import MatchResult, results_of
from wyps._services.competitions.teams.standings import team_standings
from wyps._services.competitions.teams.views import Side, TeamScoreView
from wyps._services.competitions.tournaments.formats import trf
from wyps._services.competitions.tournaments.formats.trf import Cell, Report, Row
from wyps._services.competitions.tournaments.state import Tournament

Sheet = list[list[str | float]]

_SIDES: tuple[Side, Side] = ("home", "away")


def teams_sheet(tournament: Tournament, names: Mapping[str, str]) -> Sheet:
    rounds = [f"round {number}" for number in range(1, len(tournament.rounds) + 1)]
    heading = ["line", "rank", "team", "match points", "board points", *tournament.terms.tiebreaks]
    sheet: Sheet = [[*heading, *rounds]]
    for line, row in enumerate(projection.table(tournament, with_results=True), 1):
        points = row["match_points"], row["board_points"], *row["tiebreaks"].values()
        sheet.append(
            [line, row["rank"], names[row["team_id"]], *points, *map(_cell, row["results"])]
        )
    return sheet


def _cell(result: TeamScoreView) -> str:
    """`12h 3:1` is a win at home against line 12, and `*` marks a match that is unfinished."""
    if result["opponent"] is None:
        return "bye" if result["bye"] else ""
    opponent = f"{result['opponent_line']}{'h' if result['at_home'] else 'a'}"
    return (
        f"{opponent} {result['board_points']}:{result['conceded']}{'*' * (not result['finished'])}"
    )


def boards_sheet(tournament: Tournament, names: Mapping[str, str]) -> Sheet:
    sheet: Sheet = [["board", "rank", "player", "team", "points", "rounds", "games"]]
    for table in projection.by_board(tournament):
        for row in table["standings"]:
            who = names[row["player"]], names[row["team_id"]]
            figures = row["points"], row["rounds"], row["games"]
            sheet.append([table["board"], row["rank"], *who, *figures])
    return sheet


def as_trf(tournament: Tournament, names: Mapping[str, str], heading: Report) -> str:
    """With the team records of TRF-2026. A round that is being played is left out."""
    rounds = results_of(tournament)
    running = [r.round for each in rounds for r in each if not r.is_finished]
    rounds = rounds[: min(running) - 1] if running else rounds
    tournament = replace(tournament, rounds=tournament.rounds[: len(rounds)])
    table = {row.team: row for row in team_standings(tournament)}
    seeding = tournament.teams.seeding or tuple(table)
    tournament = replace(tournament, teams=replace(tournament.teams, seeding=seeding))
    squads = {team: _all_players(tournament, team) for team in seeding}
    numbers = {p: n for n, p in enumerate((p for squad in squads.values() for p in squad), 1)}
    has_next = tournament.terms.format == "swiss" and not tournament.is_over
    cells = {
        player: [Cell()] * (len(rounds) + (has_next and team not in tournament.teams.active()))
        for team, squad in squads.items()
        for player in squad
    }
    results = [result for each in rounds for result in each]
    for result in results:
        for player, cell in _cells(result, numbers):
            cells[player][result.round - 1] = cell
    rows = tuple(
        Row(number, names[p], tournament.entrants[p].rating, cells=tuple(cells[p]))
        if p in tournament.entrants
        else Row(number, "(no player)", cells=tuple(cells[p]))
        for p, number in numbers.items()
    )
    lines = [
        fide.team_line(
            place,
            names[team],
            [numbers[player] for player in squad],
            (table[team].match_points, table[team].board_points),
            table[team].rank,
        )
        for place, (team, squad) in enumerate(squads.items(), 1)
    ]
    lines += fide.particulars(tournament, rounds)
    lines += (line for result in results for line in _line_ups(result, seeding, numbers))
    comment = f"Round {min(running)} is being played, and is left out." if running else ""
    kind = heading.kind.replace("Individual", "Team")
    report = replace(heading, rows=rows, kind=kind, comment=comment, tiebreaks="")
    return trf.write(report) + "".join(f"{line}\r\n" for line in lines)


def _all_players(tournament: Tournament, team: str) -> list[str]:
    """Its squad, those who have played for it, and stand-ins: gacrux needs one for each board."""
    teams = tournament.teams
    squad = [p for p in teams.by_id[team].players if teams.team_of.get(p, team) == team]
    former = [player for player, their in teams.played_for.items() if their == team]
    own = [p for p in dict.fromkeys((*squad, *former)) if teams.played_for.get(p, team) == team]
    return own + [f"{team} {board}" for board in range(len(own), tournament.terms.boards or 0)]


def _cells(result: MatchResult, numbers: Mapping[str, int]) -> Iterator[tuple[str, Cell]]:
    for each in result.boards:
        seats = each.board.home, each.board.away
        for side, player, other in zip(_SIDES, seats, reversed(seats), strict=True):
            if player and other:
                yield player, fide.cell_of(each, side, numbers[other])
            elif player:
                yield player, Cell(result="+")


def _line_ups(
    result: MatchResult, seeding: tuple[str, ...], numbers: Mapping[str, int]
) -> Iterator[str]:
    """Who was on which board, and who won a match that has no game to show it."""
    match = result.match
    if match.away is None:
        return
    home, away = (seeding.index(team) + 1 for team in (match.home, match.away))
    if not any(each.game for each in result.boards):
        outcome = "".join("+" if points else "-" for points in result.match_points)
        if outcome != "++":
            yield f"330 {outcome} {result.round:>3} {home:>3} {away:>3}"
    for own, other, named in ((home, away, match.home_line_up), (away, home, match.away_line_up)):
        boards = "".join(f" {numbers.get(player or '', 0):04}" for player in named)
        yield f"300 {result.round:>3} {own:>3} {other:>3}{boards}"
