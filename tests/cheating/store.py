"""The simulated players' measured moves, kept in a file so that fitting again costs nothing."""

import gzip
import json
from dataclasses import astuple, dataclass

from wyps._engine.fair_play.measure import VERSION, Measure


@dataclass(frozen=True)
class Player:
    club: int
    size: int
    against: str
    kind: str
    games: list[list[Measure]]

    @property
    def moves(self):
        return [move for game in self.games for move in game]


def append(path, seed, players):
    """A whole club at once, so that a run which is stopped can be taken up again."""
    rows = [
        vars(player) | {"games": [list(map(astuple, game)) for game in player.games]}
        for player in players
    ]
    line = json.dumps({"seed": seed, "version": VERSION, "players": rows}, separators=(",", ":"))
    with path.open("ab") as file:
        file.write(gzip.compress(f"{line}\n".encode(), mtime=0))


def read(path, seed):
    players = []
    for line in gzip.decompress(path.read_bytes()).splitlines() if path.exists() else ():
        club = json.loads(line)
        if (club["seed"], club["version"]) != (seed, VERSION):
            raise SystemExit(f"{path} is from another seed or measuring: name another file.")
        players += (
            Player(**row | {"games": [[Measure(*move) for move in game] for game in row["games"]]})
            for row in club["players"]
        )
    return players
