"""A file's dates. All are read in one order, and an order that stays open is asked for."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from wyps._engine.errors import either, quoted
from wyps._services.competitions.imports.past import DateOrder
from wyps._services.core.tables.table import BadTable, Layout, Unclear

_TIME = re.compile(r"(?:T|,? +)\d{1,2}:\d\d.*$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+", re.IGNORECASE)
_NUMBERS = re.compile(r"(\d{1,4})([./ -]) ?(\d{1,2})\2 ?(\d{1,4})\.?")
_SPELLED = [
    form.replace("M", month).replace("Y", year)
    for form in ("%d M Y", "M %d Y")
    for month in ("%B", "%b")
    for year in ("%Y", "%y")
]
# A spreadsheet counts its days from here.
_DAY_ZERO = date(1899, 12, 30)
_EARLIEST = date(1980, 1, 1)


def read_all(
    texts: Mapping[str, str], orders: Sequence[DateOrder], layout: Layout
) -> dict[str, date]:
    """`texts` gives each spelling with a place at which it stands."""
    readings: dict[DateOrder, dict[str, date]] = {order: {} for order in orders}
    for text, place in texts.items():
        found = {order: day for order in readings if (day := _read(text, order))}
        if not found:
            is_a_date = any(_read(text, order) for order in orders)
            fault = "has day and month in another order" if is_a_date else "is no date"
            raise BadTable(f"{place}: {quoted(text)} {fault}: write it like 2025-03-31", layout)
        for order, day in found.items():
            readings[order][text] = day
        readings = {order: readings[order] for order in found}
    for text, place in texts.items():
        if len({days[text] for days in readings.values()}) > 1:
            meanings = either(f"{days[text]} ({order})" for order, days in readings.items())
            message = f"{place}: {quoted(text)} could be {meanings}: choose the `date_order`"
            raise Unclear(message, "date_order", layout)
    return next(iter(readings.values()))


def _read(text: str, order: DateOrder) -> date | None:
    with suppress(ValueError):
        day = _day(_WEEKDAY.sub("", _TIME.sub("", text.removeprefix("'"))), order)
        return day if day >= _EARLIEST else None
    return None


def _day(text: str, order: DateOrder) -> date:
    if found := _NUMBERS.fullmatch(text):
        if len(found[1]) == 4:
            order = "ymd"
        elif found[2] == "." and order == "mdy":
            # Nobody who puts the month first writes dots.
            order = "dmy"
        parts = dict(zip(order, found.group(1, 3, 4), strict=True))
        year = "%Y" if len(parts["y"]) == 4 else "%y"
        return datetime.strptime("{y} {m} {d}".format_map(parts), f"{year} %m %d").date()
    if serial := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text):
        return _DAY_ZERO + timedelta(days=int(serial[1]))
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text)))
    for form in _SPELLED:
        with suppress(ValueError):
            return datetime.strptime(words, form).date()
    return date.fromisoformat(text)
