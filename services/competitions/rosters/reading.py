"""Finding the players in a roster. One bad row refuses the whole file."""

import re
import threading
import unicodedata
from dataclasses import dataclass

from wyps._engine.errors import quoted
from wyps._services.competitions.rosters.sheets import Sheet, UncalculatedFormula, readings
from wyps._services.competitions.tournaments.exports import FORMULA_STARTS
from wyps._services.core.refusals import Invalid
from wyps._services.core.threads import off_the_event_loop
from wyps._services.players import names

LARGEST_RATING = 9999

_NAME_HEADERS = ("name", "player", "playername", "fullname")
_RATING_HEADERS = ("rating", "elo")
_SUMS = ("total", "totals", "sum", "average")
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
)
_NUMBER = re.compile(r"\+?([0-9]{1,4}|[0-9][.,' \u2019][0-9]{3})(?:[.,]([0-9]+))?")

# So that many large uploads take no more memory than one.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Listing:
    row: int
    name: str
    rating: int | None


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    row: int
    name: int
    rating: int | None

    @property
    def cells(self) -> list[str]:
        return self.sheet.rows[self.row - 1]


def read(data: bytes) -> list[Listing]:
    with _ONE_AT_A_TIME:
        return off_the_event_loop(lambda: _listings(data))


def _listings(data: bytes) -> list[Listing]:
    header = _header(readings(data))
    listings: dict[str, Listing] = {}
    header_keys = list(map(_key, header.cells))
    for number, row in enumerate(header.sheet.rows[header.row :], header.row + 1):
        # A long list that was printed or pasted together repeats its header.
        if not any(map(_tidy, row)) or list(map(_key, row)) == header_keys:
            continue
        try:
            listing = _listing(number, row, header)
            if _key(listing.name) in _SUMS and not any(map(any, header.sheet.rows[number:])):
                break
            earlier = listings.setdefault(names.key_of(listing.name), listing)
            if earlier is not listing:
                raise Invalid(f"{listing.name} is in row {earlier.row} already")
        except Invalid as error:
            raise Invalid(f"row {number}: {error}") from None
    if header.sheet.fault:
        raise Invalid(header.sheet.fault)
    if not listings:
        raise Invalid(f"there is no player below the header in row {header.row}")
    return list(listings.values())


def _header(sheets: list[Sheet]) -> _Header:
    found = list(filter(None, map(_header_in, sheets)))
    if not found:
        raise Invalid("the roster needs a header row with a column called name or player")
    # The right separator is the one that gives the header the most columns.
    header = max(found, key=lambda h: (h.rating is not None, h.sheet.is_text and len(h.cells)))
    keys = list(map(_key, header.cells))
    for key in (keys[header.name], _RATING_HEADERS[0]):
        if keys.count(key) > 1:
            raise Invalid(f"row {header.row}: two columns are called {key}")
    return header


def _header_in(sheet: Sheet) -> _Header | None:
    """The first row that can be one. But a title may say "Name:" too, and has no "rating"."""
    found = []
    for number, row in enumerate(sheet.rows, 1):
        keys = list(map(_key, row))
        if name := next((header for header in _NAME_HEADERS if header in keys), None):
            rating = next(
                (keys.index(header) for header in _RATING_HEADERS if header in keys), None
            )
            found.append(_Header(sheet, number, keys.index(name), rating))
    return max(
        found, key=lambda h: (h.rating is not None, ":" not in h.cells[h.name]), default=None
    )


def _listing(number: int, row: list[str], header: _Header) -> Listing:
    def cell(column: int | None) -> str:
        text = row[column] if column is not None and column < len(row) else ""
        if isinstance(text, UncalculatedFormula):
            raise Invalid(
                f"the formula {quoted(str(text))} has no value: save the file in a spreadsheet"
            )
        if "\ufffd" in text:
            raise Invalid("it is not in UTF-8, UTF-16 or Windows-1252: save the file as CSV UTF-8")
        return _tidy(text)

    if header.sheet.is_text and any(map(_tidy, row[len(header.cells) :])):
        raise Invalid("it has more cells than the header: put a name with a comma in quotes")
    name = cell(header.name)
    if not name:
        raise Invalid("it has no name")
    if len(header.cells) == 1 and re.search(r"[,;]\s*[0-9]*$", name):
        raise Invalid(f"{quoted(name)} looks like two cells, but the header has only one")
    if name.startswith("'") and name[1:].startswith(FORMULA_STARTS):
        # The guard that an export puts before what would be taken for a formula.
        name = name[1:]
    if not names.is_house(names.key_of(name)):
        name = names.checked(name)
    return Listing(number, name, _rating(cell(header.rating)))


def _rating(text: str) -> int | None:
    text = unicodedata.normalize("NFKC", text)
    if text.casefold() in _NO_RATING:
        return None
    if re.fullmatch(r"[0-9]([.,][0-9]+)?[eE]\+?0*[0-3]", text):
        return min(round(float(text.replace(",", "."))), LARGEST_RATING)
    number = re.fullmatch(r"([0-9][.,][0-9]{3})()", text) or _NUMBER.fullmatch(
        text.removeprefix("'")
    )
    if not number:
        raise Invalid(f"the rating {quoted(text)} is not a number from 0 to {LARGEST_RATING}")
    whole = int(re.sub(r"\D", "", number[1]))
    return min(whole + ((number[2] or "0")[0] >= "5"), LARGEST_RATING)


def _tidy(cell: str) -> str:
    """Without the spaces and invisible marks that come along with pasted text."""
    visible = "".join(c for c in cell if unicodedata.category(c) != "Cf")
    return " ".join(visible.split())


def _key(cell: str) -> str:
    """A header without its case, punctuation or a note in brackets; `?` if it cannot be one."""
    if not cell:
        return ""
    if len(cell) > 40 or re.search(r"[,;\t]", cell.strip()):
        return "?"
    return re.sub(r"\(.*\)|[\W_]", "", cell.casefold())
