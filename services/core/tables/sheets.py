"""A file as rows of text, in each of the ways that it might be meant.

Workbooks are read by openpyxl. python-calamine does not tell hidden rows, the active sheet or a
formula without a value, and allocates every cell between a sheet's corners.
"""

import csv
import io
import re
import time
import warnings
import zipfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from wyps._services.core.refusals import Invalid, Refusal, TooLarge

LARGEST_FILE = 2 * 1024 * 1024
LARGEST_UNPACKED = 20 * 1024 * 1024
MOST_ELEMENTS = 400_000
MOST_ROWS = 10_000
MOST_COLUMNS = 200

_LONGEST_READING_SECONDS = 10
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TOO_MUCH = "the workbook holds too much: save only the list itself, or save it as CSV"
# Strict Open XML differs in its namespaces, and openpyxl knows only the usual ones.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class UncalculatedFormula(str):
    """A cell whose formula no spreadsheet has worked out, so that its value is unknown."""


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    is_text: bool
    # Set if reading had to stop: it counts only if this turns out to be the right reading.
    fault: str | None = None
    title: str | None = None
    is_active: bool = False
    hidden_rows: frozenset[int] = frozenset()


class _Rationed(io.BytesIO):
    """A workbook can name one large part as a thousand sheets, and so multiply any limit."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._deadline = time.thread_time() + _LONGEST_READING_SECONDS

    def read(self, size: int | None = -1) -> bytes:
        if time.thread_time() > self._deadline:
            raise TooLarge(_TOO_MUCH)
        return super().read(size)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_EXCEL))


def splittings(text: str) -> list[Sheet]:
    """The text split by each separator."""
    # A final Ctrl-Z is how DOS programs end a file.
    return [_split(text.rstrip("\x1a"), separator) for separator in "\t;,|"]


def _split(text: str, separator: str) -> Sheet:
    rows: list[list[str]] = []
    lines = io.StringIO(text, newline="")
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if len(rows) >= MOST_ROWS and any(row):
                return Sheet(rows, True, f"the file has more than {MOST_ROWS} rows")
            if len(rows) < MOST_ROWS:
                # The rest as one cell, which still shows that the row is too long.
                rest = [" ".join(row[MOST_COLUMNS:])] if len(row) > MOST_COLUMNS else []
                rows.append(row[:MOST_COLUMNS] + rest)
    except csv.Error:
        return Sheet(rows, True, f"row {len(rows) + 1}: a cell is far too long, or a quote is open")
    # The reader lets a quote that never closes swallow the rest of the file.
    probe = csv.reader(
        io.StringIO(f"{text}\n\0", newline=""), delimiter=separator, skipinitialspace=True
    )
    if deque(probe, maxlen=1)[0] != ["\0"]:
        return Sheet(rows[:-1], True, f"row {len(rows)}: a quote opens here and never closes")
    return Sheet(rows, True)


def visible_sheets(data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    if data.startswith(_OLD_EXCEL):
        raise Invalid("this is an old .xls file or has a password: save it as plain xlsx or CSV")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _measure(archive)
        if _STRICT in archive.read("_rels/.rels"):
            data = _with_usual_namespaces(archive)
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                load_workbook(_Rationed(data), read_only=True, data_only=only)
                for only in (True, False)
            )
            return [
                _worksheet(sheet, formulas[sheet.title], sheet is values.active)
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            ]
    except Refusal:
        raise
    except Exception as error:
        # A damaged workbook can fail anywhere in the zip, XML or spreadsheet reader.
        raise Invalid(
            "this is not an xlsx workbook that can be read: save it as xlsx again, or as CSV"
        ) from error


def _measure(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise TooLarge(f"the workbook unpacks to more than {LARGEST_UNPACKED >> 20} MiB")
    elements = 0
    for part in parts:
        # Only deflate stops unpacking at the size that a part claims to have.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(part.filename)
        with archive.open(part) as member:
            text = member.read(part.file_size + 1)
        # An element takes four bytes in the file, and hundreds in memory.
        elements += text.count(b"<") - text.count(b"</")
        if elements > MOST_ELEMENTS:
            raise TooLarge(_TOO_MUCH)


def _with_usual_namespaces(archive: zipfile.ZipFile) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for name in set(archive.namelist()):
            copy.writestr(name, re.sub(re.escape(_STRICT) + rb"(\w+)/", _USUAL, archive.read(name)))
    return file.getvalue()


def _worksheet(values: Any, formulas: Any, is_active: bool) -> Sheet:
    rows = [
        [_text(value, formula) for value, formula in zip(*both, strict=True)]
        for both in zip(_cells(values), _cells(formulas), strict=True)
    ]
    is_cut = any(any(row) for row in rows[MOST_ROWS:])
    fault = f"the sheet has more than {MOST_ROWS} rows" if is_cut else None
    hidden = frozenset(_hidden_rows(values))
    return Sheet(rows[:MOST_ROWS], False, fault, values.title, is_active, hidden)


def _hidden_rows(sheet: Any) -> Iterator[int]:
    """openpyxl drops this when it reads row by row, which is what keeps its memory bounded."""
    from openpyxl.xml.functions import iterparse

    number = 0
    with sheet._get_source() as source:  # noqa: SLF001
        for _, element in iterparse(source):
            if element.tag.endswith("}row"):
                number = int(float(element.get("r", number + 1)))
                if element.get("hidden") in ("1", "true"):
                    yield number
                element.clear()


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs write a wrong size into the file, which would cut the list short.
    sheet.reset_dimensions()
    return (row[:MOST_COLUMNS] for row in islice(sheet.iter_rows(), MOST_ROWS + 100))


def _text(cell: Any, formula: Any) -> str:
    if cell.value is None:
        # A formula that gave empty text is stored with the type of a string.
        is_unknown = formula.data_type == "f" and cell.data_type == "n"
        return UncalculatedFormula(formula.value) if is_unknown else ""
    if isinstance(cell.value, float):
        # Never three decimals, which would read as a separator of thousands.
        return f"{cell.value:.2f}".removesuffix(".00")
    if isinstance(cell.value, datetime):
        return str(cell.value).removesuffix(" 00:00:00")
    return str(cell.value)
