"""Judging one move, and who has won. Plain Python, in the order of the rule book."""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from wyps._engine.board import COLOURS, opponent
from wyps._engine.errors import IllegalMove, either
from wyps._engine.notation import Move
from wyps._engine.variants.variant import Verdict

if TYPE_CHECKING:
    from wyps._engine.position import Position


def verdict(position: "Position") -> Verdict | None:
    variant, board = position._variant, position._board
    for colour in COLOURS:
        is_in_time = variant.connection_wins == "at once" or position.is_full
        is_in_time |= variant.connection_wins == "after a reply" and colour == position.to_move
        if is_in_time and board.connection(position._mask(colour)):
            return Verdict(colour, "connection")
    return variant.other_verdict(position) if variant.other_verdict else None


def judge(position: "Position", move: Move) -> Move:
    """The move in its exact notation, with any `*` that was left out; or IllegalMove."""
    if winner := position.winner:
        raise IllegalMove(f"the game is over: {winner} has won")
    turn, word, path = position._variant.turn(position), move.word, move.path
    unknown = f"there is no {move} in {position.variant}: put down a word or a single stone"
    if objection := turn.placing if path else turn.actions.get(move, unknown):
        raise IllegalMove(objection)
    if not path:
        return move
    _check_path(position, word, path)
    _check_stones(position, word, path)
    if len(word) > 1 and (objection := position._lexicon.objection(word)):
        raise IllegalMove(objection)
    return Move._of(word, path, _turned(position, path, move.turned))


def _check_path(position: "Position", word: str, path: tuple[str, ...]) -> None:
    board = position._board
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


def _check_stones(position: "Position", word: str, path: tuple[str, ...]) -> None:
    needed: Counter[str] = Counter()
    for letter, cell in zip(word, path, strict=True):
        present = position.letter_at(cell)
        if present is None:
            needed[letter] += 1
        elif present != letter:
            raise IllegalMove(f"{cell} holds {present}, not {letter}")
    if not needed:
        raise IllegalMove("at least one stone must come from the rack")
    rack = position.rack
    for letter, count in needed.items():
        if letter not in rack:
            raise IllegalMove(f"there is no {letter} on the rack ({rack})")
        if count > rack.count(letter):
            raise IllegalMove(
                f"{word} needs {count} of {letter} from the rack, "
                f"which has {rack.count(letter)} ({rack})"
            )


def _turned(position: "Position", path: tuple[str, ...], named: tuple[str, ...]) -> tuple[str, ...]:
    theirs = [cell for cell in path if position.colour_at(cell) == opponent(position.to_move)]
    for cell in named:
        if cell not in theirs:
            raise IllegalMove(f"{cell} cannot be turned: it is not one of your opponent's stones")
    board = position._board
    if len(theirs) < 2 or (
        position._variant.straight_words_turn_all
        and board.is_straight([board.numbers[cell] for cell in path])
    ):
        return tuple(theirs)
    if len(named) == 1:
        return named
    cells = either(theirs)
    if named:
        raise IllegalMove(f"only one stone turns: turn {cells}")
    raise IllegalMove(f"turn {cells}: mark your choice with *, as in {theirs[0]}*")
