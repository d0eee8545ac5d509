"""Telling what kind of file holds a tournament's results, and reading it."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

from wyps._engine.errors import quoted
from wyps._services.competitions.imports import from_cross_table, from_game_list, from_trf
from wyps._services.competitions.imports.commands import Request
from wyps._services.competitions.imports.decide import Wishes
from wyps._services.competitions.imports.past import (
    MOST_GAMES,
    MOST_PLAYERS,
    MOST_ROUNDS,
    Choices,
    DateOrder,
    PastResults,
)
from wyps._services.competitions.tournaments.events import Format
from wyps._services.core.decoding import Text, text_of
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables import sheets
from wyps._services.core.tables.table import BadTable, key_of, read_table
from wyps._services.core.threads import off_the_event_loop

_NEEDS_HEADER = (
    "this is no TRF, and no row is a header with the columns date, black, white and result "
    "(or winner), or that of an exported cross table"
)
_MOST_WARNINGS = 50


def request_for(
    data: bytes,
    director: str,
    *,
    variant: str,
    size: int,
    name: str | None = None,
    date: datetime.date | None = None,
    format: Format | None = None,
    match: Sequence[str] = (),
    first_name_first: bool = False,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    rated: bool = False,
) -> Request:
    """From the file and the options, as the API and the command line name them."""
    chosen = {}
    for text in match:
        if not (found := re.fullmatch(r"([0-9]{1,4}):([^\0\n]+)", text)):
            raise Invalid(f"match: {quoted(text)} should be a number and a name, like 3:Pat Doyle")
        chosen[int(found[1])] = found[2].strip()
    past = read(data, Choices(encoding, sheet, date, date_order))
    wishes = Wishes(director, name or "", variant, size, format=format, date=date, rated=rated)
    return Request(past, wishes, chosen, first_name_first)


def read(data: bytes, choices: Choices) -> PastResults:
    if text := _as_trf(data, choices):
        past = off_the_event_loop(lambda: from_trf.read(text, choices))
    else:
        table = read_table(data, _fit, _NEEDS_HEADER, "sheet", choices.encoding, choices.sheet)
        if from_cross_table.fits(table.keys):
            past = off_the_event_loop(lambda: from_cross_table.read(table))
        else:
            past = off_the_event_loop(lambda: from_game_list.read(table, choices))
    if not past.games:
        raise BadTable("there is no game in the file", past.layout)
    for count, most, things in (
        (len(past.people), MOST_PLAYERS, "players"),
        (len(past.meetings), MOST_GAMES, "games"),
        (past.rounds, MOST_ROUNDS, "rounds"),
    ):
        if count > most:
            raise BadTable(f"the file has {count} {things}, and the limit is {most}", past.layout)
    if (more := len(past.warnings) - _MOST_WARNINGS) > 0:
        past.warnings[_MOST_WARNINGS:] = [f"There are {more} more such remarks."]
    return past


def _as_trf(data: bytes, choices: Choices) -> Text | None:
    # The reader of tables says what is wrong with an encoding.
    with suppress(ValueError):
        if not sheets.is_workbook(data):
            text = off_the_event_loop(lambda: text_of(data, choices.encoding))
            return text if from_trf.is_trf(text.text) else None
    return None


def _fit(cells: list[str]) -> int:
    keys = list(map(key_of, cells))
    return int(from_cross_table.fits(keys) or from_game_list.fits(keys))
