"""A simulated club: its members play on one size of board, and each of their moves is measured."""

from dataclasses import replace

import numpy as np

from tests.cheating.people import CHEATS, HONEST, thinking_time, weak_opponent
from tests.cheating.store import Player
from wyps._engine.fair_play.measuring import measure
from wyps._engine.game import Game

CLUBS, GAMES_EACH = 90, 20
MEMBERS = {
    "ordinary": 8,
    "expert": 7,
    "short_words": 2,
    "everyday_bot": 1,
    "engine": 2,
    "simple_engine": 1,
    "finder": 3,
    "occasional": 1,
    "careful": 1,
}
WITH_A_DEEP_ENGINE = MEMBERS | {"engine": 1, "deep_engine": 1}
GREEDY = {"greedy_expert": 7, "greedy_finder": 5}
# Each club's board and opposition, in turn. Large boards are dear, and show more in a game.
SETTINGS = (
    *((7, "each other"), (7, "weak"), (10, "each other"), (7, "each other"), (7, "weak")),
    *((7, "each other"), (10, "weak"), (7, "each other"), (10, "each other"), (7, "weak")),
    *((7, "each other"), (7, "each other"), (13, "each other")),
)
# It is held out, so it shows how the calibration does on a board that it has not seen.
_CLUB_ON_SIZE_16 = 64
_FIRST_GREEDY_CLUB = 65


def is_held_out(club):
    return club % 5 >= 2


def numbered(seed, club):
    size, against = SETTINGS[club % len(SETTINGS)]
    size = 16 if club == _CLUB_ON_SIZE_16 else size
    # A deep search costs as much as the rest of its club.
    kinds = WITH_A_DEEP_ENGINE if club % 5 == 4 and size == 7 else MEMBERS
    kinds = GREEDY if club >= _FIRST_GREEDY_CLUB else kinds
    members = play([seed, club], size, against, kinds)
    return [Player(club, size, against, member.kind, member.games) for member in members]


class Member:
    def __init__(self, kind, random):
        self.kind, self.games = kind, []
        self._mover = (HONEST | CHEATS)[kind](random)
        self._pace = random.lognormal(np.log(12), 0.6)

    def __call__(self, position, random):
        move = self._mover(position, random)
        measured = measure(position, move)
        seconds = thinking_time(random, self._pace, measured.hardness)
        self.games[-1].append(replace(measured, seconds=round(seconds, 1)))
        return move


def play(seed, size, against, kinds):
    """The members, once they have played "each other", or each their own "weak" opponent."""
    random = np.random.default_rng(seed)
    members = [Member(kind, random) for kind, count in kinds.items() for _ in range(count)]
    partners = [weak_opponent(random) for _ in members]
    for _ in range(GAMES_EACH):
        for member in members:
            member.games.append([])
        if against == "weak":
            pairs = list(zip(members, partners, strict=True))
        else:
            drawn = random.permutation(len(members)).reshape(-1, 2)
            pairs = [(members[one], members[other]) for one, other in drawn]
        for pair in pairs:
            game = Game.new("standard", size, seed=int(random.integers(1 << 62)))
            first = int(random.integers(2))
            while not game.winner:
                game = game.play(pair[(first + len(game.history)) % 2](game.position, random))
    return members
