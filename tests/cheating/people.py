"""Simulated players. Every number here is an assumption: none was measured on people."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tests.cheating.sight import graded_trie, noticed, one_of_the_longest
from wyps._engine.arrays import lines_of
from wyps._engine.bots.frozen.evaluation import options, shipped_network
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.bots.scene import Choices, Scene, price_table
from wyps._engine.kernels import outcomes
from wyps._engine.kernels.outcomes import GAINED, PLACED, START
from wyps._engine.lexicons.lexicon import LONGEST_PATH
from wyps._engine.position import state_of

_LENGTHS = np.arange(LONGEST_PATH + 1)
_PRICES = price_table(empty=2, own=0, theirs=6)
# A cheat who saves help for decisive moves asks once either player is this near a connection.
_NEAR_THE_END = 4
_WORDS_READ_OFF_A_FINDER = 8


def _merged(position, scene, placements, moves):
    board = scene.start.owners, lines_of(state_of(position)), scene.stones.commonness
    return Choices(placements, outcomes.merge(placements, moves, *board, False))


@dataclass(frozen=True)
class Person:
    seed: int
    # The share of the words of each rarity that they know, and how readily they think of one.
    knows: tuple[float, ...]
    recalls: tuple[float, ...]
    # They know every word up to this length, as players who learn lists do.
    learned_to: int
    # What each letter after the third leaves of the chance to see a word; and each further
    # letter from the board.
    sight: float
    through: float
    longest: int
    # Whether they value moves as the measuring network does, or count cells; and how badly.
    has_feel: bool
    error: float
    greed: float

    @cached_property
    def _chances(self):
        is_learned = self.learned_to >= _LENGTHS
        knows = np.maximum(np.array(self.knows)[:, None], is_learned)
        recalls = np.array(self.recalls)[:, None] ** np.where(is_learned, 0.5, 1)
        sees = recalls * self.sight ** np.maximum(_LENGTHS - 3, 0) * (self.longest >= _LENGTHS)
        return knows, sees

    def finds(self, position, scene, random):
        every = scene.choices(scene.start).placements
        eyes = *self._chances, self.through, self.seed, int(random.integers(1 << 62))
        seen, moves = noticed(every, scene.start.owners, *graded_trie(), *eyes)
        return _merged(position, scene, seen, moves)

    def picks(self, scene, choices, random):
        if self.has_feel:
            found = options(scene, scene.start, choices, shipped_network("at once"), 32)
            choices, seeming = found.choices, found.values + 100 * found.ends_game
            error = self.error / 12
        else:
            mine, theirs = scene.prices(scene.start, choices, _PRICES)[:, :2].T
            seeming = theirs - mine + self.greed * choices.outcomes[:, GAINED] + 100 * (mine == 0)
            error = self.error
        return scene.move(choices, int(np.argmax(seeming + random.normal(0, error, len(seeming)))))

    def __call__(self, position, random):
        scene = Scene(position, "whole", None)
        return self.picks(scene, self.finds(position, scene, random), random)


def person(random, words, skill):
    """`words` and `skill` run from 0 to 1: their way with words, and with the board."""

    def between(low, high, share=words):
        return float(low + (high - low) * np.clip(share + random.normal(0, 0.1), 0, 1))

    return Person(
        seed=int(random.integers(1 << 62)),
        knows=(between(0.7, 1), between(0.2, 1), between(0, 1) ** 2, between(0, 1) ** 3),
        recalls=(0.95, between(0.4, 0.85), between(0.25, 0.7), between(0.15, 0.6)),
        learned_to=int(between(1, 6)) if random.random() < words else 1,
        sight=between(0.3, 0.7),
        through=between(0.4, 0.8),
        longest=15,
        has_feel=bool(random.random() < skill),
        error=between(2.5, 0.1, skill),
        greed=float(random.uniform(0.3, 1.5)),
    )


def ordinary(random):
    words = random.uniform(0, 0.85)
    return person(random, words, np.clip(words + random.normal(0, 0.3), 0, 1))


def expert(random):
    """Knows most of the list, or all of it. One in three is new to the board."""
    skill = random.uniform(0, 0.7) if random.random() < 1 / 3 else random.uniform(0.7, 1)
    return person(random, random.uniform(0.85, 1.1), skill)


def short_words(random):
    """Misses no word up to some length: no everyday one, or none of the whole list."""
    is_learned = random.random() < 0.5
    return replace(
        ordinary(random),
        knows=(1, *[float(is_learned)] * 3),
        recalls=(1, 1, 1, 1),
        learned_to=1,
        sight=1,
        through=1,
        longest=int(random.integers(3, 5 if is_learned else 7)),
    )


def bot(name, positions=1):
    return lambda position, random: think(position, LEVELS[name], random, positions=positions).move


def everyday_bot(random):
    """People whom nobody here modelled: the two levels that keep to everyday words."""
    return bot(random.choice(["novice", "casual"]), 3)


def engine(random):
    return bot("champion", 24)


def deep_engine(random):
    return bot("champion", 1000)


def simple_engine(random):
    return bot(random.choice(["club", "expert"]), 4)


def finder(random):
    """Reads a list of every word that can be laid, and chooses by their own judgement: from all of
    it, from the words that use most stones, or from the longest."""
    user, habit = ordinary(random), random.choice(["all", "most stones", "longest"])

    def move(position, random):
        scene = Scene(position, "whole", None)
        choices = scene.choices(scene.start)
        lengths = choices.placements[choices.outcomes[:, START]]
        if habit == "most stones":
            placed = choices.outcomes[:, PLACED]
            choices = choices.only(np.flatnonzero(placed == placed.max()))
        elif habit == "longest":
            shortest = np.sort(lengths)[-_WORDS_READ_OFF_A_FINDER:][0]
            choices = choices.only(np.flatnonzero(lengths >= shortest))
        return user.picks(scene, choices, random)

    return move


def _greedy(random, finds):
    """Ignores the board, and plays the longest word that they find, or that which gains most."""
    wants_length = random.random() < 2 / 3

    def move(position, random):
        scene = Scene(position, "whole", None)
        choices = finds(position, scene, random)
        if wants_length:
            word = one_of_the_longest(choices.placements, int(random.integers(1 << 62)))
            choices = _merged(position, scene, word, int(word[0]))
        gains = choices.outcomes[:, GAINED]
        return scene.move(choices, int(np.argmax(gains + random.random(len(gains)))))

    return move


def greedy_expert(random):
    return _greedy(random, expert(random).finds)


def greedy_finder(random):
    return _greedy(random, lambda position, scene, random: scene.choices(scene.start))


def occasional(random):
    """Plays alone until someone nears a connection, and then asks the engine, twice at most."""
    user, helper, asked_at = ordinary(random), engine(random), []

    def move(position, random):
        scene, stones = Scene(position, "whole", None), state_of(position).stones_on_board
        if asked_at and stones <= asked_at[-1]:
            asked_at.clear()
        found = user.finds(position, scene, random)
        nearest = scene.prices(scene.start, found, _PRICES)[:, :2].min()
        if len(asked_at) < 2 and nearest <= _NEAR_THE_END:
            asked_at.append(stones)
            return helper(position, random)
        return user.picks(scene, found, random)

    return move


def careful(random):
    """Uses a word finder, but never plays a word that is rare or has more than six letters."""
    limits = {"knows": (1, 1, 0, 0), "recalls": (1, 1, 1, 1), "learned_to": 1, "longest": 6}
    return replace(ordinary(random), sight=1, through=1, **limits)


def aimless(random):
    """A sparring partner, who puts a stone or a short everyday word anywhere."""
    longest = int(random.choice([1, 3, 4]))

    def move(position, random):
        scene = Scene(position, "everyday", longest)
        choices = scene.choices(scene.start)
        return scene.move(choices, int(random.integers(len(choices.outcomes))))

    return move


def weak_opponent(random):
    return aimless(random) if random.random() < 0.75 else bot("novice")


HONEST = {
    kind.__name__: kind for kind in (ordinary, expert, greedy_expert, short_words, everyday_bot)
}
CHEATS = {
    kind.__name__: kind
    for kind in (engine, deep_engine, simple_engine, finder, greedy_finder, occasional, careful)
}
CONSTANT_USERS = ("engine", "deep_engine", "simple_engine", "finder", "greedy_finder")


def thinking_time(random, pace, hardness):
    """The same for cheats, since anyone can wait."""
    return float(pace * (1 + hardness / 4) * random.lognormal(0, 0.6))
