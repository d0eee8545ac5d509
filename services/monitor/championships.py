"""The final ranking that a championship shows, against the mirror's."""

from collections import deque

import msgspec

from wyps._services.competitions.tournaments.stages import championship
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.monitor import names
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.watch import Objection, Watch


class _Place(msgspec.Struct):
    player: str
    rank: int


class _Title(msgspec.Struct):
    tournament: str
    podium: list[str]
    ranking: list[_Place]


class _Shown(msgspec.Struct):
    titles: list[_Title]


def of_title(watch: Watch, id: str, afresh: bool) -> Objection:
    """For the stage that decides it."""
    mirror = watch.mirror
    members = _members(mirror, id)
    heads = [mirror.head(TOURNAMENTS.stream(member)) for member in members]
    titles = watch.server.json(_Shown, f"/championships/{id}").titles

    def objection() -> str | None:
        # If a stage has changed meanwhile, the answer may be of any moment in between.
        if id not in members or any(mirror.head(head.stream) != head for head in heads):
            return None
        due = championship.ranking(members, members[id])
        names.ask_for(watch, [p.player for p in due if afresh or not mirror.name(p.player)])
        shown = [(p.player, p.rank) for t in titles if t.tournament == id for p in t.ranking]
        if shown != [(mirror.name(place.player), place.rank) for place in due]:
            return "its championship's ranking is not the one that the events give"
        honoured = [mirror.name(p.player) for p in championship.honoured(members, members[id])]
        if [player for t in titles if t.tournament == id for player in t.podium] != honoured:
            return "its championship's podium is not the one that the events give"
        return None

    return objection


def _members(mirror: Mirror, id: str) -> dict[str, Tournament]:
    def load(ids: list[str]) -> dict[str, Tournament]:
        ends = (deque(TOURNAMENTS.replay(mirror.events(TOURNAMENTS.stream(i))), 1) for i in ids)
        return {state.id: state for end in ends for *_, state in end}

    return championship.connected(id, load)
