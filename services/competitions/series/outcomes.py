"""What a series reads from a tournament. The verifier reads it the same way."""

from collections.abc import Callable
from itertools import groupby

from wyps._services.competitions.series.events import Outcome
from wyps._services.competitions.tournaments.stages import championship
from wyps._services.competitions.tournaments.stages.championship import Members
from wyps._services.competitions.tournaments.state import Tournament

Find = Callable[[str], Tournament]


def outcome_of(id: str, find: Find) -> Outcome:
    """A championship gives its final places: those of its strongest section first."""
    members = _tied_to(id, find)
    finals = _finals(members, id)
    status = championship.status_of({each.id: each for each in (members[id], *finals)})
    if status != "finished" or not finals:
        return Outcome(status if finals else "cancelled")
    places: list[tuple[str, ...]] = []
    seen: set[str] = set()
    for final in finals:
        ranking = [
            place for place in championship.ranking(members, final) if place.player not in seen
        ]
        seen.update(place.player for place in ranking)
        placed = (place for place in ranking if place.games and not place.removed)
        groups = groupby(placed, key=lambda place: place.rank)
        places += (tuple(place.player for place in level) for _, level in groups)
    importer = next((each.director for each in members.values() if each.imported_at), None)
    return Outcome("finished", tuple(places), importer)


def decided_by(id: str, find: Find) -> set[str]:
    """The stages whose places it gives. Two that share one would count it twice."""
    return {final.id for final in _finals(_tied_to(id, find), id)}


def _tied_to(id: str, find: Find) -> Members:
    return championship.connected(id, lambda ids: {each: find(each) for each in ids})


def _finals(members: Members, id: str) -> list[Tournament]:
    """Where several tournaments lead to one final, as a year's opens may, each keeps its places."""
    first = [t for t in members.values() if not (t.terms.qualifiers or t.stage.entry_list)]
    if len(first) <= 1:
        return championship.deciders(members, id)
    own = [members[section.tournament] for section in members[id].stage.sections] or [members[id]]
    return [each for each in own if each.status != "cancelled"]
