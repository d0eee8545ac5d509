"""Judging attempts at a problem, and giving hints. Any correct solution is accepted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wyps._engine.errors import IllegalMove
from wyps._engine.notation import Move
from wyps._engine.position import Position
from wyps._engine.problems.problem import Line, Problem
from wyps._services.core.refusals import Invalid


@dataclass(frozen=True)
class Verdict:
    correct: bool
    solved: bool
    reply: str | None
    position: dict[str, object]
    detail: str


@dataclass(frozen=True)
class Hint:
    text: str
    cells: tuple[str, ...] = ()


def judge(
    problem: Problem, moves: Sequence[str], refute: Callable[[Position], Line | None]
) -> Verdict:
    start = Position.from_json(problem.position)
    first = _checked(start, moves[0])
    after, line = start.play(first), problem.lines.get(first)
    if len(moves) > 1:
        if line is None:
            raise Invalid("moves: a second move follows only a correct first one in a win in two")
        position = Position.from_json(line.position)
        last = position.play(_checked(position, moves[1]))
        won = last.winner == start.to_move
        return Verdict(won, won, None, last.to_json(), _SOLVED if won else _NOT_JOINED)
    if line:
        detail = f"Right. The best defence is {_said(line.reply)}. Now finish it."
        return Verdict(True, False, line.reply, line.position, detail)
    if first in problem.solutions:
        return Verdict(True, True, None, after.to_json(), _SOLVED)
    if problem.goal == "win-in-2" and not after.winner and (line := refute(after)):
        has_lost = Position.from_json(line.position).winner
        result = "your opponent wins" if has_lost else "you have no winning move"
        detail = f"After {_said(line.reply)}, {result}."
        return Verdict(False, False, line.reply, line.position, detail)
    detail = _NOT_JOINED if problem.goal == "win-in-1" else "That does not win by force."
    return Verdict(False, False, None, after.to_json(), detail)


_SOLVED = "Solved: your stones join all three sides."
_NOT_JOINED = "That does not join all three sides."


def hints(problem: Problem, after: str | None) -> list[Hint]:
    """For the easiest solution; or, after a correct first move, for the move that finishes."""
    move = Move(problem.solutions[0])
    if after is not None:
        line = problem.lines.get(_checked(Position.from_json(problem.position), after))
        if line is None or line.finish is None:
            raise Invalid("after: this is not a correct first move in a win in two")
        move = Move(line.finish)
    if len(move.word) == 1:
        return [Hint("One stone is enough."), Hint(f"Play {_said(move)}.", move.path)]
    turns = "turns one of your opponent's stones" if move.turned else "turns no stone"
    key = move.turned or move.path[:1]
    return [
        Hint(f"A word of {len(move.word)} letters does it, and it {turns}."),
        Hint(f"It {'turns' if move.turned else 'begins on'} {key[0]}.", key),
        Hint(f"The word is {move.word}.", key),
        Hint(f"Play {_said(move)}.", move.path),
    ]


def _said(text: str) -> str:
    move = Move(text)
    return f"{move.word} on {', '.join(move.path)}"


def _checked(position: Position, move: str) -> Move:
    try:
        return position.check(move)
    except IllegalMove as error:
        raise Invalid(str(error)) from error
