"""The job that keeps the players' inboxes in step with a game."""

from engine.board import opponent
from services.core import outages
from services.core.backend import Transaction
from services.core.work import Work
from services.games import decide
from services.games.state import GAMES
from services.notices.commands import retract, tell

# Time is low at this share of what was allowed: 24 hours of Little Golem's 240.
_LOW = 0.1


def notify_players(transaction: Transaction, stream: str) -> None:
    replayed = GAMES.load(transaction.connection, GAMES.id_of(stream))
    game, mover = replayed.state, replayed.state.player_to_move
    retract(transaction.connection, stream, ["your-move", "time-low"], game.ply if mover else None)
    invited = next((p for p in (game.black, game.white) if p != game.terms.creator), None)
    if game.status == "invited" and invited:
        tell(transaction, invited, "invitation", stream, 0, other=game.terms.creator)
    if mover is None:
        return
    other = game.player(opponent(game.position.to_move))
    tell(transaction, mover, "your-move", stream, game.ply, other=other)

    if game.clock is None or game.clock.running_since is None:
        return
    outage = outages.between(transaction.connection, game.clock.running_since, transaction.now)
    if flag := decide.flag_falls_at(game, outage):
        allowed = game.clock.control.initial
        if not game.has_moved(game.position.to_move):
            allowed = min(allowed, game.terms.first_move_within or allowed)
        low = flag - round(_LOW * allowed)
        if low <= transaction.now:
            tell(transaction, mover, "time-low", stream, game.ply, other=other)
        else:
            transaction.ask(Work.NOTIFY_PLAYERS, stream, replayed.head.version, due=low)
