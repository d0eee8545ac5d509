"""Finding the players in a roster. One bad row refuses the whole file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from wyps._engine.errors import quoted
from wyps._services.competitions.rosters import columns, namesakes
from wyps._services.competitions.rosters.columns import Columns
from wyps._services.competitions.tournaments.exports import FORMULA_STARTS
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import (
    Layout,
    Row,
    Table,
    is_spreadsheet_error,
    read_table,
    words_of,
)
from wyps._services.core.threads import off_the_event_loop
from wyps._services.players import names

LARGEST_RATING = 9999

_NEEDS_HEADER = (
    "the roster needs a header row with a column called name or player; "
    "if it is called something else, choose it as the `name` column"
)
_SUMS = frozenset(
    words_of(
        "total totals sum average count summe gesamt anzahl moyenne totale totaal razem celkem"
    )
    + words_of("итого всего")
)
# How the lines begin that programs print below a list.
_NOTE = re.compile(
    r"[#*©]|[-=_`~]{3}|.*(?:://|www\.|: |:$)|(?:page|seite) \d"
    r"|\d+ (?:players|rows|entries|records)\b"
    r"|(?:generated|exported|printed|created|updated|last updated?|as of|source|stand|erstellt) ",
    re.IGNORECASE,
)
_WORD = re.compile(r"\(?[^\W\d_]+(?:['\u2019-][^\W\d_]+)*[).,:;!?]*")
# What is left of a web page, or UTF-8 that was opened as Windows-1252 and saved again.
_GARBLED = re.compile(r"</\w+>|&#?\w+;|[ÃÂ][^\x00-\x7f]|[ÄÅÐÑ][\x80-\xbf\u2013-\u2122]|â€")
_PARTICLES = frozenset(
    words_of("de del della di da das do dos du la las le los y e van von der den")
)
_NO_RATING = (
    "",
    "-",
    "--",
    "\u2013",
    "\u2014",
    "?",
    "n/a",
    "na",
    "#n/a",
    "nan",
    "none",
    "null",
    "unrated",
    "unr",
    "unr.",
    "nr",
    "nc",
)
_ITEM_NUMBER = re.compile(r"[0-9]{1,3}[.)]\s+(?=\S)")
_NUMBER = re.compile(r"\+?([0-9]{1,4}|[0-9][.,' \u2019][0-9]{3})(?:[.,]([0-9]+))?")


@dataclass(frozen=True)
class Listing:
    row: int
    name: str
    rating: int | None


@dataclass(frozen=True)
class Choices:
    """What the director has settled. An empty `rating` is none."""

    encoding: str | None = None
    sheet: str | None = None
    name: Sequence[str] = ()
    rating: str | None = None


@dataclass(frozen=True)
class Roster:
    listings: list[Listing]
    layout: Layout
    name_columns: list[str]
    rating_column: str | None
    warnings: list[str]


def read(data: bytes, choices: Choices | None = None) -> Roster:
    asked = choices or Choices()
    fit = partial(columns.fit, name=asked.name, rating=asked.rating)
    table = read_table(data, fit, _NEEDS_HEADER, "name", asked.encoding, asked.sheet)
    return off_the_event_loop(lambda: _roster(table, asked))


def _roster(table: Table, asked: Choices) -> Roster:
    used = columns.chosen(table, asked.name, asked.rating)
    by_name: dict[str, list[tuple[Row, Listing]]] = defaultdict(list)
    for row in _unnumbered(table, _rows_of_players(table, used), used.name[0]):
        with table.naming(row):
            listing = Listing(row.number, _name(table, row, used), _rating(table, row, used))
        by_name[names.key_of(listing.name)].append((row, listing))
    listings = sorted(
        (listing for same in by_name.values() for listing in _distinct(table, used, same)),
        key=lambda listing: listing.row,
    )
    first: dict[str, Listing] = {}
    for listing in listings:
        if (earlier := first.setdefault(names.key_of(listing.name), listing)) is not listing:
            raise table.bad(f"row {listing.row}: {listing.name} is in row {earlier.row} already")
    if not listings:
        why = " ".join(table.warnings[:3])
        hint = f" that is not hidden or left out. {why}" if why else ""
        raise table.bad(f"there is no player below the header in row {table.header_row}{hint}")
    rating = None if used.rating is None else table.label(used.rating)
    return Roster(listings, table.layout, [*map(table.label, used.name)], rating, table.warnings)


def _distinct(table: Table, used: Columns, same: list[tuple[Row, Listing]]) -> list[Listing]:
    rows, listings = [row for row, _ in same], [listing for _, listing in same]
    name = listings[0].name
    if len(same) == 1 or names.is_house(names.key_of(name)):
        return listings
    distinct = []
    own_names = namesakes.told_apart(table, used, name, rows)
    for (row, listing), own in zip(same, own_names, strict=True):
        with table.naming(row):
            distinct.append(Listing(row.number, names.checked(own), listing.rating))
        table.warnings.append(f"Row {row.number} shares its name, and is entered as {own}.")
    return distinct


def _rows_of_players(table: Table, used: Columns) -> list[Row]:
    """Without the notes and totals below the list, and the headings within it."""
    end = len(table.rows)
    while end and _is_a_footer(table.rows[end - 1], used):
        end -= 1
    players, others = list[Row](), list[Row]()
    for place, row in enumerate(table.rows):
        is_heading = len(row.filled) == 1 and not _has(row, [*used.name, used.rating])
        (others if place >= end or is_heading else players).append(row)
    for row in others[:20]:
        table.warnings.append(
            f"Row {row.number} is no player, and was left out: {quoted(row.filled[0])}."
        )
    if len(others) > 20:
        table.warnings.append(f"So were {len(others) - 20} more rows.")
    if len(players) > 1 and len(players[-1].filled) == 1 < len(players[-2].filled):
        *_, before, last = players
        if last.number > before.number + 1:
            table.warnings.append(f"Row {last.number} stands apart: check that it is a player.")
    return players


def _unnumbered(table: Table, rows: list[Row], column: int) -> list[Row]:
    """A list that was pasted from a letter has `1. ` and so on before its names."""
    numbers = [_ITEM_NUMBER.match(row.text(column)) for row in rows]
    if len(rows) < 2 or not all(numbers) or len({n[0] for n in numbers if n}) < len(rows):
        return rows
    table.warnings.append("The numbers before the names were left out.")

    def bare(row: Row) -> Row:
        name = _ITEM_NUMBER.sub("", row.text(column), count=1)
        return replace(row, cells=[*row.cells[:column], name, *row.cells[column + 1 :]])

    return list(map(bare, rows))


def _has(row: Row, wanted: Sequence[int | None]) -> bool:
    return any(map(row.text, wanted))


def _is_a_footer(row: Row, used: Columns) -> bool:
    first = row.filled[0]
    words = words_of(first)
    if words and words[0] in _SUMS and (len(words) == 1 or re.search(r"[\d:]|players", first)):
        return True
    if _NUMBER.fullmatch(row.text(used.rating)):
        return False
    small = [w for w in first.split() if _is_a_small_word(w)]
    is_prose = first.isprintable() and len(small) >= (5 if first.islower() else 3)
    is_note = is_prose or (bool(_NOTE.match(first)) and not is_spreadsheet_error(first))
    # Text in another column is no note if a name stands beside it.
    return is_note and (first in map(row.text, used.name) or not _has(row, used.name))


def _is_a_small_word(word: str) -> bool:
    return word.islower() and word not in _PARTICLES and bool(_WORD.fullmatch(word))


def _name(table: Table, row: Row, used: Columns) -> str:
    parts = [table.cell(row, column) for column in used.name]
    name = " ".join(filter(None, parts))
    if not name:
        raise Invalid("it has no name")
    if not (parts[0] and parts[-1]):
        table.warnings.append(f"Row {row.number} has only part of a name: {quoted(name)}.")
    if _GARBLED.search(name):
        table.warnings.append(f"Row {row.number} looks garbled in the file: {quoted(name)}.")
    if len(table.header) == 1 and re.search(r"[,;]\s*[0-9]*$", name):
        raise Invalid(f"{quoted(name)} looks like two cells, but the header has only one")
    if name.startswith("'") and name[1:].startswith(FORMULA_STARTS):
        # The guard that an export puts before what would be taken for a formula.
        name = name[1:]
    if "/" in name:
        name = names.without_slash(name)
        table.warnings.append(
            f"Row {row.number}: a name is part of an address, so its slash became a look-alike. "
            "The player signs in with either."
        )
    return name if names.is_house(names.key_of(name)) else names.checked(name)


def _rating(table: Table, row: Row, used: Columns) -> int | None:
    # A look-up that found nobody gives #N/A.
    if row.text(used.rating).casefold() in _NO_RATING[1:]:
        return None
    text = unicodedata.normalize("NFKC", table.cell(row, used.rating))
    if text.casefold() in _NO_RATING:
        return None
    # Marked as provisional, or a German rating with its number of evaluations.
    text = re.sub(r"(?<=^[0-9]{4}) ?(?:[Pp?*]|- ?[0-9]{1,3})$", "", text)
    if re.fullmatch(r"[0-9]([.,][0-9]+)?[eE]\+?0*[0-3]", text):
        return min(round(float(text.replace(",", "."))), LARGEST_RATING)
    number = re.fullmatch(r"([0-9][.,][0-9]{3})()", text) or _NUMBER.fullmatch(
        text.removeprefix("'")
    )
    if not number:
        raise Invalid(f"the rating {quoted(text)} is not a number from 0 to {LARGEST_RATING}")
    whole = int(re.sub(r"\D", "", number[1]))
    return min(whole + ((number[2] or "0")[0] >= "5"), LARGEST_RATING)
