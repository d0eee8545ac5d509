"""Deciding who qualifies for a playoff, and when it starts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import NOW
from wyps._services.competitions.tournaments import progress, terms
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import seeding
from wyps._services.competitions.tournaments.stages.events import (
    FieldQualified,
    Qualified,
    SourceTable,
)
from wyps._services.competitions.tournaments.standings import Standing, standings
from wyps._services.competitions.tournaments.state import Tournament, evolve
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import Replayed

Load = Callable[[str], Replayed[Tournament]]

UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Source:
    tournament: Tournament
    version: int
    top: int

    def table(self) -> list[Standing]:
        """Those who share a rank are in the order of their seeds, which settles the cut."""
        has_one = self.tournament.status in ("playing", "finished")
        return standings(self.tournament) if has_one else []


@dataclass(frozen=True)
class Selection:
    field: tuple[Qualified, ...]
    # Those who were above the cut and get no place, each with the cause.
    passed_over: Mapping[str, str]


def sources_of(playoff: Tournament, load: Load) -> list[Source]:
    """An entry list that has split stands for its sections."""
    found = []
    for wanted in playoff.terms.qualifiers:
        named = load(wanted.tournament)
        sections = named.state.stage.sections
        meant = [load(s.tournament) for s in sections if wanted.section in (None, s.number)]
        for each in meant if sections else [named]:
            found.append(Source(each.state, each.head.version, wanted.top))
    return found


def select(
    playoff: Tournament, sources: Sequence[Source], unavailable: Collection[str]
) -> Selection:
    """Every winner first, then every runner-up. So who qualifies twice has the better place."""
    taken: set[str] = set()
    passed_over: dict[str, str] = {}

    def candidates(source: Source) -> Iterator[Qualified]:
        for row in source.table():
            entrant = source.tournament.entrants[row.player]
            cause: str | None = playoff.stage.declined.get(row.player)
            cause = cause or (entrant.status if entrant.status != "entered" else None)
            if cause := cause or (UNAVAILABLE if row.player in unavailable else None):
                passed_over[row.player] = cause
            elif row.player not in taken:
                taken.add(row.player)
                yield Qualified(row.player, entrant.rating, source.tournament.id, row.rank)

    queues = [(source.top, candidates(source)) for source in sources]
    tiers = []
    for place in range(max((source.top for source in sources), default=0)):
        tier = (next(queue, None) for top, queue in queues if place < top)
        tiers.append([qualified for qualified in tier if qualified])
    field = [qualified for tier in tiers for qualified in tier]
    if playoff.terms.format == "knockout" and len(sources) > 1:
        field = seeding.for_a_bracket(tiers)
    return Selection(
        tuple(field[: terms.largest_field(playoff.terms)]),
        {player: cause for player, cause in passed_over.items() if player not in taken},
    )


def due_at(playoff: Tournament, sources: Sequence[Source]) -> int | None:
    """When it starts by itself, if nothing changes meanwhile."""
    if not all(source.tournament.is_over for source in sources):
        return None
    if all(source.tournament.status == "cancelled" for source in sources):
        return NOW
    if playoff.terms.start_by_hand or playoff.paused:
        return None
    rest, ended = playoff.terms.rest, max(s.tournament.last_result_at or 0 for s in sources)
    return max(NOW, playoff.terms.starts_at or 0, ended + rest if rest else 0)


def qualify(
    playoff: Tournament, sources: Sequence[Source], unavailable: Collection[str]
) -> FieldQualified:
    if running := [source.tournament.id for source in sources if not source.tournament.is_over]:
        raise StateConflict(f"its players qualify from {running[0]}, which has not finished")
    selection = select(playoff, sources, unavailable)
    tables = tuple(
        SourceTable(s.tournament.id, s.version, tuple(row.player for row in s.table()))
        for s in sources
    )
    missed = tuple(p for p, cause in selection.passed_over.items() if cause == UNAVAILABLE)
    return FieldQualified(tables, missed, selection.field)


def start(
    playoff: Tournament, sources: Sequence[Source], unavailable: Collection[str], act: Act | None
) -> list[TournamentFact]:
    qualified = qualify(playoff, sources, unavailable)
    return [qualified, *progress.start(evolve(playoff, qualified, 0), act)]
