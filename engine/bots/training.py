"""Generations of self-play and fitting, each from the network that the last one made."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from wyps._engine.bots.fitting import BATCH, Losses, fit
from wyps._engine.bots.networks import Network
from wyps._engine.bots.self_play import Lessons, self_play
from wyps._engine.variants import variant_named

# A task is a size of board and the seeds of its games.
Task = tuple[int, range]
Mapper = Callable[[Callable[[Task], Lessons], list[Task]], Iterable[Lessons]]

_GAMES_A_TASK = 50
# Larger boards give more moves a game, and take longer over each.
_ODDS = {7: 3.0, 10: 4.5, 13: 2.0, 16: 0.5}
# About 2.5 KB each. Older games were played by a weaker network, and would teach its mistakes.
_MOST_LESSONS = 200_000
_TIMES_TAUGHT = 8
_RATE = 0.02


def generations(
    network: Network,
    games: int,
    positions: int,
    mapper: Mapper = map,
    on_games: Callable[[int], object] = lambda _: None,
) -> Iterator[tuple[Network, Losses]]:
    """Without end. `mapper` may spread the games over processes, and `on_games` counts them."""
    recent: list[list[tuple[int, Lessons]]] = []
    while True:
        tasks = _tasks(network, games)
        playing = partial(_play, network, positions)
        recent.append([])
        for (size, seeds), lessons in zip(tasks, mapper(playing, tasks), strict=True):
            recent[-1].append((size, lessons))
            on_games(len(seeds))
        del recent[: -(2 + network.generations // 2)]
        while len(recent) > 1 and sum(map(_count, recent)) > _MOST_LESSONS:
            del recent[0]
        parts = [part for generation in recent for part in generation]
        by_size = {
            size: Lessons.joined(lessons for other, lessons in parts if other == size)
            for size in sorted({size for size, _ in parts})
        }
        steps = 1 + _TIMES_TAUGHT * _count(recent[-1]) // BATCH
        # Few lessons are soon learned by heart, so a network that knows much moves little on them.
        rate = _RATE * min(1, (len(recent) * games / (network.games + games)) ** 0.5)
        rate /= (1 + network.generations / 4) ** 0.5
        weights, losses = fit(network, by_size, steps, rate, seed=network.generations)
        del by_size
        network = Network(weights, network.variant, network.generations + 1, network.games + games)
        yield network, losses


def _tasks(network: Network, games: int) -> list[Task]:
    sizes = variant_named(network.variant).sizes
    shares = np.cumsum([_ODDS[size] for size in sizes])
    ends = (network.games + (games * shares / shares[-1]).round().astype(int)).tolist()
    return [
        (size, range(first, min(first + _GAMES_A_TASK, end)))
        for size, start, end in zip(sizes, [network.games, *ends], ends, strict=False)
        for first in range(start, end, _GAMES_A_TASK)
    ]


def _play(network: Network, positions: int, task: Task) -> Lessons:
    size, seeds = task
    return self_play(network.variant, size, network.weights, positions, seeds)


def _count(generation: list[tuple[int, Lessons]]) -> int:
    return sum(len(lessons.targets) for _, lessons in generation)
