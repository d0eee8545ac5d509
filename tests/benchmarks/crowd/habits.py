"""What the people do, whether their browser is scripted or real, and what is measured of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random

SIZE = 10
CELLS = [f"{'abcdefghij'[column]}{row + 1}" for row in range(SIZE) for column in range(row + 1)]


@dataclass(frozen=True)
class Habits:
    # Between one of a player's moves and their next.
    pace: float = 5
    # A game ends after this many moves: the player to move resigns, or lets their flag fall.
    plies: tuple[int, int] = (6, 11)
    flagging: float = 1 / 16
    # The share who go back to the standings after a game, and the seconds until they do.
    going_back: float = 2 / 3
    lingering: tuple[float, float] = (1, 5)
    # In an arena: the share of scripts that pause after a game, and for how many seconds.
    pausing: float = 0
    away: tuple[float, float] = (5, 15)

    @property
    def clock(self):
        """Just enough for the slowest player in the longest game."""
        return round(0.75 * self.pace * (self.plies[1] // 2 + 1)) + 3

    def thinking(self, random):
        return self.pace / 2 * random.uniform(0.5, 1.5)

    def choice(self, game, ply):
        """To "move", to "resign" or to "wait" for the flag. Both players know it from the id."""
        random = Random(game)
        if random.random() < self.flagging:
            return "move" if ply < 2 else "wait"
        return "move" if ply < random.randint(*self.plies) else "resign"

    def pause_before_going_back(self, random):
        """None for a player who stays on the finished game's page."""
        return random.uniform(*self.lingering) if random.random() < self.going_back else None


@dataclass
class Tally:
    """Times are in seconds, and moments are `time.time()`."""

    # By kind of request: "move", "page", "refresh", "asset", "stream" or "other".
    seconds: dict = field(default_factory=lambda: defaultdict(list))
    requests: Counter = field(default_factory=Counter)
    refused: Counter = field(default_factory=Counter)
    # By game and player, when the board was first there.
    boards: dict = field(default_factory=dict)
    boards_in_browsers: set = field(default_factory=set)
    # By game, when its clock was to start, and how late its flag was seen to fall.
    clock_starts: dict = field(default_factory=dict)
    flags: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)

    def count(self, kind, status, seconds=None):
        self.requests[kind] += 1
        if not 200 <= status < 400:
            self.refused[kind, status] += 1
        if seconds is not None:
            self.seconds[kind].append(seconds)
