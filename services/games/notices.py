"""The job that keeps the players' inboxes in step with a game."""

from collections.abc import Iterable, Sequence

from wyps._engine.board import opponent
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import Replayed
from wyps._services.games import decide, declining
from wyps._services.games.state import GAMES, Game
from wyps._services.notices.commands import notify, quieten, retract
from wyps._services.players.names import is_house

# Time is low at this share of what was allowed: 24 hours of Little Golem's 240.
_LOW = 0.1
_ENDINGS = ("game-won", "game-lost", "game-void")


def notify_players(transaction: Transaction, stream: str) -> None:
    notify_players_of_all(transaction, [stream])


def notify_players_of_all(transaction: Transaction, streams: Sequence[str]) -> None:
    for replayed in GAMES.find_all(transaction.begin(), map(GAMES.id_of, streams)).values():
        _notify(transaction, replayed)


def forget_endings(transaction: Transaction, games: Iterable[str]) -> None:
    for game in sorted(games):
        retract(transaction.begin(), GAMES.stream(game), list(_ENDINGS), None)


def _announce_end(transaction: Transaction, stream: str, game: Game) -> None:
    connection, seats = transaction.begin(), (game.black or "", game.white or "")
    winner = game.winner and game.player(game.winner)
    # A ruling can change the result, and then only the new one stands.
    told = {player: _ending_for(player, winner) for player in seats}
    occasion = seats.index(winner) + 1 if winner else 0
    retract(connection, stream, list(_ENDINGS), occasion)
    for player, other in (seats, seats[::-1]):
        notify(transaction, player, told[player], stream, occasion, other=other)
    if ended_by := _ended_by(game):
        quieten(connection, stream, [told[ended_by]], [ended_by])
    # Mail is for games that are played over days, between people.
    if any(map(is_house, seats)) or (game.clock and not game.clock.is_slow):
        quieten(connection, stream, list(_ENDINGS), [])


def _ending_for(player: str, winner: str | None) -> str:
    return "game-won" if player == winner else "game-lost" if winner else "game-void"


def _ended_by(game: Game) -> str | None:
    """The player whose own move or resignation ended it, to whom the end is no news."""
    if game.reason == "resignation" and game.winner:
        return game.player(opponent(game.winner))
    if game.reason == game.position.reason:
        return game.player(opponent(game.position.to_move))
    return None


def _notify(transaction: Transaction, replayed: Replayed[Game]) -> None:
    stream, game, mover = replayed.head.stream, replayed.state, replayed.state.player_to_move
    retract(transaction.begin(), stream, ["your-move", "time-low"], game.ply if mover else None)
    invited = next((p for p in (game.black, game.white) if p != game.terms.creator), None)
    if game.status == "invited" and invited:
        notify(transaction, invited, "invitation", stream, 0, other=game.terms.creator)
    elif invited:
        quieten(transaction.begin(), stream, ["invitation"], [invited])
    if game.reason == "declined" and game.terms.creator:
        why = game.decline_cause and declining.SENTENCES[game.decline_cause]
        notify(
            transaction, game.terms.creator, "challenge-declined", stream, 0, other=invited, why=why
        )
    if game.is_over and game.started_at and not game.over_the_board:
        _announce_end(transaction, stream, game)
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
