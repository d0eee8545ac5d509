"""A cross table as WYPS exports it: a row for each player, with cells such as `12b1`."""

import re
from contextlib import suppress
from typing import get_args

from wyps._engine.errors import quoted
from wyps._services.competitions.imports.cells import name_in, number_in
from wyps._services.competitions.imports.past import NO_DRAWS, Meeting, PastResults, Person
from wyps._services.competitions.tournaments.events import TieBreak
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Row, Table, key_of

_ROUND = re.compile(r"round(\d{1,4})")
_GAME = re.compile(r"(\d{1,4}) ?([bw]) ?(.+)")
_OPPOSITES = ("10", "01", "+-", "-+", "--")
_TIEBREAKS: dict[str, TieBreak] = {key_of(name): name for name in get_args(TieBreak)}


def fits(keys: list[str]) -> bool:
    return {"line", "player"} <= set(keys) and any(map(_ROUND.fullmatch, keys))


def read(table: Table) -> PastResults:
    at = {key: column for column, key in reversed([*enumerate(table.keys)])}
    rows: dict[int, Row] = {}
    people = []
    for row in table.rows:
        if len(row.filled) == 1 and not row.text(at["player"]):
            table.warnings.append(f"Row {row.number} is no player, and was left out.")
            continue
        with table.naming(row):
            line = number_in(table, row, at["line"])
            if line is None or rows.setdefault(line, row) is not row:
                raise Invalid("it needs a `line` number of its own")
            rating, rank = (number_in(table, row, at.get(key)) for key in ("rating", "rank"))
            name = name_in(table, row, at["player"])
            people.append(Person(name, f"row {row.number}", rating, rank))
    found = ((_ROUND.fullmatch(key), column) for column, key in enumerate(table.keys))
    columns = sorted((int(round[1]), column) for round, column in found if round)
    meetings = [m for round, column in columns for m in _meetings(table, rows, round, column)]
    past = PastResults(people, meetings, columns[-1][0], table.layout, table.warnings)
    past.format = "knockout" if "roundreached" in at else None
    past.tiebreaks = tuple(
        _TIEBREAKS[key] for key in dict.fromkeys(table.keys) if key in _TIEBREAKS
    )
    for name in past.tiebreaks:
        # They only help to tell a Swiss from a round robin.
        with suppress(ValueError):
            texts = (row.text(at[key_of(name)]) for row in rows.values())
            past.stated[name] = [float(text.replace(",", ".")) for text in texts]
    return past


def _meetings(table: Table, rows: dict[int, Row], round: int, column: int) -> list[Meeting]:
    index, meetings = {line: n for n, line in enumerate(rows)}, []
    cells = {line: row.text(column).lower() for line, row in rows.items()}
    for line, text in cells.items():
        if text == "bye":
            meetings.append(Meeting(round, index[line], None, "black", played=False))
        elif text:
            with table.naming(rows[line]):
                opponent, colour, results = _game(cells, line, round)
            if colour == "b":
                is_won, is_lost = results[0] in "1+", results[1] in "1+"
                meetings.append(
                    Meeting(
                        round,
                        index[line],
                        index[opponent],
                        "black" if is_won else "white" if is_lost else None,
                        played="1" in results,
                    )
                )
    return meetings


def _game(cells: dict[int, str], line: int, round: int) -> tuple[int, str, str]:
    """The opponent's line, the colour, and both players' results."""
    what = f"{quoted(cells[line])} in round {round}"
    if not (own := _GAME.fullmatch(cells[line])):
        raise Invalid(f"{what} is no result: a win as Black against line 12 is 12b1")
    if own[3] in ("=", "½", "0.5", "0,5", "1/2"):
        raise Invalid(f"{what} {NO_DRAWS}")
    if own[3] == "*":
        raise Invalid(f"{what} has no result yet: only a finished tournament can be imported")
    other = _GAME.fullmatch(cells.get(int(own[1]), ""))
    if not other or int(other[1]) != line or other[2] == own[2]:
        raise Invalid(f"{what} is not in line {own[1]} too")
    if own[3] + other[3] not in _OPPOSITES:
        raise Invalid(f"{what} disagrees with {quoted(other[0])} in line {own[1]}")
    return int(own[1]), own[2], own[3] + other[3]
