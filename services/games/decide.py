"""What may happen in a game. Pure: the time and the seed are arguments.

Each function gives the facts to store: none if the request has been carried out already.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wyps._engine.board import Colour, opponent
from wyps._engine.errors import IllegalMove
from wyps._engine.position import Position, after_judged
from wyps._events import fair_bag
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.games.events import (
    ClockHeld,
    ClockReleased,
    DeclineCause,
    Ending,
    GameCreated,
    GameEnded,
    GameFact,
    GameRuled,
    GameStarted,
    Hold,
    InvitationClosed,
    MovePlayed,
    TimeAdded,
    TimeControl,
)
from wyps._services.games.state import Game
from wyps._services.lexicons.boards import checked_board
from wyps._services.players.names import is_house


@dataclass(frozen=True)
class Moment:
    """When something happens in a running game, and the secret that it may need."""

    now: int
    seed: bytes = field(repr=False)
    # Of the time since the mover's clock was started, how much the platform was down.
    outage: int = 0
    # A move is timed on arrival, so `now` may be this long before it is stored.
    waited: int = 0


def create(
    variant: str,
    size: int,
    black: str | None,
    white: str | None,
    *,
    rated: bool,
    clock: TimeControl | None,
    creator: str | None = None,
    tournament: str | None = None,
    first_move_within: int | None = None,
    vacation: bool = True,
    exchange: bool = True,
    lexicon: str | None = None,
    ladder: bool = False,
) -> GameCreated:
    if black == white:
        raise Invalid("you cannot play against yourself")
    kind = checked_board(variant, size)
    return GameCreated(
        variant=variant,
        size=size,
        rules=kind.version,
        lexicon=lexicon or kind.lexicon.digest,
        black=black,
        white=white,
        rated=rated,
        clock=clock,
        creator=creator,
        tournament=tournament,
        first_move_within=first_move_within,
        vacation=vacation,
        exchange=exchange,
        ladder=ladder,
    )


def start(game: Game, black: str, white: str, seed: bytes, delay: int = 0) -> list[GameFact]:
    drawn = draw(game.id, (), game.position, seed)
    return [GameStarted(black, white, fair_bag.commitment(seed), drawn, delay)]


def accept(game: Game, player: str, seed: bytes) -> list[GameFact]:
    if player == game.terms.creator:
        raise NotAllowed("you made this challenge: it is for your opponent to accept")
    if not game.colour_of(player) and game.terms.black and game.terms.white:
        raise NotAllowed("this invitation is for another player")
    if game.status == "invited":
        return start(game, game.black or player, game.white or player, seed)
    if game.started_at is None:
        raise StateConflict(f"this challenge was {game.reason}")
    if not game.colour_of(player):
        raise StateConflict("another player has accepted this challenge")
    return []


def decline(game: Game, player: str, cause: DeclineCause | None = None) -> list[GameFact]:
    if player == game.terms.creator or player not in (game.terms.black, game.terms.white):
        raise NotAllowed("only the invited player can decline")
    return _close_invitation(game, player, "declined", cause)


def cancel(game: Game, player: str) -> list[GameFact]:
    if player != game.terms.creator:
        raise NotAllowed("only the player who made the challenge can cancel it")
    return _close_invitation(game, player, "cancelled")


def _close_invitation(
    game: Game, player: str, reason: str, cause: DeclineCause | None = None
) -> list[GameFact]:
    if game.started_at is not None:
        raise StateConflict("the game has started: you can resign it instead")
    return [InvitationClosed(player, reason, cause)] if game.status == "invited" else []


def move(
    game: Game,
    player: str,
    text: str,
    ply: int,
    moment: Moment,
    thinking: int = 0,
    effort: int | None = None,
) -> list[GameFact]:
    """The move; or, if it came too late, the fall of the flag."""
    colour = _seat(game, player)
    _require_playing(game)
    if ply != game.ply:
        raise StateConflict(f"the game is at ply {game.ply}, not {ply}: look at the board again")
    if colour != game.position.to_move:
        raise NotAllowed(f"it is {opponent(colour)}'s move, not yours")
    if fallen := flag(game, moment):
        return fallen
    try:
        exact = game.position.check(text)
    except IllegalMove as error:
        raise Invalid(str(error)) from error
    after = after_judged(game.position, exact)
    drawn = draw(game.id, (*game.moves, exact), after, moment.seed)
    ending = Ending(after.winner, after.reason, moment.seed.hex()) if after.reason else None
    spent = game.clock.elapsed(moment.now, moment.outage) if game.clock else 0
    if game.clock and is_house(player):
        # Waiting for a free worker is the platform's delay, not the bot's.
        spent = min(spent, thinking, game.clock.left(colour))
    return [MovePlayed(str(exact), drawn, spent, moment.outage, ending, moment.waited, effort)]


def repeats(before: Game, player: str, text: str, stored: str) -> bool:
    """Whether this request is the move that was stored after `before`, however it is spelled."""
    try:
        return before.player_to_move == player and before.position.check(text) == stored
    except IllegalMove:
        return False


def resign(game: Game, player: str, moment: Moment) -> list[GameFact]:
    colour = _seat(game, player)
    if (game.reason, game.winner) == ("resignation", opponent(colour)):
        return []
    _require_playing(game)
    return flag(game, moment) or end(game, opponent(colour), "resignation", moment)


def flag(game: Game, moment: Moment) -> list[GameFact]:
    """The end of the game, if the mover's time or their time for a first move has run out."""
    due = flag_falls_at(game, moment.outage)
    if due is None or moment.now < due:
        return []
    reason = "time" if _reserve(game) is None else "forfeit"
    return end(game, opponent(game.position.to_move), reason, moment)


def missed_deadline(before: Game, player: str, ply: int, ending: GameFact) -> int | None:
    """When this player's time for this ply ran out, if that is how the game ended."""
    if not isinstance(ending, GameEnded) or (before.player_to_move, before.ply) != (player, ply):
        return None
    by_flag = "time" if _reserve(before) is None else "forfeit"
    is_lost = ending.ending.winner == opponent(before.position.to_move)
    is_flagged = is_lost and ending.ending.reason == by_flag
    return flag_falls_at(before, ending.outage) if is_flagged else None


def flag_falls_at(game: Game, outage: int = 0) -> int | None:
    clock = game.clock
    if clock is None or clock.running_since is None or is_house(game.player_to_move):
        return None
    return clock.running_since + clock.left(game.position.to_move) - (_reserve(game) or 0) + outage


def _reserve(game: Game) -> int | None:
    """What the clock will show when a player who owes a first move is forfeited.

    Counted on the clock, so that holds, outages and extra time apply to that limit too.
    """
    limit = game.terms.first_move_within
    if game.clock is None or limit is None or game.has_moved(game.position.to_move):
        return None
    reserve = game.clock.control.initial - limit
    return reserve if reserve >= 0 else None


def vacation_could_save(game: Game, moment: Moment) -> bool:
    """Whether a slow clock has run out. An absentee's first move does not count."""
    return game.allows_vacation and _reserve(game) is None and bool(flag(game, moment))


def hold(game: Game, by: Hold, moment: Moment) -> list[GameFact]:
    if game.status != "playing" or game.clock is None or by in game.clock.holds:
        return []
    return [ClockHeld(by, moment.outage)]


def release(game: Game, by: Hold) -> list[GameFact]:
    if game.status != "playing" or game.clock is None or by not in game.clock.holds:
        return []
    return [ClockReleased(by)]


def add_time(game: Game, colours: Sequence[Colour], amount: int) -> list[GameFact]:
    _require_playing(game)
    return [TimeAdded(colour, amount) for colour in colours]


def rule(game: Game, winner: Colour | None, reason: str, moment: Moment) -> list[GameFact]:
    if not game.is_over:
        return end(game, winner, reason, moment)
    return [] if (game.winner, game.reason) == (winner, reason) else [GameRuled(winner, reason)]


def ahead_on_time(game: Game, moment: Moment) -> Colour:
    """The player with more time left; with equal time, the one who is not to move."""
    mover, waiting = game.position.to_move, opponent(game.position.to_move)
    if game.clock is None:
        return waiting
    left = game.clock.left(mover) - game.clock.elapsed(moment.now, moment.outage)
    return mover if left > game.clock.left(waiting) else waiting


def end(game: Game, winner: Colour | None, reason: str, moment: Moment) -> list[GameFact]:
    if game.status != "playing":
        return []
    return [GameEnded(Ending(winner, reason, moment.seed.hex()), moment.outage)]


def _seat(game: Game, player: str) -> Colour:
    if colour := game.colour_of(player):
        return colour
    raise NotAllowed("you are not playing in this game")


def _require_playing(game: Game) -> None:
    if game.status == "invited":
        raise StateConflict(
            "the game has not started: the invitation is still waiting for an answer"
        )
    if game.is_over:
        raise over(game)
    if game.over_the_board:
        raise StateConflict(
            "this game is played at a real board, with no clock and no moves here: "
            "report its result"
        )


def over(game: Game) -> StateConflict:
    return StateConflict(f"the game is over: {game.winner or 'nobody'} won ({game.reason})")


def draw(id: str, moves: Sequence[str], position: Position, seed: bytes) -> str:
    return fair_bag.draw(seed, id, moves, position.unseen, position.draws_due)
