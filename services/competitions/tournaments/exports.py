"""The cross table, and the files made from it."""

import csv
import io
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from wyps._services.competitions.teams import exports as teams
from wyps._services.competitions.tournaments import rulings
from wyps._services.competitions.tournaments.events import Format, TieBreak
from wyps._services.competitions.tournaments.formats import trf
from wyps._services.competitions.tournaments.scores import Score, report_of
from wyps._services.competitions.tournaments.standings import Standing, standings
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.views import CrossTableRow, ScoreView
from wyps._services.core.lines import one_line
from wyps._services.core.refusals import StateConflict

# A spreadsheet that opens a CSV takes a cell that begins with one of these for a formula.
FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")

# FIDE's codes.
TRF_TIEBREAKS: dict[TieBreak, str] = {
    "buchholz-cut-1": "BH/C1",
    "buchholz": "BH",
    "sonneborn-berger": "SB",
    "head-to-head": "DE",
    "wins": "WON",
}
_TRF_KINDS: dict[Format, str] = {
    "swiss": "Individual: Swiss-System",
    "round-robin": "Individual: Round-Robin",
    "knockout": "Individual: Knockout",
}


@dataclass(frozen=True)
class Table:
    tournament: Tournament
    title: str
    names: dict[str, str]
    rows: list[Standing]
    scores: dict[str, list[Score]]


def cross_table(table: Table) -> list[CrossTableRow]:
    lines = {row.player: line for line, row in enumerate(table.rows, 1)}

    def result(score: Score) -> ScoreView:
        return ScoreView(
            round=score.round,
            opponent=table.names.get(score.opponent or ""),
            opponent_line=lines.get(score.opponent or ""),
            colour=score.colour,
            game=score.game,
            points=score.points,
            played=score.played,
            finished=score.finished,
            ruled=score.ruled,
        )

    return [
        {
            **row.view(table.names[row.player]),
            "line": lines[row.player],
            "rating": table.tournament.entrants[row.player].rating,
            "results": list(map(result, table.scores[row.player])),
        }
        for row in table.rows
    ]


def _cell(result: ScoreView) -> str:
    """`12b1` is a win as Black against line 12. `+` and `-` are forfeits, and `*` is unfinished."""
    if result["colour"] is None:
        return "bye" if result["points"] else ""
    outcome = ("01" if result["played"] else "-+")[result["points"]] if result["finished"] else "*"
    # An arena's house bots have no line.
    opponent = result["opponent_line"] or f"{result['opponent']} "
    return f"{opponent}{result['colour'][0]}{outcome}"


def _sheet(table: Table) -> list[list[str | float]]:
    rows = cross_table(table)
    tiebreaks = list(rows[0]["tiebreaks"] if rows else table.tournament.terms.tiebreaks)
    rounds = [f"round {result['round']}" for row in rows[:1] for result in row["results"]]
    if table.tournament.floor:
        most = max(map(len, table.scores.values()), default=0)
        rounds = [f"game {number}" for number in range(1, most + 1)]

    def line(row: CrossTableRow) -> list[str | float]:
        place: list[str | float] = [row["line"], row["rank"], row["player"], row["rating"]]
        cells = [*map(_cell, row["results"]), *[""] * (len(rounds) - len(row["results"]))]
        return [*place, row["points"], *row["tiebreaks"].values(), *cells]

    heading: list[str | float] = ["line", "rank", "player", "rating", "points", *tiebreaks, *rounds]
    sheet = [heading, *map(line, rows)]
    if not (_notes_on_rulings(table) or any(row.ruled for row in table.rows)):
        return sheet
    return [[*cells, *more] for cells, more in zip(sheet, _columns_of_rulings(table), strict=True)]


def _columns_of_rulings(table: Table) -> list[list[str | float]]:
    """Columns of their own, so that the cells of the rounds read the same with or without them."""
    played = {row.player: row for row in standings(rulings.as_played(table.tournament))}
    columns: list[list[str | float]] = [["ruled", "rank as played", "points as played", "note"]]
    for row in table.rows:
        then, note = played[row.player], "" if columns[1:] else " ".join(_notes_on_rulings(table))
        columns.append([_rounds_ruled(table, row.player), then.rank, then.points, note])
    return columns


def _rounds_ruled(table: Table, player: str) -> str:
    if table.tournament.floor:
        return ", ".join(f"game {n}" for n, s in enumerate(table.scores[player], 1) if s.ruled)
    rounds = dict.fromkeys(score.round for score in table.scores[player] if score.ruled)
    return ", ".join(f"round {round}" for round in rounds)


def _notes_on_rulings(table: Table) -> list[str]:
    ruled = rulings.rulings_of(table.tournament)
    notes = ["Rulings changed the podium."] if ruled["podium_changed"] else []
    if (former := ruled["tiebreaks_at_start"]) is not None:
        old, new = (", ".join(t) or "none" for t in (former, table.tournament.terms.tiebreaks))
        notes.append(f"The tie-breaks were changed after the start, from {old} to {new}.")
    return notes


def _comments_on_rulings(table: Table) -> list[str]:
    """FIDE's format has no mark for a ruling. Players are named by their start numbers."""
    numbers = {player: number for number, player in enumerate(table.scores, 1)}
    return _notes_on_rulings(table) + [
        f"Round {score.round}: the result of {numbers[player]} against "
        f"{numbers[score.opponent or '']} was ruled."
        for player, own in table.scores.items()
        for score in own
        if score.ruled and score.colour == "black"
    ]


def _sheets(table: Table) -> dict[str, teams.Sheet]:
    """By title. A CSV has room for only the first."""
    if not table.tournament.terms.boards:
        return {"Standings": _sheet(table)}
    # A team's name, unlike a player's, can hold any character.
    names = {id: one_line(name) for id, name in table.names.items()}
    return {
        "Standings": teams.teams_sheet(table.tournament, names),
        "Boards": teams.boards_sheet(table.tournament, names),
        "Players": _sheet(table),
    }


def as_csv(table: Table) -> bytes:
    def harmless(value: str | float) -> str:
        if isinstance(value, str):
            return f"'{value}" if value.startswith(FORMULA_STARTS) else value
        return f"{value:.10g}"

    text = io.StringIO()
    # Always quoted: a spreadsheet that splits at semicolons must not find a formula inside a name.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows(map(harmless, row) for row in _sheets(table)["Standings"])
    # Without the mark, Excel reads the names in its own code page.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in _sheets(table).items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "D2"
        for row in rows:
            sheet.append(row)
        for column in sheet.iter_cols():
            column[0].font = Font(bold=True)
            width = 2 + max(len(str(cell.value)) for cell in column)
            sheet.column_dimensions[column[0].coordinate.removesuffix("1")].width = width
            for cell in column:
                if isinstance(cell.value, str):
                    # openpyxl would store a name such as =1+1 as a formula.
                    cell.data_type = "s"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_trf(table: Table) -> bytes:
    """Other programs refuse a game without a result, or take it for a double forfeit."""
    tournament, comment = table.tournament, ""
    if tournament.terms.format not in _TRF_KINDS:
        raise StateConflict(
            f"FIDE's report needs rounds, which this {tournament.terms.format} has not: "
            "export it as csv or xlsx"
        )
    if tournament.terms.boards:
        heading = _with_particulars(trf.Report((), table.title), tournament)
        return teams.as_trf(tournament, table.names, heading).encode()
    running = [s.round for own in table.scores.values() for s in own if not s.finished]
    if running and tournament.terms.format == "swiss":
        # Half a round would be paired from as if it were whole.
        tournament = replace(tournament, rounds=tournament.rounds[: min(running) - 1])
        comment = f"Round {min(running)} is being played, and is left out."
    elif running:
        comment = "Games that have no result yet are left out."
    ranks = {row.player: row.rank for row in table.rows}
    report = report_of(tournament, table.title, table.names, ranks)
    rows = tuple(
        replace(row, cells=tuple(trf.Cell() if c.result == " " else c for c in row.cells))
        for row in report.rows
    )
    report = replace(report, rows=rows, comment="\n".join([comment, *_comments_on_rulings(table)]))
    return trf.write(_with_particulars(report, tournament)).encode()


def _with_particulars(report: trf.Report, tournament: Tournament) -> trf.Report:
    """What an import needs to give the same table on the same days."""

    def day(time: int | None) -> str:
        return f"{datetime.fromtimestamp(time // 1000, UTC):%Y/%m/%d}" if time else ""

    terms, ended = tournament.terms, tournament.last_day or tournament.last_result_at
    return replace(
        report,
        start_date=day(tournament.paired_at[0] if tournament.paired_at else terms.starts_at),
        end_date=day(ended if tournament.is_over else None),
        kind=_TRF_KINDS[terms.format],
        tiebreaks=",".join(["PTS", *(TRF_TIEBREAKS[name] for name in terms.tiebreaks)]),
    )
