"""What stages add to the loop that changes a tournament."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from wyps._events.connection import Connection
from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.terms import PRESENTATION
from wyps._services.competitions.tournaments import directing, events, progress
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import (
    championship,
    links,
    playoffs,
    qualifying,
    sections,
)
from wyps._services.competitions.tournaments.stages.events import FieldQualified, Section
from wyps._services.competitions.tournaments.stages.links import Change
from wyps._services.competitions.tournaments.stages.rules import is_waiting
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices


def with_names_kept(
    connection: Connection, asked: Mapping[str, Any], current: Tournament | None
) -> dict[str, Any]:
    """The terms that a director asks for, with each section's name replaced by its hash."""
    if not asked.get("sections"):
        return dict(asked)
    hashes = [section.name for section in current.terms.sections] if current else []
    # Sending a hidden name again must not show it.
    known = {
        text: digest
        for hidden_too in (False, True)
        for digest, text in texts.read(connection, hashes, hidden_too=hidden_too).items()
    }
    kept = tuple(
        Section(known.get(s["name"]) or texts.keep(connection, s["name"]), s.get("min_rating"))
        for s in asked["sections"]
    )
    return {**asked, "sections": kept}


def start(transaction: Transaction, tournament: Tournament, act: Act) -> list[TournamentFact]:
    """A director's start of any tournament. A playoff makes its field first."""
    if is_waiting(tournament):
        return playoffs.start(transaction, tournament, act)
    return progress.start(tournament, act)


def advance(transaction: Transaction, tournament: Tournament) -> list[TournamentFact]:
    """The next automatic step of any tournament, a playoff or an entry list included."""
    if is_waiting(tournament):
        return playoffs.start(transaction, tournament, None)
    if tournament.stage.sections:
        return sections.step(transaction, tournament)
    return progress.advance(tournament, transaction.now)


def due_at(transaction: Transaction, tournament: Tournament) -> int | None:
    if is_waiting(tournament):
        return qualifying.due_at(tournament, playoffs.sources(transaction, tournament))
    if tournament.stage.sections:
        return sections.due_at(transaction, tournament)
    return progress.due_at(tournament)


def keep_linked(transaction: Transaction, tournament: Tournament) -> list[TournamentFact]:
    """A consequence of every change, the one that completes a creation included."""
    terms, stage = tournament.terms, tournament.stage
    if is_waiting(tournament):
        links.link(transaction, tournament, Act(tournament.director))
    elif terms.qualifiers and tournament.status == "cancelled":
        links.unlink(transaction, tournament.id, [each.tournament for each in terms.qualifiers])
    elif championship.neighbours(tournament) or bool(terms.sections) == bool(stage.championship):
        return []
    return links.regroup(transaction, tournament.id)


def carry_out(
    transaction: Transaction, change: Change, after: Replayed[Tournament], fact: TournamentFact
) -> None:
    tournament, head = after.state, after.head
    if tournament.stage.sections:
        sections.carry_out(transaction, change, tournament, fact)
    match fact:
        case events.TermsChanged():
            if is_waiting(tournament):
                _relink(transaction, tournament, fact.act)
            if tournament.stage.sections or tournament.stage.playoffs:
                _present_alike(transaction, change, tournament, fact.act)
        case FieldQualified():
            playoffs.take_field(transaction, after, fact)
        case events.TournamentEnded(status="cancelled") if tournament.terms.qualifiers:
            notices.retract(transaction.begin(), head.stream, ["qualifying"], None)
            for director in () if fact.act else tournament.directors:
                title = tournament.terms.name
                notices.notify(
                    transaction, director, "cancelled", head.stream, head.version, title=title
                )
        case events.DirectorsNamed():
            for id in tournament.stage.playoffs if not tournament.stage.entry_list else ():
                change(transaction, id, lambda playoff: _same_directors(tournament, playoff, fact))


def _former_terms(transaction: Transaction, id: str) -> events.Terms:
    return deque(TOURNAMENTS.history(transaction.begin(), id), maxlen=2)[0].state.terms


def _relink(transaction: Transaction, playoff: Tournament, act: Act) -> None:
    """Old ties go first, since a section and its entry list share theirs."""
    old, new = (
        {each.tournament for each in terms.qualifiers}
        for terms in (_former_terms(transaction, playoff.id), playoff.terms)
    )
    links.unlink(transaction, playoff.id, list(old - new))
    links.link(transaction, playoff, act)


def _is_in_the_same_hands(one: Tournament, other: Tournament) -> bool:
    return (one.terms.club or one.director) == (other.terms.club or other.director)


def _same_directors(
    source: Tournament, playoff: Tournament, fact: events.DirectorsNamed
) -> list[TournamentFact]:
    differ = playoff.co_directors != fact.co_directors
    return [fact] if differ and _is_in_the_same_hands(source, playoff) else []


def _present_alike(transaction: Transaction, change: Change, earlier: Tournament, act: Act) -> None:
    """Later stages that were described and listed as this one was follow its change."""
    old = _former_terms(transaction, earlier.id)

    def follow(later: Tournament) -> list[TournamentFact]:
        alike = (n for n in PRESENTATION if getattr(later.terms, n) == getattr(old, n))
        changes = {name: getattr(earlier.terms, name) for name in alike}
        may = _is_in_the_same_hands(earlier, later) and (
            act.as_moderator or act.by in later.directors
        )
        return directing.change_terms(later, act, changes) if may else []

    # A section's playoffs are its entry list's, which sees to them.
    playoff_ids = () if earlier.stage.entry_list else earlier.stage.playoffs
    for id in (*(section.tournament for section in earlier.stage.sections), *playoff_ids):
        change(transaction, id, follow)


def after_change(transaction: Transaction, before: Tournament, after: Tournament) -> None:
    if is_waiting(after):
        playoffs.tell_who_would_qualify(transaction, after)
    waiting = [id for id, link in after.stage.playoffs.items() if link.sent is None]
    if after.stage.entry_list and before.is_over != after.is_over:
        waiting.append(after.stage.entry_list)
    for id in waiting if after.is_over or before.status != after.status else ():
        transaction.enqueue(JobKind.ADVANCE_TOURNAMENT, TOURNAMENTS.stream(id))
