"""Finding the table in a file: its encoding, its sheet and its header.

What is unclear is refused with the setting that would settle it. What is guessed or left out is
put into the table's warnings.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from wyps._engine.errors import either, quoted
from wyps._services.core.code_pages import Guess
from wyps._services.core.decoding import text_of
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables import sheets
from wyps._services.core.tables.sheets import Sheet, UncalculatedFormula
from wyps._services.core.threads import off_the_event_loop

# How well a row would do as the header, given its cells: 0 if it is none.
HeaderFit = Callable[[list[str]], int]

_LONGEST_HEADER = 120
# Such as #REF!, #NAME? and #N/A, in any language of Excel or LibreOffice.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^\sa-z]*[!?]|#N[/.]?[AVDB]|#{3,}|Err:\d{3}")
# So that many large uploads take no more memory than one.
_ONE_AT_A_TIME = threading.Lock()


class Layout(TypedDict):
    """How a file was read, and what else there is to choose from."""

    encoding: str | None
    sheet: str | None
    sheets: list[str]
    columns: list[str]


class BadTable(Invalid):
    """With what a person can choose from, since another reading may be the right one."""

    def __init__(self, message: str, layout: Layout) -> None:
        super().__init__(message)
        self.layout = layout


class Unclear(BadTable):
    """The file can be read once the person has given `setting`. `more` says for what."""

    def __init__(self, message: str, setting: str, layout: Layout, **more: object) -> None:
        super().__init__(message, layout)
        self.setting, self.more = setting, more


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]

    def text(self, column: int | None) -> str:
        """Unchecked: see `Table.cell`."""
        return tidy(self.cells[column]) if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [text for text in map(tidy, self.cells) if text]


@dataclass
class Table:
    layout: Layout
    header_row: int
    header: list[str]
    # Those below the header, without blank and hidden rows or repeats of the header.
    rows: list[Row]
    is_text: bool
    warnings: list[str] = field(default_factory=list)
    guess: Guess | None = None

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key_of, self.header))

    def label(self, column: int) -> str:
        return self.layout["columns"][column]

    def column(self, asked: str, setting: str) -> int:
        """The column that a person has chosen by its header."""
        labels = self.layout["columns"]
        for form in (tidy, key_of):
            found = [n for n, label in enumerate(labels) if form(label) == form(asked)]
            if len(found) == 1:
                return found[0]
        raise self.unclear(f"no single column is called {quoted(asked)}", setting)

    def bad(self, message: str) -> BadTable:
        return BadTable(message, self.layout)

    @contextmanager
    def naming(self, row: Row) -> Iterator[None]:
        """Puts the row's number before a refusal."""
        try:
            yield
        except Unclear:
            raise
        except Invalid as error:
            raise self.bad(f"row {row.number}: {error}") from None

    def unclear(self, cause: str, setting: str, among: Sequence[int] = ()) -> Unclear:
        """A refusal that asks for a column."""
        labels = [self.label(n) for n in among or range(min(len(self.header), 12))]
        message = f"{cause}: choose the `{setting}` column, {either(map(quoted, labels))}"
        return Unclear(message, setting, self.layout)

    def cell(self, row: Row, column: int | None) -> str:
        """Its text, if that can be trusted. A refusal does not name the row."""
        if self.is_text and any(map(tidy, row.cells[len(self.header) :])):
            raise Invalid("it has more cells than the header: put a name with a comma in quotes")
        if column is None or column >= len(row.cells):
            return ""
        text = row.text(column)
        if isinstance(row.cells[column], UncalculatedFormula):
            raise Invalid(
                f"the formula {quoted(text)} has no value: save the file in a spreadsheet"
            )
        if is_spreadsheet_error(text):
            raise Invalid(f"{quoted(text)} is a spreadsheet's error: mend the formula there")
        # A doubt about the encoding matters only once such text is used.
        if self.guess and not text.isascii():
            if not self.guess.is_likely:
                raise _unclear_encoding(self.guess, self.layout)
            if (warning := _encoding_warning(self.guess)) not in self.warnings:
                self.warnings.append(warning)
        if "\ufffd" in text:
            raise Invalid("a letter in it is damaged: type it again, and save as CSV UTF-8")
        return text


def read_table(
    data: bytes,
    fit: HeaderFit,
    needs: str,
    setting: str,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """If no row fits, the refusal says `needs` and asks for `setting`."""
    with _ONE_AT_A_TIME:
        return off_the_event_loop(lambda: _table(data, fit, needs, setting, encoding, sheet))


def tidy(cell: str) -> str:
    """Without the spaces and invisible marks that come along with pasted text."""
    if not cell.isascii():
        cell = "".join(c for c in cell if unicodedata.category(c) != "Cf")
    return " ".join(cell.split())


def is_spreadsheet_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text))


def words_of(header: str) -> list[str]:
    """A header's words, without case, accents, punctuation or a note in brackets."""
    if len(header) > _LONGEST_HEADER:
        return ["?"]
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", " ", tidy(header)).casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


def key_of(header: str) -> str:
    return "".join(words_of(header)) if header else ""


def rows_in_words(numbers: Sequence[int]) -> str:
    """Such as `row 7` or `rows 3, 4 and 9`."""
    *others, last = [*map(str, numbers[:10]), *[f"{len(numbers) - 10} more"] * (len(numbers) > 10)]
    return f"rows {', '.join(others)} and {last}" if others else f"row {last}"


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    row: int
    fit: int

    @property
    def cells(self) -> list[str]:
        return self.sheet.rows[self.row - 1]

    @property
    def is_a_label(self) -> bool:
        """A title may say "Name:" too."""
        return next((cell for cell in map(tidy, self.cells) if cell), "").endswith(":")

    @property
    def merit(self) -> tuple[int, bool, bool]:
        return self.fit, not self.is_a_label, sum(map(bool, self.cells)) > 1


def _table(
    data: bytes, fit: HeaderFit, needs: str, setting: str, encoding: str | None, title: str | None
) -> Table:
    layout = Layout(encoding=None, sheet=None, sheets=[], columns=[])
    guess, warnings = None, list[str]()
    if sheets.is_workbook(data):
        readings = _chosen(sheets.visible_sheets(data), title, layout)
        header = _in_a_workbook(list(_headers(readings, fit)), layout, warnings)
    else:
        try:
            text = text_of(data, encoding)
        except ValueError as error:
            layout["encoding"] = encoding
            raise Unclear(f"{error}: choose another `encoding`", "encoding", layout) from None
        guess, layout["encoding"] = text.guess, text.encoding
        readings = sheets.splittings(text.text)
        # The right separator is the one that gives the header the most columns.
        header = max(_headers(readings, fit), key=lambda h: (h.fit, len(h.cells)), default=None)
    if header is None:
        if guess and not guess.is_likely:
            raise _unclear_encoding(guess, layout)
        _offer_widest_row(readings, layout)
        raise Unclear(needs, setting, layout)
    if header.sheet.fault:
        raise Invalid(header.sheet.fault)
    layout["sheet"], layout["columns"] = header.sheet.title, _labels(header.cells)
    rows = list(_rows_below(header))
    if hidden := [row.number for row in rows if row.number in header.sheet.hidden_rows]:
        warnings.append(f"Left out as hidden or filtered away: {rows_in_words(hidden)}.")
    shown = [row for row in rows if row.number not in header.sheet.hidden_rows]
    return Table(layout, header.row, header.cells, shown, header.sheet.is_text, warnings, guess)


def _chosen(found: list[Sheet], title: str | None, layout: Layout) -> list[Sheet]:
    layout["sheets"] = [sheet.title or "" for sheet in found]
    if not title:
        return found
    for sheet in found:
        if tidy(sheet.title or "").casefold() == tidy(title).casefold():
            return [sheet]
    raise _unclear_sheet(f"no visible sheet is called {quoted(title)}", found, layout)


def _in_a_workbook(headers: list[_Header], layout: Layout, warnings: list[str]) -> _Header | None:
    """The sheet that was open when the workbook was saved, or else the only one with a table."""
    tables = [h for h in headers if not h.is_a_label and any(_rows_below(h))] or headers
    chosen = next((header for header in tables if header.sheet.is_active), None)
    if chosen is None and tables:
        best = [header for header in tables if header.fit == max(h.fit for h in tables)]
        if len(best) > 1:
            raise _unclear_sheet("several sheets have a list", [h.sheet for h in best], layout)
        chosen = best[0]
    if chosen and (others := [h.sheet.title or "" for h in tables if h is not chosen]):
        warnings.append(
            f"Only the sheet {quoted(chosen.sheet.title or '')} was read, "
            f"and not {either(map(quoted, others[:10]))}."
        )
    return chosen


def _headers(readings: list[Sheet], fit: HeaderFit) -> Iterator[_Header]:
    """Of each reading that has one, the first among its best rows."""
    for sheet in readings:
        rows = ((number, row) for number, row in enumerate(sheet.rows, 1) if any(row))
        found = (_Header(sheet, number, fit(row)) for number, row in rows)
        if best := max((h for h in found if h.fit), key=lambda h: h.merit, default=None):
            yield best


def _rows_below(header: _Header) -> Iterator[Row]:
    heading = [tidy(cell).casefold() for cell in header.cells if tidy(cell)]
    for number, cells in enumerate(header.sheet.rows[header.row :], header.row + 1):
        row = Row(number, cells)
        # A long list that was printed or pasted together repeats its header.
        if [text.casefold() for text in row.filled] not in ([], heading):
            yield row


def _offer_widest_row(readings: list[Sheet], layout: Layout) -> None:
    """As the likeliest header, so that a person has columns to choose from."""
    readings = [sheet for sheet in readings if sheet.is_active] or readings
    rows = ((sheet, row) for sheet in readings for row in sheet.rows[:50])
    if widest := max(rows, key=lambda found: sum(map(bool, found[1])), default=None):
        layout["sheet"], layout["columns"] = widest[0].title, _labels(widest[1])


def _labels(header: list[str]) -> list[str]:
    """The headers, with a number for each that is empty or repeated."""
    texts = [tidy(cell)[:_LONGEST_HEADER] for cell in header]
    folded = [text.casefold() for text in texts]
    return [
        text if text and folded.count(text.casefold()) == 1 else f"{text} (column {n})".strip()
        for n, text in enumerate(texts, 1)
    ]


def _unclear_sheet(cause: str, among: list[Sheet], layout: Layout) -> Unclear:
    titles = either(quoted(sheet.title or "") for sheet in among[:10]) if among else "once shown"
    return Unclear(f"{cause}: choose the `sheet`, {titles}", "sheet", layout)


def _spellings(guess: Guess) -> list[str]:
    return [f"{quoted(word)} in {page}" for page, word in guess.spellings.items()]


def _unclear_encoding(guess: Guess, layout: Layout) -> Unclear:
    return Unclear(
        f"the file is not in UTF-8, and a word could be {either(_spellings(guess))}: "
        "choose the `encoding`, or save the file as CSV UTF-8",
        "encoding",
        layout,
    )


def _encoding_warning(guess: Guess) -> str:
    used, *others = _spellings(guess)
    doubt = f" It could also be {either(others)}." if others else ""
    return f"The file does not name its encoding. Check the accents, such as {used}.{doubt}"
