"""Games that the evaluation plays against itself, and what they teach it.

At each turn a few moves are tried against every reply. Learning them side by side teaches which
of two moves is better, which matters more to a search than who is ahead.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wyps._engine.bots.evaluation import Network, options
from wyps._engine.bots.scene import Scene, Spot
from wyps._engine.bots.search import VALUED
from wyps._engine.game import Game
from wyps._engine.kernels.outcomes import Floats
from wyps._engine.position import state_of
from wyps._engine.variants import variant_named

_BEST_TRIED, _OTHERS_TRIED = 3, 2
_ROOM = 128 << 10
# Some moves are poor on purpose, so that it also meets the positions that those lead to.
_EXPLORATION = 0.1
# A move's target leans this much on how the game went, and the rest on the next turn's values.
_LAMBDA = 0.6


class Lessons(NamedTuple):
    """By turn and by move tried there: its features, and what it turned out to be worth."""

    features: Floats
    targets: Floats


class _Turn(NamedTuple):
    features: Floats
    values: Floats
    played: int


def self_play(variant: str, network: Network | None, seeds: Iterable[int]) -> Lessons:
    features, targets = [], []
    sizes = variant_named(variant).sizes
    # Larger boards give more moves a game, and take longer over each.
    odds = np.array([1 / size**3 for size in sizes])
    for seed in seeds:
        random = np.random.default_rng(seed)
        game = Game.new(variant, int(random.choice(sizes, p=odds / odds.sum())), seed=f"fit {seed}")
        to_next_mover = None
        for turn in reversed(list(_turns(game, network, random))):
            guess = float(turn.values[turn.played])
            surprise = 0.0 if to_next_mover is None else -to_next_mover - guess
            is_best = guess == turn.values.max()
            to_next_mover = float(turn.values.max()) + is_best * _LAMBDA * surprise
            # What the game showed about one move holds for the others too, unless they are sure.
            weights = 1 - turn.values**2
            weights[turn.played] = 1
            if len(turn.features):
                features.append(turn.features)
                targets.append(turn.values + weights * surprise)
    return Lessons(np.array(features, dtype=np.float32), np.array(targets, dtype=np.float32))


def _turns(game: Game, network: Network | None, random: np.random.Generator) -> Iterator[_Turn]:
    while game.winner is None:
        if not (state_of(game.position).may_place and game.position.rack):
            game = game.play(game.position.actions[0])
            continue
        scene = Scene(game.position, "decent", None, _ROOM)
        start = scene.start
        found = options(scene, _half_seen(scene, random), scene.choices(start), network, VALUED)
        going_on = np.count_nonzero(~found.ends_game)
        if found.ends_game[0] or going_on <= _BEST_TRIED:
            yield _Turn(found.features[:0], found.values[:1].copy(), 0)
            game = game.play(scene.move(found.choices, 0))
            continue
        rows = [*range(_BEST_TRIED), *random.integers(_BEST_TRIED, going_on, _OTHERS_TRIED)]
        moves = [scene.move(found.choices, row) for row in rows]
        values = np.zeros(len(rows), dtype=np.float32)
        for place, row in enumerate(rows):
            spot = start.after(found.letters[row], found.owners[row], int(found.used[row]))
            replies = options(scene, spot, scene.choices(spot), network, VALUED).values
            values[place] = -replies[0] if len(replies) else found.values[row]
        explores = random.random() < _EXPLORATION
        played = int(random.integers(len(rows)) if explores else values.argmax())
        yield _Turn(found.features[rows], values, played)
        game = game.play(moves[played])


def _half_seen(scene: Scene, random: np.random.Generator) -> Spot:
    """Deep in a search, some of the next rack is still in the bag."""
    start, seen = scene.start, int(random.integers(2 * scene.rack_size))
    if start.theirs is not None:
        return start._replace(theirs=start.theirs[:seen])
    return start._replace(queue=start.queue[: scene.rack_size + seen])
