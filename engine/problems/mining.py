"""Finding problems in games. One is kept if it has few solutions, and one is an everyday word."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count, islice

from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.bots.seeding import generator_from
from wyps._engine.bots.vocabulary import is_in
from wyps._engine.game import Game
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.problems.lines import easiest_first, hardness
from wyps._engine.problems.problem import Goal, Problem
from wyps._engine.problems.proof import Prover, Unprovable

MOST_SOLUTIONS = 12

# Only a game's last positions are near enough to a win to be worth proving.
_LAST_POSITIONS = 4
# A position is passed over if none of its most forceful moves wins, or too many do.
_FIRST_TRIES = 16
_MOST_AMONG_THOSE = 3


def mine(variant: str, size: int, goal: Goal, seed: str) -> Problem:
    """The first problem in the games that this seed gives."""
    found = (find(self_play(variant, size, f"{seed} {n}"), goal) for n in count())
    return next(filter(None, found))


def self_play(variant: str, size: int, seed: str) -> list[Position]:
    random = generator_from(seed)
    game, positions = Game.new(variant, size, seed=seed), []
    while game.winner is None:
        positions.append(game.position)
        level = LEVELS["casual" if game.position.to_move == "black" else "club"]
        game = game.play(think(game.position, level, random, positions=1).move)
    return positions


def find(
    game: Iterable[Position], goal: Goal, pause: Callable[[], None] = lambda: None
) -> Problem | None:
    for position in [each for each in game if state_of(each).may_place][-_LAST_POSITIONS:]:
        with suppress(Unprovable):
            if problem := as_problem(position, goal, pause):
                return problem
    return None


def as_problem(position: Position, goal: Goal, pause: Callable[[], None]) -> Problem | None:
    # After idle turns, one more may win too.
    if position.to_json().get("idle"):
        return None
    prover = Prover(position, pause)
    if goal == "win-in-1":
        moves = _few_and_plain(position, prover.wins_in_one(), MOST_SOLUTIONS)
    elif any(prover.wins_in_one()):
        return None
    else:
        moves = _few_and_plain(position, prover.wins_in_two(_FIRST_TRIES), _MOST_AMONG_THOSE)
        moves = moves and _few_and_plain(position, prover.wins_in_two(), MOST_SOLUTIONS)
    if not moves:
        return None
    difficulty = hardness(position, moves[0]) + 20 * (goal == "win-in-2") - (len(moves) > 3)
    return Problem(position.to_json(), goal, tuple(map(str, moves)), difficulty)


def _few_and_plain(position: Position, winners: Iterator[Move], most_boards: int) -> list[Move]:
    """Every spelling of these moves, easiest first; or none, if they make no good problem."""
    boards = {position.play(move) for move in islice(winners, most_boards + 1)}
    if not 0 < len(boards) <= most_boards:
        return []
    moves, lexicon = (
        easiest_first(position, _spellings(position, boards)),
        state_of(position).lexicon,
    )
    is_plain = is_in(lexicon, "everyday", moves[0].word)
    is_decent = all(is_in(lexicon, "decent", move.word) for move in moves)
    return moves if is_plain and is_decent and len(moves) <= MOST_SOLUTIONS else []


def _spellings(position: Position, boards: set[Position]) -> list[Move]:
    """Every move that leads to one of these: the same stones may spell several words."""
    occupied = [{*board.stones("black"), *board.stones("white")} for board in boards]
    near = (move for move in position.moves() if any(c.issuperset(move.path) for c in occupied))
    return [move for move in near if position.play(move) in boards]
