"""Judging one move. Plain Python, in the order of the rule book."""

from collections import Counter
from itertools import pairwise

from wyps._engine.board import opponent
from wyps._engine.errors import IllegalMove, either
from wyps._engine.notation import Move, move_along
from wyps._engine.state import State


def judge(state: State, move: Move) -> Move:
    """The move in its exact notation, with any `*` that was left out; or IllegalMove."""
    if verdict := state.verdict:
        raise IllegalMove(f"the game is over: {verdict.winner} has won")
    turn, word, path = state.turn, move.word, move.path
    unknown = f"there is no {move} in {state.variant.name}: put down a word or a single stone"
    if objection := turn.placing if path else turn.actions.get(move, unknown):
        raise IllegalMove(objection)
    if not path:
        return move
    _check_path(state, word, path)
    _check_stones(state, word, path)
    if len(word) > 1 and (objection := state.lexicon.objection(word)):
        raise IllegalMove(objection)
    return move_along(word, path, _turned(state, path, move.turned))


def _check_path(state: State, word: str, path: tuple[str, ...]) -> None:
    board = state.board
    seen = set()
    for cell in path:
        if cell not in board.numbers:
            raise IllegalMove(f"there is no {cell} on a board of size {board.size}")
        if cell in seen:
            raise IllegalMove(f"the path uses {cell} twice")
        seen.add(cell)
    if len(word) != len(path):
        raise IllegalMove(f"the word has length {len(word)}, but its path has length {len(path)}")
    for cell, following in pairwise(path):
        if not board.touch(board.numbers[cell], board.numbers[following]):
            raise IllegalMove(f"{cell} and {following} do not touch")


def _check_stones(state: State, word: str, path: tuple[str, ...]) -> None:
    needed: Counter[str] = Counter()
    for letter, cell in zip(word, path, strict=True):
        present = state.letter_at(cell)
        if present is None:
            needed[letter] += 1
        elif present != letter:
            raise IllegalMove(f"{cell} holds {present}, not {letter}")
    if not needed:
        raise IllegalMove("at least one stone must come from the rack")
    rack = state.rack
    for letter, count in needed.items():
        if letter not in rack:
            raise IllegalMove(f"there is no {letter} on the rack ({rack})")
        if count > rack.count(letter):
            raise IllegalMove(
                f"{word} needs {count} of {letter} from the rack, "
                f"which has {rack.count(letter)} ({rack})"
            )


def _turned(state: State, path: tuple[str, ...], named: tuple[str, ...]) -> tuple[str, ...]:
    theirs = [cell for cell in path if state.colour_at(cell) == opponent(state.to_move)]
    for cell in named:
        if cell not in theirs:
            raise IllegalMove(f"{cell} cannot be turned: it is not one of your opponent's stones")
    board = state.board
    if len(theirs) < 2 or (
        state.variant.straight_words_turn_all
        and board.is_straight([board.numbers[cell] for cell in path])
    ):
        return tuple(theirs)
    if len(named) == 1:
        return named
    cells = either(theirs)
    if named:
        raise IllegalMove(f"only one stone turns: turn {cells}")
    raise IllegalMove(f"turn {cells}: mark your choice with *, as in {theirs[0]}*")
