"""What a tournament's pages show of the championship that it is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.stages import queries
from wyps._services.competitions.tournaments.stages.splitting import section_id
from wyps._services.competitions.tournaments.stages.views import FieldView, SplitView, StageView
from wyps._services.competitions.tournaments.views import TournamentSummary, TournamentView
from wyps._services.web.http.context import backend
from wyps._services.web.site import snapshots, tournament_tables, visitor
from wyps._services.web.site.long_tables import LongTable
from wyps._services.web.site.snapshots import Snapshot

# A page follows each playoff whose cut it marks.
_MOST_MARKED = 4
_MOST_OFFERED = 50

Table = LongTable[Mapping[str, Any]]


@dataclass(frozen=True)
class Around:
    """Each part is read only if the page asks for it."""

    snapshot: Snapshot
    tournament: TournamentView

    @property
    def is_waiting(self) -> bool:
        return bool(self.tournament["qualifiers"]) and self.tournament["status"] == "open"

    @property
    def has_split(self) -> bool:
        return bool(self.tournament["sections"]) and self.split["settled"]

    @property
    def awaited(self) -> str:
        """The tournaments to whose games a player is taken from its pages."""
        id, count = self.tournament["id"], len(self.tournament["sections"])
        sections = (section_id(id, number) for number in range(1, count + 1))
        return " ".join([id, *sections, *self.tournament["playoffs"]])

    @cached_property
    def stages(self) -> dict[str, StageView]:
        if not self.tournament["championship"]:
            return {}
        listed = self.snapshot.read(queries.stages, self.tournament["id"])
        return {stage["tournament"]: stage for stage in listed}

    @cached_property
    def split(self) -> SplitView:
        return self.snapshot.read(queries.split_of, self.tournament["id"])

    @cached_property
    def field(self) -> FieldView:
        """While it waits, every result in its sources can change this."""
        whole = self.tournament["championship"] if self.is_waiting else None
        snapshot = snapshots.current("championship", whole) if whole else self.snapshot
        return snapshot.read(queries.field_of, self.tournament["id"])

    @cached_property
    def playoffs(self) -> dict[str, FieldView]:
        """The fields of those that it leads to."""
        return {
            id: self.snapshot.once(("field", id, stamp), partial(_field_of, id))
            for id, stamp in self._playoff_stamps
        }

    @cached_property
    def _playoff_stamps(self) -> tuple[tuple[str, str], ...]:
        ids = self.tournament["playoffs"][:_MOST_MARKED]
        return tuple((id, snapshots.current("tournament", id).stamp) for id in ids)

    def with_the_cut(self, table: Table) -> Table:
        """Its present table, with a mark on those who go on."""

        def marked() -> Table:
            marks = {
                each["player"]: "Qualified" if field["settled"] else "Would qualify"
                for field in self.playoffs.values()
                for each in field["field"]
            }
            rows = [{**row, "goes_on": marks.get(row["player"])} for row in table.rows]
            return LongTable(rows, tournament_tables.player_in)

        stamps = self._playoff_stamps
        return self.snapshot.once(("cut", stamps), marked) if stamps else table

    def possible_sources(self) -> list[TournamentSummary]:
        me = visitor.required()
        with backend().connection() as connection:
            own = tournaments.search(
                connection, director=me.name, viewer=me.id, every_stage=True, limit=_MOST_OFFERED
            )
        return [
            each
            for each in own.items
            if each["id"] != self.tournament["id"] and each["status"] != "cancelled"
            if not each["boards"]
        ]


def around(snapshot: Snapshot, tournament: TournamentView) -> Around:
    """A page must say what it follows before it is rendered."""
    found = Around(snapshot, tournament)
    if found.is_waiting:
        snapshots.followed("championship", tournament["championship"] or "")
    for id in tournament["playoffs"][:_MOST_MARKED]:
        snapshots.followed("tournament", id)
    return found


def _field_of(id: str) -> FieldView:
    with backend().connection() as connection:
        return queries.field_of(connection, id)
