"""Inviting players to a tournament or a league, and letting them in by its link."""

from collections.abc import Sequence
from typing import Any

from wyps._services.competitions import commands, consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import CompetitionKind, State
from wyps._services.competitions.entry import decide
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting import rules as hosting
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed
from wyps._services.players import invitations as links
from wyps._services.players import queries as players


def invite(
    transaction: Transaction,
    kind: CompetitionKind[State, Any],
    id: str,
    director: str,
    reason: str | None,
    names: Sequence[str],
) -> Replayed[State]:
    def decision(competition: State, act: Act) -> list[InvitationSet]:
        connection = transaction.begin()
        facts = decide.invite(competition, act, players.ids_of(connection, names))
        invited = [fact.player for fact in facts if fact.player != director]
        consent.require_may_invite(connection, director, invited)
        hosting.require_members(connection, competition.terms, invited)
        return facts

    return commands.direct(transaction, kind, id, director, reason, decision)


def take_back(
    transaction: Transaction,
    kind: CompetitionKind[State, Any],
    id: str,
    director: str,
    reason: str | None,
    name: str,
) -> Replayed[State]:
    def decision(competition: State, act: Act) -> list[InvitationSet]:
        (player,) = players.ids_of(transaction.begin(), [name])
        return decide.take_back(competition, act, player)

    return commands.direct(transaction, kind, id, director, reason, decision)


def join(
    transaction: Transaction,
    kind: CompetitionKind[State, Any],
    id: str,
    player: str,
    code: str | None = None,
) -> Replayed[State]:
    """With the code of its link, or none. If the entry is refused, no invitation is left over."""

    def by_link(competition: State) -> list[InvitationSet]:
        facts = decide.invite_by_link(competition, player)
        if facts:
            links.require_valid(transaction.begin(), kind.streams.stream(id), code or "")
        return facts

    if code is not None:
        commands.change(transaction, kind, id, by_link)
    return commands.join(transaction, kind, id, player)
