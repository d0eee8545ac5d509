"""Exhaustive search for forced wins, with every word in the lexicon and whatever the bag gives.

With a shared rack, the defender's stones are known before the first move is made. Only the
attacker's second rack can hold stones that are still in the bag, and each such rack is tried.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wyps._engine.board import Board, cells_in
from wyps._engine.bots.endings import Flags, ends_game
from wyps._engine.bots.scene import Choices, Scene, Spot, price_table
from wyps._engine.kernels.layout import NOBODY, OPPONENT, Integers
from wyps._engine.kernels.outcomes import GAINED, PLACED, START
from wyps._engine.kernels.trie import alphabet_of
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.supply import RACK

_PRICES = price_table(empty=2, own=0, theirs=6)


class Unprovable(Exception):
    """There are too many moves to look at them all."""


class Defence(NamedTuple):
    row: int
    # The first stones out of the bag, if it holds only against these.
    drawn: tuple[int, ...] = ()


class _Moves(NamedTuple):
    """One for each board that can be reached, the most forceful first."""

    choices: Choices
    wins: Integers
    loses: Integers
    connects: Integers


class Prover:
    """`pause` is called often, and may raise to give up."""

    def __init__(self, position: Position, pause: Callable[[], None] = lambda: None) -> None:
        self._position, self._pause = position, pause
        self._scene = scene = Scene(position, "whole", None)
        # The rarest stones first, as they are the likeliest to be of no use.
        self._bag = sorted(scene.unseen.tolist(), key=lambda s: (scene.stones.commonness[s], s))

    def wins_in_one(self) -> Iterator[Move]:
        """One move for each board that wins. In `modern`: that connects for good."""
        scene, start = self._scene, self._scene.start
        moves = self._moves(start)
        yield from (scene.move(moves.choices, row) for row in moves.wins)
        if scene.connection_wins == "after a reply":
            ataris = moves.choices.only(np.setdiff1d(moves.connects, [*moves.wins, *moves.loses]))
            for row, spot in enumerate(self._spots_after(start, ataris)):
                replies = self._moves(spot, exact_letters=False)
                if len(replies.loses) == len(replies.choices.outcomes):
                    yield scene.move(ataris, row)

    def wins_in_two(self, most_tries: int | None = None) -> Iterator[Move]:
        """One move for each board from which every defence loses to the next move."""
        moves = self._moves(self._scene.start)
        ended = [*moves.wins, *moves.loses]
        rows = np.setdiff1d(np.arange(len(moves.choices.outcomes)), ended)[:most_tries]
        going_on = moves.choices.only(rows)
        for row, spot in enumerate(self._spots_after(self._scene.start, going_on)):
            if self._defence(spot, self._moves(spot)) is None:
                yield self._scene.move(going_on, row)

    def defence(self) -> tuple[Move, str] | None:
        """A move after which the opponent has no win in one, and the draws that it relies on."""
        scene = self._scene
        replies = self._moves(scene.start)
        if (found := self._defence(scene.start, replies)) is None:
            return None
        alphabet = alphabet_of(scene.lexicon)
        return scene.move(replies.choices, found.row), "".join(alphabet[n] for n in found.drawn)

    def most_stubborn(self) -> list[Move]:
        """The moves that do not lose at once, from that which leaves the fewest wins in one."""
        scene, replies = self._scene, self._moves(self._scene.start, exact_letters=False)
        rows = np.setdiff1d(np.arange(len(replies.choices.outcomes)), replies.loses)
        choices = replies.choices.only(rows)
        spots = self._spots_after(scene.start, choices)
        left = [len(self._moves(spot, exact_letters=False).wins) for spot in spots]
        return [scene.move(choices, row) for row in np.argsort(left, kind="stable")]

    def _moves(self, spot: Spot, *, exact_letters: bool = True) -> _Moves:
        self._pause()
        scene = self._scene
        choices = scene.choices(spot, exact_letters=exact_letters)
        if not scene.is_exact:
            raise Unprovable
        prices = scene.prices(spot, choices, _PRICES)
        force = prices[:, 1] - prices[:, 0] + choices.outcomes[:, GAINED]
        order = np.argsort(-force, kind="stable")
        prices, rows = prices[order], choices.outcomes[order]
        ends, connects = ends_game(scene, spot, rows, prices), prices[:, 0] == 0
        return _Moves(
            Choices(choices.placements.copy(), rows),
            *map(np.flatnonzero, (ends & connects, ends & ~connects, connects)),
        )

    def _spots_after(self, spot: Spot, choices: Choices) -> Iterator[Spot]:
        for letters, owners, used in zip(*self._scene.successors(spot, choices), strict=True):
            yield spot.after(letters, owners, int(used))

    def _defence(self, spot: Spot, replies: _Moves) -> Defence | None:
        if len(replies.wins):
            return Defence(int(replies.wins[0]))
        scene, rows = self._scene, replies.choices.outcomes
        letters, owners, used = scene.successors(spot, replies.choices)
        is_open = np.ones(len(rows), dtype=np.bool_)
        is_open[replies.loses] = False
        while is_open.any():
            row = int(is_open.argmax())
            is_open[row] = False
            after = spot.after(letters[row], owners[row], int(used[row]))
            answers = self._moves(after, exact_letters=False)
            if not len(answers.wins):
                unknown = min(scene.rack_size - len(after.queue), len(scene.unseen))
                drawn = self._useless_draw(after, unknown, self._bag)
                if drawn is not None:
                    return Defence(row, drawn)
                continue
            # The same answer beats every reply that leaves its cells and its stones as they are.
            cells, stones = self._needs(after, answers.choices.only(answers.wins[:1]))
            is_same = (letters[:, cells] == after.letters[cells]).all(axis=1)
            is_same &= (owners[:, cells] == after.owners[cells]).all(axis=1)
            if scene.connection_wins == "on the full board":
                is_same &= rows[:, PLACED] == rows[row, PLACED]
            is_open &= ~(is_same & _racks_that_hold(stones, spot.queue.tobytes())[used])
        return None

    def _useless_draw(self, spot: Spot, count: int, bag: list[int]) -> tuple[int, ...] | None:
        """Stones from the bag that give no win, in a spot that has none without them.

        A further stone never takes a win away, so a draw that wins is not extended.
        """
        if count <= 0:
            return ()
        for place, stone in enumerate(bag[: len(bag) - count + 1]):
            if place and bag[place - 1] == bag[place]:
                continue
            richer = spot._replace(queue=np.append(spot.queue, np.uint8(stone)))
            if not len(self._moves(richer, exact_letters=False).wins):
                rest = self._useless_draw(richer, count - 1, bag[place + 1 :])
                if rest is not None:
                    return (stone, *rest)
        return None

    def _needs(self, spot: Spot, win: Choices) -> tuple[list[int], bytes]:
        """The cells on which a win depends, and the stones that it takes from the rack."""
        start = int(win.outcomes[0, START])
        steps = win.placements[start + 1 : start + 1 + 2 * int(win.placements[start])].tolist()
        path = dict(zip(steps[::2], steps[1::2], strict=True))
        mine = _mask(self._scene.successors(spot, win)[1][0] == OPPONENT)
        stones = sorted(letter for cell, letter in path.items() if spot.owners[cell] == NOBODY)
        return [*path, *_thinnest_chain(state_of(self._position).board, mine)], bytes(stones)


@lru_cache(maxsize=4096)
def _thinnest_chain(board: Board, stones: int) -> list[int]:
    chain = board.connection(stones)
    for cell in cells_in(chain):
        chain = board.connection(chain & ~(1 << cell)) or chain
    return list(cells_in(chain))


@lru_cache(maxsize=4096)
def _racks_that_hold(stones: bytes, queue: bytes) -> Flags:
    """For each mask of the places that a reply uses: whether the next rack has these stones."""
    racks = (
        [stone for place, stone in enumerate(queue) if not used >> place & 1][:RACK]
        for used in range(1 << RACK)
    )
    return np.array([all(rack.count(s) >= stones.count(s) for s in stones) for rack in racks])


def _mask(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
