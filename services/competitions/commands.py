"""The one loop that changes a competition, and the changes that every kind shares."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import (
    Competition,
    CompetitionKind,
    Directed,
    Fact,
    Listed,
    State,
    require_director_or_moderator,
    require_future,
)
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.competitions.rosters import freeing
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.streams import Replayed
from wyps._services.lexicons import queries as lexicons
from wyps._services.notices.commands import notify
from wyps._services.players import queries as players
from wyps._services.players import roles, sanctions
from wyps._services.ratings import queries as ratings

# Each player's id, with a rating for seeding or None for their own.
Seeds = Mapping[str, int | None]


def change(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    decision: Callable[[State], Sequence[Fact]],
) -> Replayed[State]:
    """Decide under the stream's lock, store and carry out the facts, and schedule the next step."""
    store.lock(transaction.begin(), kind.streams.stream(id))
    before = kind.streams.load(transaction.begin(), id)
    after = _append(
        transaction, kind, before, hosting.officers_due(transaction.begin(), before.state)
    )
    after = _append(transaction, kind, after, decision(after.state))
    for consequence in kind.consequences:
        after = _append(transaction, kind, after, consequence(transaction, after.state))
    if due := kind.due_at(transaction, after.state):
        due = max(due, transaction.now)
        transaction.enqueue(kind.advancing, after.head.stream, after.head.version, due=due)
    kind.after_change(transaction, before.state, after.state)
    if after.state.is_over and not before.state.is_over:
        freeing.free_unused(transaction, after.state.everyone())
    return after


def _append(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    before: Replayed[State],
    facts: Sequence[Fact],
) -> Replayed[State]:
    after = before
    for fact in facts:
        kind.require_open_to(after.state, fact)
        after = kind.streams.append(transaction, before.state.id, after, [fact])
        kind.carry_out(transaction, after, fact)
    return after


def direct(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    reason: str | None,
    decision: Callable[[State, Act], Sequence[Fact]],
) -> Replayed[State]:
    """A change that only a director or moderator may make. Its facts carry their act."""

    def as_director(competition: State) -> Sequence[Fact]:
        return decision(competition, act_in(transaction, competition, director, reason))

    return change(transaction, kind, id, as_director)


def act_in(
    transaction: Transaction, competition: Directed, director: str, reason: str | None
) -> Act:
    """The act of one of its directors, or of a moderator who overrules them."""
    connection = transaction.begin()
    require_director_or_moderator(connection, competition, director)
    kept = reason and texts.keep(connection, reason)
    as_moderator = director not in competition.directors or (
        competition.is_final and roles.is_moderator(connection, director)
    )
    return Act(director, kept, as_moderator)


def create(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    terms: Mapping[str, Any],
    house_bots: Sequence[str],
) -> Replayed[State]:
    """From the terms and the bots' names as a director gives them. An id is created only once."""
    connection = transaction.begin()
    if existing := kind.streams.find(connection, id):
        return existing
    consent.require_may_organise(connection, transaction.settings, director)
    hosting.require_may_host(transaction, director, terms)
    require_future(terms.get("starts_at"), transaction.now)
    name = texts.keep(connection, terms["name"])
    asked = lexicons.with_lexicon_pinned(connection, terms) | {"name": name}
    if terms.get("description"):
        asked["description"] = texts.keep(connection, terms["description"])
    created = kind.decisions.create(director, kind.with_texts_kept(connection, asked, None))
    kind.require_feasible(None, created, transaction.now)
    kind.streams.append(transaction, id, None, [created])
    bots = dict.fromkeys(players.house_bots(connection, house_bots))
    return enter_listed(transaction, kind, id, director, bots)


def join(
    transaction: Transaction, kind: CompetitionKind[State, Fact], id: str, player: str
) -> Replayed[State]:
    def enter(competition: State) -> Sequence[Fact]:
        return own_entry(transaction.begin(), kind, competition, player)

    return change(transaction, kind, id, enter)


def own_entry(
    connection: Connection,
    kind: CompetitionKind[State, Fact],
    competition: State,
    player: str | None,
) -> Sequence[Fact]:
    """What joining would store. A page asks too, to say beforehand why it would be refused.

    None stands for the guest that a visitor without an account would become.
    """
    is_bot = player is not None and players.is_bot(connection, player)
    player = player or new_id()
    rating = _rating(connection, competition, player)
    sanctions.require_none(connection, player, "cheating", "enter competitions")
    hosting.require_member(connection, competition, player)
    return kind.decisions.join(competition, player, rating, is_bot)


def enter_listed(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    seeds: Seeds,
) -> Replayed[State]:
    def enter(competition: State, act: Act) -> Sequence[Fact]:
        listed = with_ratings(transaction.begin(), competition, seeds)
        facts = kind.decisions.enter_listed(competition, act, listed)
        _require_consent(transaction, competition, director, facts)
        return facts

    return direct(transaction, kind, id, director, None, enter)


def _require_consent(
    transaction: Transaction, competition: Competition, director: str, facts: Sequence[Any]
) -> None:
    """Of those whom these facts enter. A fact may only seed afresh a player who is in."""
    entered = {fact.player for fact in facts} - set(competition.active())
    hosting.require_members(transaction.begin(), competition.terms, entered)
    known = entered.intersection(competition.everyone())
    consent.require_willing(transaction.begin(), director, entered - known)
    consent.require_may_return(transaction.begin(), director, known)


def with_ratings(
    connection: Connection, competition: Competition, seeds: Seeds
) -> dict[str, Listed]:
    return {
        player: Listed(_rating(connection, competition, player), rating_was_given=False)
        if rating is None
        else Listed(rating, rating_was_given=True)
        for player, rating in seeds.items()
    }


def _rating(connection: Connection, competition: Competition, player: str) -> int:
    return ratings.points_of(connection, player, competition.terms.variant)


def change_terms(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    reason: str | None = None,
    **asked: Any,
) -> Replayed[State]:
    def decide(competition: State, act: Act) -> Sequence[Fact]:
        terms = competition.terms
        changes = texts.with_wording_kept(transaction.begin(), asked, terms.name, terms.description)
        changes = kind.with_texts_kept(transaction.begin(), changes, competition)
        if changes.get("starts_at") != competition.terms.starts_at:
            require_future(changes.get("starts_at"), transaction.now)
        facts = kind.decisions.change_terms(competition, act, changes)
        for fact in facts:
            kind.require_feasible(competition, fact, transaction.now)
        return facts

    kind.lock_heirs(transaction, id)
    return direct(transaction, kind, id, director, reason, decide)


def name_directors(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    reason: str | None,
    names: Sequence[str],
) -> Replayed[State]:
    earlier: set[str] = set()

    def decide(competition: State, act: Act) -> Sequence[Fact]:
        earlier.update(competition.directors)
        named = players.ids_of(transaction.begin(), names)
        facts = kind.decisions.name_directors(competition, act, named)
        consent.require_no_block(transaction.begin(), director, set(named) - earlier)
        return facts

    kind.lock_heirs(transaction, id)
    after = direct(transaction, kind, id, director, reason, decide)
    head, about = after.head, {"other": director, "title": after.state.terms.name}
    for player in set(after.state.directors) - earlier:
        notify(transaction, player, "co-director", head.stream, head.version, **about)
    return after


def admit(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    reason: str | None,
    name: str,
) -> Replayed[State]:
    def decide(competition: State, act: Act) -> Sequence[Fact]:
        (player,) = players.ids_of(transaction.begin(), [name])
        rating = _rating(transaction.begin(), competition, player)
        facts = kind.decisions.admit(competition, act, player, rating)
        _require_consent(transaction, competition, director, facts)
        return facts

    return direct(transaction, kind, id, director, reason, decide)


def remove(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    reason: str | None,
    name: str,
) -> Replayed[State]:
    def decide(competition: State, act: Act) -> Sequence[Fact]:
        (player,) = players.ids_of(transaction.begin(), [name])
        return kind.decisions.remove(competition, act, player)

    return direct(transaction, kind, id, director, reason, decide)
