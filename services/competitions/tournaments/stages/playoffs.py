"""Starting a playoff, and making one that is played by its source's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any
from zlib import crc32

from wyps._events.connection import Connection
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.competitions.tournaments import recurrence, terms
from wyps._services.competitions.tournaments.events import TournamentCreated, TournamentFact
from wyps._services.competitions.tournaments.stages import championship, links, qualifying
from wyps._services.competitions.tournaments.stages.events import (
    FieldQualified,
    Qualifier,
    TableTaken,
)
from wyps._services.competitions.tournaments.stages.links import Change
from wyps._services.competitions.tournaments.stages.qualifying import Source
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices
from wyps._services.players import queries as players
from wyps._services.players import sanctions
from wyps._services.players.names import is_house

_INHERITED = (
    *("variant", "size", "lexicon", "exchange", "clock", "first_move_within", "countdown"),
    *("rated", "vacation", "over_the_board", "round_length", "timezone"),
    *("club", "open_to_all", "unlisted", "description"),
)


def sources(transaction: Transaction, playoff: Tournament) -> list[Source]:
    """Locked, so that a correction comes wholly before the field is made, or wholly after."""
    return qualifying.sources_of(playoff, partial(links.locked, transaction))


def unavailable(connection: Connection, playoff: Tournament, among: Sequence[Source]) -> set[str]:
    """Those whom the playoff may not enter, for a cause that no stream shows."""
    everyone = list({player for source in among for player in source.tournament.active()})
    found = set(sanctions.in_force_among(connection, everyone, "cheating"))
    found |= players.erased_among(connection, everyone)
    found |= hosting.outsiders(connection, playoff.terms, everyone)
    found |= set(filter(is_house, everyone if playoff.terms.over_the_board else ()))
    for source in among:
        link = source.tournament.stage.playoffs.get(playoff.id)
        if link and link.is_late:
            found |= consent.unwilling_among(
                connection, playoff.director, source.tournament.active()
            )
    return found


def start(transaction: Transaction, playoff: Tournament, act: Act | None) -> list[TournamentFact]:
    """With no act, only if it is due."""
    among = sources(transaction, playoff)
    if not act and (qualifying.due_at(playoff, among) or transaction.now + 1) > transaction.now:
        return []
    return qualifying.start(playoff, among, unavailable(transaction.begin(), playoff, among), act)


def take_field(transaction: Transaction, after: Replayed[Tournament], fact: FieldQualified) -> None:
    playoff, head = after.state, after.head
    for table in fact.tables:
        sent = tuple(each.player for each in fact.field if each.tournament == table.tournament)
        links.note(transaction, table.tournament, TableTaken(playoff.id, sent))
    notices.retract(transaction.begin(), head.stream, ["qualifying"], None)
    for each in fact.field if len(fact.field) >= playoff.terms.min_players else ():
        title = playoff.terms.name
        notices.notify(transaction, each.player, "qualified", head.stream, 0, title=title)


def tell_who_would_qualify(transaction: Transaction, playoff: Tournament) -> None:
    """While it waits after its sources have ended. A correction takes the notices back."""
    among, connection = sources(transaction, playoff), transaction.begin()
    stream, field = TOURNAMENTS.stream(playoff.id), list[str]()
    is_ready = all(source.tournament.is_over for source in among)
    if is_ready and (qualifying.due_at(playoff, among) or transaction.now + 1) > transaction.now:
        selection = qualifying.select(playoff, among, unavailable(connection, playoff, among))
        field = sorted(each.player for each in selection.field)
    occasion = crc32(" ".join(field).encode()) >> 1
    notices.retract(connection, stream, ["qualifying"], occasion)
    for player in field:
        title = playoff.terms.name
        notices.notify(transaction, player, "qualifying", stream, occasion, title=title)


def add(
    transaction: Transaction, change: Change, id: str, director: str, asked: Mapping[str, Any]
) -> None:
    """A knockout after this tournament, or after each of its sections. Asking twice adds none."""
    connection, options = transaction.begin(), dict(asked)
    source = links.locked(transaction, id).state
    top, together = options.pop("top"), options.pop("together", False)
    if together and not source.terms.sections:
        raise Invalid("together: this tournament has no sections")
    sections = dict(enumerate(() if together else source.terms.sections, 1))
    written = texts.read(connection, [source.terms.name, *(s.name for s in sections.values())])
    inherited = {name: getattr(source.terms, name) for name in _INHERITED}
    for number in [*sections] or [0]:
        titles = [source.terms.name, *([sections[number].name] if number else [])]
        tables = max(number - 1, 0) * (top // 2) if source.terms.over_the_board else 0
        wanted = terms.with_defaults(
            name=texts.keep(
                connection, ", ".join([*(written.get(t, "") for t in titles), "playoff"])
            ),
            format="knockout",
            first_table=source.terms.first_table + tables,
            qualifiers=(Qualifier(id, top, number or None),),
            **inherited,
            **options,
        )
        # One that was cancelled leaves its id used.
        ids = (derived_id(id, "playoff", number, attempt) for attempt in count())
        tried = ((new, TOURNAMENTS.find(connection, new)) for new in ids)
        new, found = next(t for t in tried if not t[1] or t[1].state.status != "cancelled")
        if found is None:
            others = tuple(p for p in source.directors if p not in (director, *source.officers))
            created = TournamentCreated(director, wanted, others, act=Act(director))
            _create(transaction, change, new, created)
        elif replace(found.state.terms, name=wanted.name) != wanted:
            raise StateConflict(f"it has such a playoff already: change or cancel {new}")


def repeat(transaction: Transaction, change: Change, old: Tournament, edition: str) -> None:
    """The next edition of a tournament gets the playoffs that depend on this one alone."""
    if not old.stage.playoffs:
        return
    new = TOURNAMENTS.load(transaction.begin(), edition).state
    copies = {old.id: new}
    later = (new.terms.starts_at or 0) - (old.terms.starts_at or 0)
    for playoff in championship.in_order(links.members_with(transaction.begin(), old.id)):
        wanted = playoff.terms.qualifiers
        copied = [copies.get(each.tournament) for each in wanted]
        # In a club, its creator may no longer be an officer.
        heir = playoff.director if playoff.director in playoff.directors else playoff.directors[0]
        if not wanted or not all(copy and heir in copy.directors for copy in copied):
            continue
        moved = replace(
            playoff.terms,
            qualifiers=tuple(replace(q, tournament=copies[q.tournament].id) for q in wanted),
            starts_at=playoff.terms.starts_at and playoff.terms.starts_at + later,
            round_starts=tuple(time and time + later for time in playoff.terms.round_starts),
        )
        created = TournamentCreated(heir, moved, playoff.co_directors)
        id = recurrence.next_id(playoff.id)
        copies[playoff.id] = _create(transaction, change, id, created)


def _create(
    transaction: Transaction, change: Change, id: str, created: TournamentCreated
) -> Tournament:
    if not TOURNAMENTS.find(transaction.begin(), id):
        TOURNAMENTS.append(transaction, id, None, [created])
    # Any change links a playoff that waits.
    return change(transaction, id, lambda _: []).state
