"""What follows a first move: the defence that refutes it, or else the most stubborn."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random

from wyps._engine.bots.vocabulary import is_in
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.problems.problem import Line, Problem
from wyps._engine.problems.proof import Prover


def with_defences(problem: Problem, pause: Callable[[], None] = lambda: None) -> Problem:
    position, by_board, lines = Position.from_json(problem.position), {}, {}
    for solution in problem.solutions if problem.goal == "win-in-2" else ():
        after = position.play(solution)
        if after not in by_board:
            by_board[after] = _most_stubborn(after, pause)
        if line := by_board[after]:
            lines[solution] = line
    return replace(problem, lines=lines)


def refutation(attacked: Position) -> Line | None:
    """`attacked` has the defender to move, and nothing drawn yet. None if none can be shown."""
    found = Prover(attacked).defence()
    if found is None or not is_in(state_of(attacked).lexicon, "decent", found[0].word):
        return None
    reply, drawn = found
    return Line(str(reply), _refilled(_refilled(attacked, drawn).play(reply)).to_json(), None)


def _most_stubborn(attacked: Position, pause: Callable[[], None]) -> Line | None:
    """None if every reply ends the game."""
    position = _refilled(attacked)
    replies = Prover(position, pause).most_stubborn()
    reply = next((m for m in replies if is_in(state_of(position).lexicon, "decent", m.word)), None)
    if reply is None:
        return None
    after = _refilled(position.play(reply))
    finish = easiest_first(after, list(Prover(after, pause).wins_in_one()))[0]
    return Line(str(reply), after.to_json(), str(finish))


def easiest_first(position: Position, moves: list[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: (hardness(position, move), move))


def hardness(position: Position, move: Move) -> int:
    """Long words are harder to see, as are those that turn a stone and those that few know."""
    is_rare = not is_in(state_of(position).lexicon, "everyday", move.word)
    is_offensive = not is_in(state_of(position).lexicon, "decent", move.word)
    return len(move.word) + len(move.turned) + 4 * is_rare + 100 * is_offensive


def _refilled(position: Position, first: str = "") -> Position:
    """The same stones each time, so that a line can be played again."""
    rest = list((Counter(position.unseen) - Counter(first)).elements())
    Random(position.unseen).shuffle(rest)
    return position.refill((first + "".join(rest))[: position.draws_due])
