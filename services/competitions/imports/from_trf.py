"""A finished tournament in FIDE's report file."""

import re

from wyps._engine.errors import quoted
from wyps._services.competitions.imports import dates
from wyps._services.competitions.imports.past import (
    NO_DRAWS,
    Choices,
    DateOrder,
    Meeting,
    PastResults,
    Person,
)
from wyps._services.competitions.tournaments.events import Format, TieBreak
from wyps._services.competitions.tournaments.exports import TRF_TIEBREAKS
from wyps._services.competitions.tournaments.formats import trf
from wyps._services.core.decoding import Text
from wyps._services.core.tables.table import BadTable, Layout, Unclear

_PLAYER_LINE = re.compile(r"^\s*001 ( {3}\d| {2}\d{2}| \d{3}|\d{4}) ")
# The field is 33 wide, and may end on a space.
_FULL_NAME_FIELD = 32
_FORMATS: dict[str, Format] = {"swiss": "swiss", "robin": "round-robin", "knock": "knockout"}
_WINS = "1+W"


def is_trf(text: str) -> bool:
    return any(map(_PLAYER_LINE.match, text.splitlines()))


def read(text: Text, choices: Choices) -> PastResults:
    layout = Layout(encoding=text.encoding, sheet=None, sheets=[], columns=[])
    try:
        report = trf.read(text.text, to_pair=False)
    except trf.BadReport as error:
        raise BadTable(str(error), layout) from None
    lines = enumerate(map(_PLAYER_LINE.match, re.split(r"\r\n|\r|\n", text.text)), 1)
    line_of = {int(found[1]): number for number, found in lines if found}
    people = [
        Person(
            row.name,
            f"line {line_of.get(row.number, '?')}, player {row.number}",
            row.rating or None,
            row.rank or None,
            may_be_cut_short=len(row.name) >= _FULL_NAME_FIELD,
        )
        for row in report.rows
    ]
    past = PastResults(people, [], report.rounds_paired, layout, [], report.title)
    past.meetings = _meetings(report, past)
    past.format = next((f for word, f in _FORMATS.items() if word in report.kind.lower()), None)
    past.tiebreaks = _tiebreaks(report, past.warnings)
    _add_dates(past, report, choices)
    if (report.planned_rounds or 0) > past.rounds:
        past.warnings.append(
            f"The file plans {report.planned_rounds} rounds, and has results for {past.rounds}."
        )
    if text.guess and not all(person.name.isascii() for person in people):
        doubt = f"the file does not name its encoding, and reads best as {text.encoding}"
        if not text.guess.is_likely:
            raise Unclear(f"{doubt}: choose the `encoding`", "encoding", layout)
        past.warnings.append(f"Check the accents: {doubt}.")
    return past


def _meetings(report: trf.Report, past: PastResults) -> list[Meeting]:
    index = {row.number: n for n, row in enumerate(report.rows)}
    meetings = []
    for round in range(1, past.rounds + 1):
        for n, row in enumerate(report.rows):
            cell, where = row.cell(round), f"{past.people[n].place}: round {round} of {row.name}"
            if cell.result in "=D":
                raise BadTable(f"{where} {NO_DRAWS}", past.layout)
            if cell.result == "H":
                raise BadTable(f"{where} is a half-point bye, which {NO_DRAWS}", past.layout)
            if not cell.opponent and cell.result in "UF":
                meetings.append(Meeting(round, n, None, "black", played=False))
            elif cell.opponent and cell.colour == "w":
                other = index[cell.opponent]
                lost = report.rows[other].cell(round).result in _WINS
                played = cell.result not in "+-" and (lost or cell.result in _WINS)
                meetings.append(
                    Meeting(
                        round,
                        n,
                        other,
                        "black" if cell.result in _WINS else "white" if lost else None,
                        played,
                    )
                )
    return meetings


def _tiebreaks(report: trf.Report, warnings: list[str]) -> tuple[TieBreak, ...] | None:
    if not report.tiebreaks:
        return None
    ours = {code: name for name, code in TRF_TIEBREAKS.items()}
    codes = dict.fromkeys(re.split(r"[,\s]+", report.tiebreaks.upper().replace("-", "/")))
    if unknown := [code for code in codes if code not in (*ours, "PTS")]:
        warnings.append(f"Tie-breaks that WYPS lacks are left out: {quoted(', '.join(unknown))}.")
    return tuple(ours[code] for code in codes if code in ours)


def _add_dates(past: PastResults, report: trf.Report, choices: Choices) -> None:
    written = {report.start_date: "line 042", report.end_date: "line 052"}
    written.pop("", None)
    orders: list[DateOrder] = [choices.date_order] if choices.date_order else ["ymd", "dmy", "mdy"]
    try:
        days = dates.read_all(written, orders, past.layout).values()
    except BadTable:
        if choices.date:
            return
        raise
    past.first_day, past.last_day = min(days, default=None), max(days, default=None)
