"""Finding the series that a tournament's change concerns, and the counts that they are owed."""

from wyps._events import jobs
from wyps._events.connection import Connection
from wyps._services.competitions.series import decide
from wyps._services.competitions.series.events import SeriesFact, Source
from wyps._services.competitions.series.outcomes import outcome_of
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.job_kinds import JobKind


def series_watching(connection: Connection, tournament: str) -> list[str]:
    """A row that is behind says nothing, so those streams are looked at too."""
    behind = jobs.streams_awaiting(JobKind.PROJECT.kind, SERIES.stream(""))
    rows = connection.execute(
        f"SELECT stream FROM series WHERE watched @> ARRAY[%s] UNION {behind}", (tournament,)
    )
    found = SERIES.find_all(connection, [SERIES.id_of(stream) for (stream,) in rows])
    return sorted(id for id, series in found.items() if tournament in series.state.watched())


def owed(connection: Connection, series: Series, changed: str | None = None) -> list[SeriesFact]:
    """For the tournaments that are new in it, are `changed`, or have a count waiting."""
    waiting = {changed, *awaiting_a_count(connection)}

    ids = [
        id for id, leg in series.legs.items() if series.parts_of(id) & waiting or not leg.sources
    ]
    return [fact for id in ids for fact in _count(connection, series, id)]


def awaiting_a_count(connection: Connection) -> set[str]:
    rows = connection.execute(jobs.streams_awaiting(JobKind.COUNT_IN_SERIES.kind, "tournament/"))
    return {TOURNAMENTS.id_of(stream) for (stream,) in rows}


def _count(connection: Connection, series: Series, id: str) -> list[SeriesFact]:
    read: dict[str, tuple[Source, Tournament]] = {}

    def find(part: str) -> Tournament:
        if part not in read:
            found = TOURNAMENTS.load(connection, part)
            read[part] = Source(part, found.head.version), found.state
        return read[part][1]

    outcome = outcome_of(id, find)
    return decide.count(series, id, outcome, tuple(source for source, _ in read.values()))
