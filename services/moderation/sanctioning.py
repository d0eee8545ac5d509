"""Imposing a sanction, lifting it, and reading a player's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import Invalid, NotAllowed, NotFound, StateConflict
from wyps._services.moderation import abuse, accounts, cheating, effects, log
from wyps._services.notices.commands import notify
from wyps._services.players import queries as players
from wyps._services.players import sanctions, stamps
from wyps._services.players.sanctions import Kind, Sanction


class SanctionView(TypedDict):
    id: str
    player: str
    kind: Kind
    since: int | None
    by: str
    reason: str
    created_at: int
    lifted_at: int | None
    lifted_by: str | None
    lifting_reason: str | None
    annulled: int


def impose(
    transaction: Transaction,
    moderator: str,
    name: str,
    kind: Kind,
    reason: str,
    since: int | None = None,
) -> Sanction:
    """An account has one of each kind at most, so asking again gives the same one."""
    connection = transaction.begin()
    player = players.id_of(connection, name)
    accounts.require_answerable(connection, player)
    if since is not None and since > transaction.now:
        raise Invalid("since: that time is still to come")
    store.lock(connection, f"sanctions/{player}")
    if earlier := sanctions.in_force_among(connection, [player], kind).get(player):
        if earlier.since != since:
            raise StateConflict(f"a sanction for {kind} has another period: lift that one first")
        return earlier
    kept = texts.keep(connection, reason)
    sanction = Sanction(new_id(), player, kind, since, moderator, kept, transaction.now)
    sanctions.save(connection, sanction)
    if kind == "cheating":
        cheating.impose(transaction, sanction)
        log.note(connection, moderator, "imposed a sanction for cheating on", player, reason)
    else:
        abuse.impose(transaction, sanction)
        log.note(connection, moderator, "imposed a sanction for abuse on", player, reason)
    notify(transaction, player, "sanctioned", f"sanction/{sanction.id}", 0, cause=kind)
    stamps.outdate_pages(connection)
    return sanction


def lift(transaction: Transaction, moderator: str, name: str, id: str, reason: str) -> Sanction:
    connection = transaction.begin()
    player = players.id_of(connection, name)
    if player == moderator:
        raise NotAllowed("a sanction on you is for another moderator to lift")
    store.lock(connection, f"sanctions/{player}")
    sanction = sanctions.find(connection, id)
    if sanction is None or sanction.player != player:
        raise NotFound("that player has no such sanction")
    if sanction.lifted:
        return sanction
    kept = texts.keep(connection, reason)
    sanction = replace(sanction, lifted=transaction.now, lifted_by=moderator, lifting_reason=kept)
    sanctions.save(connection, sanction)
    if sanction.kind == "cheating":
        cheating.settle(transaction, sanction.id)
    else:
        texts.show_hidden_by(connection, sanction.id)
    log.note(connection, moderator, "lifted a sanction on", player, reason)
    notify(transaction, player, "sanction-lifted", f"sanction/{id}", 0, cause=sanction.kind)
    stamps.outdate_pages(connection)
    return sanction


def views_of(connection: Connection, found: Sequence[Sanction]) -> list[SanctionView]:
    named = (player for s in found for player in (s.player, s.moderator, s.lifted_by))
    names = players.names_of(connection, named)
    reasons = texts.read(connection, (text for s in found for text in (s.reason, s.lifting_reason)))
    annulled = effects.games_annulled(connection, [sanction.id for sanction in found])
    return [
        SanctionView(
            id=sanction.id,
            player=names[sanction.player],
            kind=sanction.kind,
            since=sanction.since,
            by=names[sanction.moderator],
            reason=reasons.get(sanction.reason, ""),
            created_at=sanction.created,
            lifted_at=sanction.lifted,
            lifted_by=names.get(sanction.lifted_by or ""),
            lifting_reason=reasons.get(sanction.lifting_reason or ""),
            annulled=annulled.get(sanction.id, 0),
        )
        for sanction in found
    ]


def of_player(connection: Connection, player: str) -> list[SanctionView]:
    return views_of(connection, sanctions.of_player(connection, player))
