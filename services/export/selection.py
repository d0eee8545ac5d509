"""Which games an export holds."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from wyps._services.audit.source import Source, steps_of
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments.stages.championship import connected
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.refusals import NotFound
from wyps._services.core.streams import StreamKind
from wyps._services.export.archive import Archive
from wyps._services.games.past import Step
from wyps._services.games.state import GAMES

State = TypeVar("State")


@dataclass(frozen=True)
class Selection:
    # The id of a tournament, a league, a series or a club.
    competition: str | None = None
    # Games that started at or after the one time, and before the other.
    since: int = -(2**63)
    until: int = 2**63


def state_of(source: Source, kind: StreamKind[State, Any], id: str) -> State | None:
    last = deque(kind.replay(source.events(kind.stream(id))), maxlen=1)
    return last[0][2] if last else None


def games(archive: Archive, selection: Selection) -> Iterator[list[Step]]:
    """Each that was started, with its steps. An invitation that came to nothing is no game."""
    if selection.competition is None:
        ids: Iterator[str] = map(GAMES.id_of, archive.streams(GAMES.stream("")))
    else:
        ids = iter(dict.fromkeys(_games_in(archive, selection.competition)))
    for id in ids:
        steps = steps_of(archive, id)
        began = steps[-1].after.started_at if steps else None
        if began is not None and selection.since <= began < selection.until:
            yield steps


def _championship(source: Source, id: str) -> list[Tournament]:
    def load(ids: list[str]) -> dict[str, Tournament]:
        return {each: found for each in ids if (found := state_of(source, TOURNAMENTS, each))}

    return list(connected(id, load).values())


def _games_in(source: Archive, id: str) -> Iterator[str]:
    if tournament := state_of(source, TOURNAMENTS, id):
        is_first_stage = tournament.stage.championship == id
        for stage in _championship(source, id) if is_first_stage else [tournament]:
            yield from (*stage.places, *stage.replays, *stage.results)
    elif league := state_of(source, LEAGUES, id):
        for division in (each for season in league.seasons for each in season.divisions):
            yield from _games_in(source, division.tournament)
    elif series := state_of(source, SERIES, id):
        for part in sorted({part for leg in series.legs for part in series.parts_of(leg)}):
            yield from _games_in(source, part)
    elif state_of(source, CLUBS, id):
        for stream in source.streams(TOURNAMENTS.stream("")):
            _, _, created = next(TOURNAMENTS.replay(source.events(stream)))
            if created.terms.club == id:
                yield from _games_in(source, created.id)
    else:
        raise NotFound(
            f"there is no tournament, league or series {id[:40]!r}: give the id in its address"
        )
