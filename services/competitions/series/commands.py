"""Changing a series, and keeping it in step with its tournaments."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.commands import act_in
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.competitions.series import counting, decide, outcomes
from wyps._services.competitions.series.events import SeriesFact
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.tournaments.recurrence import next_id
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import Invalid, NotFound, StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.notices.commands import notify
from wyps._services.players import queries as players

Decision = Callable[[Series], Sequence[SeriesFact]]


def change(transaction: Transaction, id: str, *decisions: Decision) -> Replayed[Series]:
    """Under the stream's lock. Each decision sees what those before it stored."""
    store.lock(transaction.begin(), SERIES.stream(id))
    before = after = SERIES.load(transaction.begin(), id)
    after = SERIES.append(
        transaction, id, after, hosting.officers_due(transaction.begin(), after.state)
    )
    for decision in decisions:
        after = SERIES.append(transaction, id, after, decision(after.state))
    # A tournament that changes before this commits would miss the series, so count it again.
    new = set(after.state.watched()) - set(before.state.watched())
    # Followed ones too, since any change to the series may let a next edition join.
    for tournament in (*new, *after.state.followed) if after.head != before.head else ():
        transaction.enqueue(JobKind.COUNT_IN_SERIES, TOURNAMENTS.stream(tournament))
    if due := decide.due_at(after.state):
        due = max(due, transaction.now)
        transaction.enqueue(JobKind.ADVANCE_SERIES, after.head.stream, after.head.version, due=due)
    return after


def direct(
    transaction: Transaction,
    id: str,
    director: str,
    reason: str | None,
    decision: Callable[[Series, Act], Sequence[SeriesFact]],
) -> Replayed[Series]:
    """A change that only a director or moderator may make, on what its tournaments say now."""
    connection = transaction.begin()

    def as_director(series: Series) -> Sequence[SeriesFact]:
        return decision(series, act_in(transaction, series, director, reason))

    owed = partial(counting.owed, connection)
    return change(transaction, id, owed, as_director, owed)


def create(
    transaction: Transaction, id: str, director: str, asked: Mapping[str, Any]
) -> Replayed[Series]:
    """`asked` has its terms, and perhaps its first `tournaments` and one to `follow`."""
    connection, terms = transaction.begin(), dict(asked)
    if existing := SERIES.find(connection, id):
        return existing
    consent.require_may_organise(connection, transaction.settings, director)
    hosting.require_may_host(transaction, director, terms)
    chosen, followed = terms.pop("tournaments", ()), terms.pop("follow", None)
    for term in filter(terms.get, ("name", "description")):
        terms[term] = texts.keep(connection, terms[term])
    SERIES.append(transaction, id, None, [decide.create(director, terms)])
    for tournament in chosen:
        add(transaction, id, director, tournament)
    if followed:
        add(transaction, id, director, followed, follow=True)
    return change(transaction, id)


def change_terms(
    transaction: Transaction, id: str, director: str, reason: str | None = None, **asked: Any
) -> Replayed[Series]:
    def decision(series: Series, act: Act) -> list[SeriesFact]:
        terms = series.terms
        changes = texts.with_wording_kept(transaction.begin(), asked, terms.name, terms.description)
        return decide.change_terms(series, act, changes)

    return direct(transaction, id, director, reason, decision)


def name_directors(
    transaction: Transaction, id: str, director: str, reason: str | None, names: Sequence[str]
) -> Replayed[Series]:
    new: set[str] = set()

    def decision(series: Series, act: Act) -> list[SeriesFact]:
        named = players.ids_of(transaction.begin(), names)
        facts = decide.name_directors(series, act, named)
        new.update(set(named) - set(series.directors))
        consent.require_no_block(transaction.begin(), director, new)
        return facts

    after = direct(transaction, id, director, reason, decision)
    head, about = after.head, {"other": director, "title": after.state.terms.name}
    for player in new:
        notify(transaction, player, "co-director", head.stream, head.version, **about)
    return after


def add(
    transaction: Transaction,
    id: str,
    director: str,
    tournament: str,
    reason: str | None = None,
    weight: int | None = None,
    follow: bool = False,
) -> Replayed[Series]:
    def decision(series: Series, act: Act) -> list[SeriesFact]:
        found = _tournament(transaction.begin(), tournament)
        if tournament not in series.legs:
            _require_not_counted(transaction.begin(), series, tournament)
        is_followed = bool(_followed_from(series, tournament))
        return decide.add(
            series,
            act,
            found,
            directs_it=director in found.directors,
            weight=weight,
            follow=follow and not is_followed,
        )

    return direct(transaction, id, director, reason, decision)


def _require_not_counted(connection: Connection, series: Series, id: str) -> None:
    find = partial(_tournament, connection)
    for tied in (leg for leg in series.legs if id in series.parts_of(leg)):
        if outcomes.decided_by(tied, find) & outcomes.decided_by(id, find):
            raise StateConflict(f"that championship counts already, as tournament {tied}")


def _tournament(connection: Connection, id: str) -> Tournament:
    try:
        return TOURNAMENTS.load(connection, id).state
    except NotFound as missing:
        raise Invalid(f"tournament: {missing}") from None


def _followed_from(series: Series, edition: str) -> list[str]:
    """Of this edition and the later ones, those that are followed."""
    editions = [edition]
    for _ in range(len(series.legs) + len(series.taken_out)):
        editions.append(next_id(editions[-1]))
    return [id for id in editions if id in series.followed]


def stop_following(
    transaction: Transaction, id: str, director: str, tournament: str, reason: str | None = None
) -> Replayed[Series]:
    def decision(series: Series, act: Act) -> list[SeriesFact]:
        if tournament not in series.taken_out:
            series.leg(tournament)
        return decide.stop_following(series, act, _followed_from(series, tournament))

    return direct(transaction, id, director, reason, decision)


def endorse(
    transaction: Transaction,
    id: str,
    caller: str,
    tournament: str,
    endorsed: bool,
    reason: str | None = None,
) -> Replayed[Series]:
    """The act of a director of that tournament. It holds for its later editions too."""

    def decision(series: Series) -> list[SeriesFact]:
        series.leg(tournament)
        facts, edition = list[SeriesFact](), tournament
        act = act_in(transaction, _tournament(transaction.begin(), edition), caller, reason)
        while edition in series.legs or edition in series.taken_out:
            later = _tournament(transaction.begin(), edition)
            is_theirs = edition == tournament or caller in later.directors
            if is_theirs and (edition in series.legs or edition in series.followed):
                facts += decide.endorse(series, act, edition, endorsed)
            edition = next_id(edition)
        return facts

    return change(transaction, id, decision)


def leave_out(
    transaction: Transaction, id: str, director: str, reason: str | None, name: str, left_out: bool
) -> Replayed[Series]:
    def decision(series: Series, act: Act) -> list[SeriesFact]:
        (player,) = players.ids_of(transaction.begin(), [name])
        return decide.leave_out(series, act, player, left_out)

    return direct(transaction, id, director, reason, decision)


def count_in_series(transaction: Transaction, stream: str) -> None:
    """The job for a tournament that has changed: count it again, and take in its next edition."""
    connection, tournament = transaction.begin(), TOURNAMENTS.id_of(stream)

    def follow_on(series: Series) -> list[SeriesFact]:
        edition = tournament in series.followed and TOURNAMENTS.find(
            connection, next_id(tournament)
        )
        return decide.follow_on(series, edition.state) if edition else []

    for id in counting.series_watching(connection, tournament):
        change(transaction, id, follow_on, partial(counting.owed, connection, changed=tournament))


def cancel_if_theirs(
    transaction: Transaction, id: str, player: str, act: Callable[[], Act]
) -> None:
    """For a director who can no longer direct. One with results or other directors goes on."""

    def decision(series: Series) -> list[SeriesFact]:
        is_theirs = series.directors == (player,) and not series.is_over
        has_results = any(leg.outcome.places for leg in series.legs.values())
        return decide.cancel(series, act()) if is_theirs and not has_results else []

    change(transaction, id, decision)


def advance(transaction: Transaction, stream: str) -> None:
    owed = partial(counting.owed, transaction.begin())
    change(transaction, SERIES.id_of(stream), owed, partial(decide.advance, now=transaction.now))
