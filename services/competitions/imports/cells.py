"""Reading the cells of a table of results."""

import re

from wyps._engine.errors import quoted
from wyps._services.competitions.tournaments.exports import FORMULA_STARTS
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Row, Table

_NUMBER = re.compile(r"['+]?(\d{1,4}|\d[.,' ]\d{3})(?:[.,]0{0,2})?")


def name_in(table: Table, row: Row, column: int | None) -> str:
    name = table.cell(row, column)
    # Without the guard that an export puts before what would be taken for a formula.
    return name[1:] if name.startswith("'") and name[1:].startswith(FORMULA_STARTS) else name


def number_in(table: Table, row: Row, column: int | None) -> int | None:
    if not (text := table.cell(row, column)):
        return None
    if not (found := _NUMBER.fullmatch(text)):
        raise Invalid(f"{quoted(text)} is not a whole number from 0 to 9999")
    return int(re.sub(r"\D", "", found[1]))
