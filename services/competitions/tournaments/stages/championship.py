"""The tournaments that are tied together, and the ranking that they give."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from wyps._services.competitions.tournaments.stages.events import ChampionshipSet
from wyps._services.competitions.tournaments.stages.splitting import section_id
from wyps._services.competitions.tournaments.standings import may_have_a_trophy, podium, standings
from wyps._services.competitions.tournaments.state import Status, Tournament
from wyps._services.core.refusals import Invalid

MOST_TOURNAMENTS = 64
LONGEST_CHAIN = 5

Members = Mapping[str, Tournament]


@dataclass(frozen=True)
class Place:
    player: str
    rank: int
    # The last stage that they played in.
    tournament: str
    # In all stages, without byes and forfeits.
    games: int
    removed: bool


def neighbours(tournament: Tournament) -> list[str]:
    """A playoff that is cancelled lets go of its sources."""
    stage = tournament.stage
    sources = () if tournament.status == "cancelled" else tournament.terms.qualifiers
    return [
        *(source.tournament for source in sources),
        *filter(None, [stage.entry_list]),
        *(section.tournament for section in stage.sections),
        *stage.playoffs,
    ]


def connected(id: str, load: Callable[[list[str]], Members]) -> dict[str, Tournament]:
    found: dict[str, Tournament] = {}
    wanted = [id]
    while wanted:
        loaded = load(wanted)
        found |= loaded
        wanted = sorted({n for each in loaded.values() for n in neighbours(each)} - found.keys())
    return found


def head_of(members: Members) -> str | None:
    """The championship has the id and the name of its oldest first stage."""
    if len(members) == 1 and not any(each.terms.sections for each in members.values()):
        return None
    return in_order(members)[0].id


def standing_of(members: Members) -> dict[str, ChampionshipSet]:
    """The fact due in each stage. Among playoffs of the same tables, all but one are extra."""
    head, first = head_of(members), dict[frozenset[str], str]()
    found = {}
    for each in in_order(members):
        tables = frozenset(
            section_id(q.tournament, q.section) if q.section else q.tournament
            for q in (() if each.status == "cancelled" else each.terms.qualifiers)
        )
        is_extra = bool(tables) and first.setdefault(tables, each.id) != each.id
        found[each.id] = ChampionshipSet(head, is_extra)
    return found


def in_order(members: Members) -> list[Tournament]:
    """Earlier stages first, and sections from the strongest. Refuses a circle."""
    before = {id: set[str]() for id in members}
    for id, each in members.items():
        for later in (*each.stage.playoffs, *(s.tournament for s in each.stage.sections)):
            before.setdefault(later, set()).add(id)
    depth: dict[str, int] = {}
    try:
        for id in TopologicalSorter(before).static_order():
            depth[id] = 1 + max((depth[earlier] for earlier in before[id]), default=0)
    except CycleError:
        raise Invalid("qualifiers: a tournament cannot take its players from itself") from None
    number = {s.tournament: s.number for each in members.values() for s in each.stage.sections}

    def key(each: Tournament) -> tuple[int, int, int, str]:
        of_source = max((q.section or 0 for q in each.terms.qualifiers), default=0)
        return depth[each.id], each.created_at, number.get(each.id, of_source), each.id

    return sorted(members.values(), key=key)


def require_within_limits(members: Members) -> None:
    if len(members) > MOST_TOURNAMENTS:
        raise Invalid(f"qualifiers: a championship has at most {MOST_TOURNAMENTS} tournaments")
    chain: dict[str, int] = {}
    for each in in_order(members):
        earlier = (chain.get(source.tournament, 0) for source in each.terms.qualifiers)
        chain[each.id] = 1 + max(earlier, default=0)
    if max(chain.values()) > LONGEST_CHAIN:
        raise Invalid(f"qualifiers: at most {LONGEST_CHAIN} stages can follow one another")


def status_of(members: Members) -> Status:
    statuses = {each.status for each in members.values()} - {"cancelled"}
    return statuses.pop() if len(statuses) == 1 else "playing" if statuses else "cancelled"


def deciders(members: Members, id: str | None = None) -> list[Tournament]:
    """The stages that have a winner of their own: all of them, or those that `id` leads to."""
    reached = set(members) if id is None else {id}
    ordered = in_order(members)
    for each in ordered:
        if each.id in reached:
            sections = [section.tournament for section in each.stage.sections]
            reached.update(sections or each.stage.playoffs)
    return [
        each
        for each in ordered
        if each.id in reached and each.status != "cancelled"
        if not (each.stage.playoffs or each.terms.sections)
    ]


def ranking(members: Members, decider: Tournament) -> list[Place]:
    """Its own table, and then those who did not get there, by their rank in the stage before."""
    known: dict[str, list[Place]] = {}
    for each in in_order(members):
        earlier = [known[s.id] for s in members.values() if each.id in s.stage.playoffs]
        known[each.id] = _ranked(each, earlier)
        if each.id == decider.id:
            break
    return known[decider.id]


def honoured(members: Members, decider: Tournament) -> list[Place]:
    """Its own podium. After a playoff of two, the third is from the stage before."""
    if decider.status != "finished" or not decider.stage.gives_trophies:
        return []
    own = podium(decider, standings(decider))

    def has_trophy(place: Place) -> bool:
        reached = members[place.tournament]
        if reached.id == decider.id:
            return place.player in own
        row = next(row for row in standings(reached) if row.player == place.player)
        return not reached.stage.gives_trophies and may_have_a_trophy(reached, row)

    return [place for place in ranking(members, decider) if place.rank <= 3 and has_trophy(place)]


def _ranked(tournament: Tournament, earlier: list[list[Place]]) -> list[Place]:
    games: dict[str, int] = defaultdict(int)
    best: dict[str, Place] = {}
    for place in sorted((place for places in earlier for place in places), key=lambda p: p.rank):
        games[place.player] += place.games
        best.setdefault(place.player, place)
    places = [
        Place(
            row.player,
            row.rank,
            tournament.id,
            row.games + games[row.player],
            tournament.entrants[row.player].status == "removed",
        )
        for row in (standings(tournament) if tournament.status in ("playing", "finished") else ())
    ]
    went_on = {place.player for place in places}
    # Equal ranks in different groups stay equal.
    new_rank: dict[int, int] = {}
    for place in best.values():
        if place.player not in went_on:
            rank = new_rank.setdefault(place.rank, len(places) + 1)
            places.append(replace(place, rank=rank, games=games[place.player]))
    return places
