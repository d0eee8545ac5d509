"""A table that comes in pages, and opens at the visitor's row. Each row is rendered once."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from flask import request
from markupsafe import Markup

from wyps._services.core.refusals import Invalid

Row = TypeVar("Row")

ROWS_ON_A_PAGE = 50
_ALL = "all"


class LongTable(Generic[Row]):
    """Keep it in a snapshot, and draw it with only one piece of template."""

    def __init__(
        self,
        rows: Sequence[Row],
        players_in: Callable[[Row], Collection[str | None]],
        *,
        size: int = ROWS_ON_A_PAGE,
        parameter: str = "page",
        name_of: Callable[[Row], str] | None = None,
    ) -> None:
        self.rows, self.size, self.parameter = rows, size, parameter
        self.drawn: dict[int, str] = {}
        self._players_in, self._name_of = players_in, name_of

    @cached_property
    def _places(self) -> dict[str | None, list[int]]:
        places: dict[str | None, list[int]] = {}
        for place, row in enumerate(self.rows):
            for player in filter(None, self._players_in(row)):
                places.setdefault(player, []).append(place)
        return places

    def whole(self, me: str | None) -> "TablePage[Row]":
        return TablePage(self, range(len(self.rows)), self._places.get(me, []), _ALL)

    def page(self, me: str | None) -> "TablePage[Row]":
        """The one that the address names, or else the visitor's. Beyond the end is the last."""
        asked, mine = request.args.get(self.parameter), self._places.get(me, [])
        if asked == _ALL:
            return self.whole(me)
        if not asked:
            number = 1 + (mine[0] // self.size if mine else 0)
        elif asked.isascii() and asked.isdigit() and len(asked) < 10:
            number = max(1, min(int(asked), len(self.page_starts)))
        else:
            raise Invalid(f"{self.parameter}: must be a number or {_ALL}")
        places = range(len(self.rows))[(number - 1) * self.size : number * self.size]
        return TablePage(self, places, mine, number)

    @property
    def page_starts(self) -> range:
        return range(0, len(self.rows), self.size)

    @cached_property
    def choices(self) -> list[tuple[int | str, str]]:
        """Each page, named after its first and last rows. Empty if the table fits on one."""

        def named(place: int) -> str:
            return self._name_of(self.rows[place]) if self._name_of else str(place + 1)

        pages: list[tuple[int | str, str]] = []
        for number, start in enumerate(self.page_starts, 1):
            ends = dict.fromkeys((start, min(start + self.size, len(self.rows)) - 1))
            pages.append((number, "\N{EN DASH}".join(map(named, ends))))
        return [*pages, (_ALL, "All")] if len(pages) > 1 else []


@dataclass(frozen=True)
class TablePage(Generic[Row]):
    table: LongTable[Row]
    places: range
    mine: Sequence[int]
    number: int | str

    @property
    def rows(self) -> Sequence[Row]:
        return self.table.rows[self.places.start : self.places.stop]

    @property
    def choices(self) -> list[tuple[int | str, str]]:
        return self.table.choices

    @property
    def my_page(self) -> int | None:
        return 1 + self.mine[0] // self.table.size if self.mine else None

    def draw(self, caller: Callable[[Row, int, bool], str]) -> Markup:
        """`{% call(row, number, is_mine) page.draw() %}`. Rows that are not mine are shared."""
        rows, drawn = self.table.rows, self.table.drawn

        def line(place: int) -> str:
            if place in self.mine:
                return caller(rows[place], place + 1, True)
            if place not in drawn:
                drawn[place] = caller(rows[place], place + 1, False)
            return drawn[place]

        return Markup("".join(map(line, self.places)))
