"""Judging a game's events again: each move, each draw, the clocks and the result."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import assert_never

from wyps._engine.errors import IllegalMove
from wyps._engine.position import Position, after_judged
from wyps._engine.variants import EVERY_VERSION, variant_named
from wyps._events import fair_bag
from wyps._events.event import Event
from wyps._services.audit import real_boards
from wyps._services.audit.chains import in_time_order, until_broken
from wyps._services.audit.findings import CannotCheck, Fault, blaming, require
from wyps._services.games import decide
from wyps._services.games.decide import Moment
from wyps._services.games.events import (
    ClockHeld,
    ClockReleased,
    Ending,
    GameCreated,
    GameEnded,
    GameFact,
    GameRuled,
    GameStarted,
    InvitationClosed,
    MovePlayed,
    RealBoardFact,
    TimeAdded,
)
from wyps._services.games.past import Step, seconds
from wyps._services.games.state import GAMES, Game
from wyps._services.lexicons import cache
from wyps._services.players.names import is_house

_WITH_NO_WINNER = ("abandoned", "cancelled", "superfluous", "annulled")
_BY_A_DIRECTOR = ("ruling", "forfeit", "annulled")


def judged(stream: Iterable[Event]) -> list[Step]:
    """Raises at the first event that is wrong in any way."""
    events, breakage = until_broken(in_time_order(stream))
    seed, steps = _revealed_seed(events), list[Step]()
    for event in events:
        with blaming(event):
            fact = GAMES.fact(event)
            if steps:
                _judge_author(steps, fact)
                if not _restores(steps, fact):
                    _judge(steps[-1], fact, event.time, seed)
                after = GAMES.evolve(steps[-1].after, fact, event.time)
            else:
                after = _created(event, fact)
        steps.append(Step(event, fact, after))
    if breakage:
        raise breakage
    return steps


def _revealed_seed(events: Sequence[Event]) -> bytes | None:
    """Looked for first, so that a rigged draw is blamed, and not a later move that it upsets."""
    with suppress(StopIteration, ValueError, TypeError):
        commitment = next(event for event in events if event.type == "game-started").body
        for event in reversed(events):
            if isinstance(ending := event.body.get("ending", event.body), dict):
                seed = bytes.fromhex(ending.get("seed") or "")
                if fair_bag.commitment(seed) == commitment.get("commitment"):
                    return seed
    return None


def _created(event: Event, fact: GameFact) -> Game:
    if not isinstance(fact, GameCreated):
        raise Fault("a game begins with its creation")
    variant_named(fact.variant)
    if (fact.variant, fact.rules) not in EVERY_VERSION:
        raise CannotCheck(f"{event.stream} follows rules {fact.rules}, which this release lacks")
    if not cache.at_hand(fact.lexicon):
        raise CannotCheck(
            f"{event.stream} was played with a word list that is not at hand: download "
            f"/api/v1/lexicons/{fact.lexicon}/file from its server, and name it with --lexicon"
        )
    require(fact.black != fact.white, "one player has both colours")
    if fact.tournament:
        require(fact.black and fact.white, "a tournament's game has an open seat")
    else:
        require(fact.creator in (fact.black, fact.white), "its creator is not one of its players")
    return GAMES.begin(GAMES.id_of(event.stream), fact, event.time)


def _judge_author(steps: Sequence[Step], fact: GameFact) -> None:
    """Outside a tournament only a moderator changes a result: to annul it, or to bring it back."""
    if not (isinstance(fact, GameEnded | GameRuled) and fact.act):
        return
    game, outcome = steps[-1].after, fact.ending if isinstance(fact, GameEnded) else fact
    require(not game.terms.tournament, "a tournament's game is ruled on by its tournament")
    is_annulment = (outcome.winner, outcome.reason) == (None, "annulled")
    require(is_annulment or _restores(steps, fact), "a moderator gives a result that it never had")


def _restores(steps: Sequence[Step], fact: GameFact) -> bool:
    """Whether it gives an annulled game the very result that the annulment took away."""
    game = steps[-1].after
    if not (isinstance(fact, GameRuled) and (fact.act or game.terms.tournament)):
        return False
    before = next(step.after for step in reversed(steps) if step.after.reason != "annulled")
    had = (before.winner, before.reason)
    return game.reason == "annulled" and before.is_over and had == (fact.winner, fact.reason)


def _judge(last: Step, fact: GameFact, time: int, seed: bytes | None) -> None:
    game = last.after
    if isinstance(fact, RealBoardFact) or game.over_the_board:
        real_boards.judge(game, fact)
        return
    if isinstance(fact, GameRuled):
        require(game.seed, "only a game that has been played can have its result changed")
    elif isinstance(fact, InvitationClosed | GameStarted):
        require(game.status == "invited", "the invitation has been answered already")
    else:
        require(game.status == "playing", "the game is not being played at this point")
    match fact:
        case MovePlayed():
            require(0 <= fact.waited <= time - last.event.time, "it arrived before its turn")
            _judge_clock(game, fact, _moment(game, time - fact.waited, fact.outage))
            _judge_move(game, fact, seed)
        case GameStarted():
            seats = (game.black or fact.black, game.white or fact.white)
            is_as_invited = seats == (fact.black, fact.white) and fact.black != fact.white
            require(is_as_invited, "these are not the players of the invitation")
            require(fact.delay >= 0, "its clocks start before the game does")
            require(game.terms.tournament or not fact.delay, "only a tournament has a countdown")
            _judge_draw(game.id, (), game.position, fact.drawn, seed)
        case GameEnded():
            _judge_seed(game, fact.ending)
            _judge_ending(game, fact, _moment(game, time, fact.outage))
        case InvitationClosed(reason="expired"):
            require(fact.by == game.terms.creator, "a challenge expires in its maker's name")
        case InvitationClosed():
            is_cancelled = fact.reason == "cancelled"
            due = (
                decide.cancel(game, fact.by)
                if is_cancelled
                else decide.decline(game, fact.by, fact.cause)
            )
            require(due == [fact], "an invitation is declined or cancelled")
        case GameRuled():
            require(
                game.terms.tournament or fact.act, "a game outside a tournament has no director"
            )
            require(fact.reason in _BY_A_DIRECTOR, f"no director rules by {fact.reason}")
            require(fact.reason != "annulled" or not fact.winner, "an annulled game has no winner")
        case ClockHeld() | ClockReleased():
            may_hold = game.terms.tournament if fact.hold == "director" else game.allows_vacation
            require(may_hold and game.clock, "this game's clock cannot be stopped in that way")
            is_held = game.clock is not None and fact.hold in game.clock.holds
            require(is_held == isinstance(fact, ClockReleased), "the clock was so already")
            _moment(game, time, getattr(fact, "outage", 0))
        case TimeAdded():
            require(game.terms.tournament, "a game outside a tournament has no director")
            require(fact.amount > 0, "it takes time away")
        case GameCreated():
            raise Fault("the game is created twice")
        case _:
            assert_never(fact)


def _moment(game: Game, now: int, outage: int) -> Moment:
    running = game.clock.elapsed(now, 0) if game.clock else 0
    require(0 <= outage <= running, "it credits more outage than the time that had passed")
    return Moment(now, b"", outage)


def _judge_clock(game: Game, fact: MovePlayed, moment: Moment) -> None:
    require(not decide.flag(game, moment), "the move came after the player's time had run out")
    took = game.clock.elapsed(moment.now, moment.outage) if game.clock else 0
    if game.clock and is_house(game.player_to_move):
        # A house bot pays only for its thinking.
        is_right = 0 <= fact.spent <= min(took, game.clock.left(game.position.to_move))
    else:
        is_right = fact.spent == took
    if not is_right:
        raise Fault(f"it charges {seconds(fact.spent)} for a move that took {seconds(took)}")


def _judge_move(game: Game, fact: MovePlayed, seed: bytes | None) -> None:
    try:
        exact = game.position.check(fact.move)
    except IllegalMove as error:
        raise Fault(f"move {game.ply + 1}, {fact.move}, is illegal: {error}") from error
    require(fact.effort is None or is_house(game.player_to_move), "only house bots have an effort")
    require(exact == fact.move, f"the move is written {exact}")
    after = after_judged(game.position, exact)
    _judge_draw(game.id, (*game.moves, fact.move), after, fact.drawn, seed)
    claimed = fact.ending and (fact.ending.winner, fact.ending.reason)
    if claimed != (after.reason and (after.winner, after.reason)):
        truth = f"{after.winner} has won by {after.reason}" if after.winner else "play goes on"
        raise Fault(f"it gives a false result: after this move {truth}")
    if fact.ending:
        _judge_seed(game, fact.ending)


def _judge_draw(
    id: str, moves: Sequence[str], position: Position, drawn: str, seed: bytes | None
) -> None:
    if seed is None:
        require(set(drawn) <= set(position.unseen), f"the bag does not hold {drawn}")
        position.refill(drawn)
    elif drawn != (fair := decide.draw(id, moves, position, seed)):
        raise Fault(f"it draws {drawn or 'nothing'}, but the seed gives {fair or 'nothing'}")


def _judge_seed(game: Game, ending: Ending) -> None:
    seed = bytes.fromhex(ending.seed)
    is_promised = fair_bag.commitment(seed) == game.commitment and seed.hex() == ending.seed
    require(is_promised, "its seed is not the one that the server committed to at the start")


def _judge_ending(game: Game, fact: GameEnded, moment: Moment) -> None:
    winner, reason = fact.ending.winner, fact.ending.reason
    if fell_by_flag(game, fact, moment.now):
        return
    if reason == "resignation":
        require(winner, "a resignation has a winner")
        require(not decide.flag(game, moment), "the time had run out before the resignation")
        return
    require(reason != "time", "it gives a false result: that player's time had not run out")
    is_known = reason in (*_WITH_NO_WINNER, *_BY_A_DIRECTOR, "deadline")
    require(
        (game.terms.tournament or fact.act) and is_known,
        f"it gives a false result: nothing here ends the game by {reason}",
    )
    require(not (winner and reason in _WITH_NO_WINNER), f"a game that is {reason} has no winner")
    if winner and reason == "deadline":
        require(winner == decide.ahead_on_time(game, moment), "the loser had more time left")


def fell_by_flag(before: Game, fact: GameFact, time: int) -> bool:
    deadline = decide.missed_deadline(before, before.player_to_move or "", before.ply, fact)
    return deadline is not None and deadline <= time
