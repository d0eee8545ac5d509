"""The job that keeps the players' inboxes in step with a game."""

from collections.abc import Sequence

from wyps._engine.board import opponent
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import Replayed
from wyps._services.games import decide
from wyps._services.games.state import GAMES, Game
from wyps._services.notices.commands import notify, retract

# Time is low at this share of what was allowed: 24 hours of Little Golem's 240.
_LOW = 0.1


def notify_players(transaction: Transaction, stream: str) -> None:
    notify_players_of_all(transaction, [stream])


def notify_players_of_all(transaction: Transaction, streams: Sequence[str]) -> None:
    for replayed in GAMES.find_all(transaction.begin(), map(GAMES.id_of, streams)).values():
        _notify(transaction, replayed)


def _notify(transaction: Transaction, replayed: Replayed[Game]) -> None:
    stream, game, mover = replayed.head.stream, replayed.state, replayed.state.player_to_move
    retract(transaction.begin(), stream, ["your-move", "time-low"], game.ply if mover else None)
    invited = next((p for p in (game.black, game.white) if p != game.terms.creator), None)
    if game.status == "invited" and invited:
        notify(transaction, invited, "invitation", stream, 0, other=game.terms.creator)
    if mover is None:
        return
    other = game.player(opponent(game.position.to_move))
    notify(transaction, mover, "your-move", stream, game.ply, other=other)

    if game.clock is None or game.clock.running_since is None:
        return
    outage = transaction.outage_between(game.clock.running_since, transaction.now)
    if flag := decide.flag_falls_at(game, outage):
        allowed = game.clock.control.initial
        if not game.has_moved(game.position.to_move):
            allowed = min(allowed, game.terms.first_move_within or allowed)
        low = flag - round(_LOW * allowed)
        if low <= transaction.now:
            notify(transaction, mover, "time-low", stream, game.ply, other=other)
        else:
            transaction.enqueue(JobKind.NOTIFY_PLAYERS, stream, replayed.head.version, due=low)
