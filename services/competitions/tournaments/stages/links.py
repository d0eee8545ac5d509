"""Tying a playoff to its sources, and keeping each tournament's `championship` right.

Locks are taken from the later stage to the earlier: a playoff, its entry list, then the sections.
A source never locks its playoff to tell it of a result: it asks for a job.
"""

from collections.abc import Callable, Sequence

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import championship, splitting
from wyps._services.competitions.tournaments.stages.events import (
    PlayoffLinked,
)
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.competitions.tournaments.terms import largest_field
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.core.streams import Replayed

MOST_PLAYOFFS = 24

# `tournaments.commands.change`, which calls these modules and so cannot be imported by them.
Change = Callable[
    [Transaction, str, Callable[[Tournament], Sequence[TournamentFact]]], Replayed[Tournament]
]


def locked(transaction: Transaction, id: str) -> Replayed[Tournament]:
    store.lock(transaction.begin(), TOURNAMENTS.stream(id))
    return TOURNAMENTS.load(transaction.begin(), id)


def note(transaction: Transaction, id: str, *facts: TournamentFact) -> Tournament:
    """Stores facts from which nothing follows, so that the change under way is not re-entered."""
    if any(isinstance(fact, PlayoffLinked) for fact in facts):
        # A series counts it by its playoff's places.
        transaction.enqueue(JobKind.COUNT_IN_SERIES, TOURNAMENTS.stream(id))
    return TOURNAMENTS.append(transaction, id, locked(transaction, id), facts).state


def members_with(connection: Connection, id: str) -> dict[str, Tournament]:
    def load(ids: list[str]) -> dict[str, Tournament]:
        return {id: found.state for id, found in TOURNAMENTS.find_all(connection, ids).items()}

    if members := championship.connected(id, load):
        return members
    raise TOURNAMENTS.missing(id)


def lock_playoffs(transaction: Transaction, id: str) -> None:
    """Before a change to this tournament that is passed on to its playoffs."""
    connection = transaction.begin()
    if TOURNAMENTS.load(connection, id).state.stage.playoffs:
        for each in reversed(championship.in_order(members_with(connection, id))):
            if each.terms.qualifiers:
                store.lock(connection, TOURNAMENTS.stream(each.id))


def link(transaction: Transaction, playoff: Tournament, act: Act) -> None:
    """Records the playoff's qualifiers in each source. The act's author must direct that too."""
    ids = sorted({each.tournament for each in playoff.terms.qualifiers})
    sources = {id: _source(transaction, id) for id in ids}
    _require_fit(playoff, sources)
    has_changed = False
    for id, source in sources.items():
        takes = tuple(each for each in playoff.terms.qualifiers if each.tournament == id)
        known = source.stage.playoffs.get(playoff.id)
        if known and known.takes == takes:
            continue
        source = note(transaction, id, *hosting.officers_due(transaction.begin(), source))
        if act.by not in source.directors:
            raise NotAllowed(f"qualifiers: only a director of {id} can take players from it")
        if source.status == "cancelled":
            raise StateConflict(f"qualifiers: {id} is cancelled")
        if not known and len(source.stage.playoffs) >= MOST_PLAYOFFS:
            raise StateConflict(f"qualifiers: {id} has {MOST_PLAYOFFS} playoffs already")
        pass_on(transaction, note(transaction, id, PlayoffLinked(playoff.id, takes, Act(act.by))))
        has_changed = True
    if has_changed:
        championship.require_within_limits(members_with(transaction.begin(), playoff.id))


def unlink(transaction: Transaction, playoff: str, ids: Sequence[str]) -> None:
    linked = [id for id in sorted(ids) if playoff in locked(transaction, id).state.stage.playoffs]
    for id in linked:
        pass_on(transaction, note(transaction, id, PlayoffLinked(playoff, ())), dropped=playoff)
    for id in linked:
        if own := regroup(transaction, id):
            note(transaction, id, *own)


def pass_on(transaction: Transaction, entry_list: Tournament, dropped: str | None = None) -> None:
    """Each section gets the links that were made to its entry list."""
    wanted = {id: link.takes for id, link in entry_list.stage.playoffs.items()}
    wanted |= {dropped: ()} if dropped else {}
    for section in entry_list.stage.sections:
        known = locked(transaction, section.tournament).state.stage.playoffs
        for playoff, of_list in wanted.items():
            takes = splitting.share_of(section, of_list)
            if takes != (known[playoff].takes if playoff in known else ()):
                note(transaction, section.tournament, PlayoffLinked(playoff, takes))


def regroup(transaction: Transaction, id: str) -> list[TournamentFact]:
    """Tells the other members which championship they are in, and gives the facts for this one."""
    members = members_with(transaction.begin(), id)
    due = championship.standing_of(members)
    behind = sorted(other for other, each in members.items() if each.stage.standing != due[other])
    for other in behind:
        if other != id:
            note(transaction, other, due[other])
    return [due[id]] if id in behind else []


def _source(transaction: Transaction, id: str) -> Tournament:
    if not TOURNAMENTS.find(transaction.begin(), id):
        raise Invalid(f"qualifiers: there is no tournament {id}")
    return locked(transaction, id).state


def _require_fit(playoff: Tournament, sources: dict[str, Tournament]) -> None:
    if playoff.id in sources:
        raise Invalid("qualifiers: a tournament cannot take its players from itself")
    places = 0
    for each in playoff.terms.qualifiers:
        source = sources[each.tournament]
        sections = len(source.terms.sections)
        if source.terms.boards:
            raise Invalid(f"qualifiers: {source.id} is played by teams, so no player can qualify")
        if (each.section or 0) > sections:
            raise Invalid(f"qualifiers: {source.id} has no section {each.section}")
        if source.stage.entry_list in sources:
            raise Invalid("qualifiers: name a section or its entry list, and not both")
        places += each.top * (1 if each.section else sections or 1)
    least, most = playoff.terms.min_players, largest_field(playoff.terms)
    if not least <= places <= most:
        raise Invalid(f"qualifiers: the field must be from {least} to {most}, and not {places}")
