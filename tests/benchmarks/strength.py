"""The champion against an earlier commit's and against `baseline`, and each level against the next.

All of it takes several processor hours. The same command resumes, and reads what is finished.
"""

import io
import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
from argparse import ArgumentParser
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wyps._engine.bots.levels import LEVELS
from wyps._services.cli.main import main as wyps

ROOT = Path(__file__).parents[2]
RELEASE = "a78fc8e"
EARLIER = "earlier"
SEED = "held-out"

# `wyps think` keeps to the wall clock. Given the processor's, a busy machine does not weaken it.
THINK = """
import runpy, sys, time
time.monotonic = time.process_time
sys.path.insert(0, sys.argv.pop(1))
sys.exit(runpy.run_path(sys.path[0] + "/services/cli/main.py")["main"]())
"""


class Match(NamedTuple):
    group: str
    variant: str
    size: int
    seconds: float
    first: str = "champion"
    second: str = EARLIER
    # How many times the first player's time the earlier champion has.
    odds: int = 1
    games: int = 300

    @property
    def name(self):
        players = f"{self.first}-{self.second}"
        return f"{self.group}-{self.variant}-{self.size}-{players}-{self.seconds}"


MATCHES = [
    *(Match("quarter", "standard", size, 0.1, odds=4) for size in (10, 13)),
    *(Match("tenth", "standard", size, 0.1, odds=10, games=40) for size in (10, 13)),
    *(Match("equal", "standard", size, 0.02) for size in (7, 10, 13, 16)),
    *(Match("equal", name, 10, 0.02) for name in ("modern", "full-board", "arithmetic", "prime")),
    # In a fiftieth of a second the earlier champion can list few of the moves of seven stones.
    Match("equal", "modern", 10, 0.1),
    *(
        Match("ladder", variant, 10, 1, higher, lower)
        for variant in ("standard", "modern")
        for lower, higher in pairwise(LEVELS)
    ),
    *(Match("growth", "standard", 10, s, second="baseline") for s in (0.03, 0.1, 0.3, 1, 3)),
]


def checked_out(commit, folder):
    """The commit's files, which run on this environment's packages."""
    if not (tree := folder / commit).exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE)
        if archive.returncode:
            sys.exit(f"This clone has no commit {commit}. If it is shallow, fetch its history.")
        draft = Path(tempfile.mkdtemp(dir=folder))
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(draft, filter="data")
        draft.rename(tree)
    return tree


def score_of(match, options):
    second, name = match.second, match.name
    if second == EARLIER:
        tree, seconds = checked_out(options.commit, options.folder), match.odds * match.seconds
        program = [sys.executable, "-P", "-c", THINK, str(tree), "think", f"--seconds={seconds:g}"]
        second, name = shlex.join(program), f"{name}-{options.commit}"
    arguments = [
        *("match", match.first, second, "--json", f"--seed={SEED}", "--timeout=86400"),
        *(f"--variant={match.variant}", f"--size={match.size}", f"--seconds={match.seconds}"),
        f"--games={options.games or match.games}",
        f"--records={options.folder / name}.jsonl",
        *([f"--jobs={options.jobs}"] if options.jobs else []),
    ]
    with redirect_stdout(io.StringIO()) as printed:
        if status := wyps(arguments):
            sys.exit(status)
    return json.loads(printed.getvalue())


def main(arguments=()):
    parser = ArgumentParser(prog="strength", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", default=[""], metavar="TEXT", help="matches with this in their names")
    add("--games", type=int, help="in each match (default: 300, and 40 against 1 s)")
    add("--commit", default=RELEASE, help="of the earlier champion (default: %(default)s)")
    add("--folder", type=Path, default=ROOT / "matches", help="for the games and that commit")
    add("--jobs", type=int, help="games at once (default: cores)")
    options = parser.parse_args(arguments)
    chosen = [match for match in MATCHES if any(text in match.name for text in options.only)]
    if not chosen:
        parser.error("the matches are " + ", ".join(match.name for match in MATCHES))
    options.folder = options.folder.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)
    for match in chosen:
        score = score_of(match, options)
        low, high = score["interval"]
        print(
            f"{match.name:48} {score['wins'][0]:4} of {score['games']:4}:"
            f" {score['score']:.1%} ({low:.1%} to {high:.1%})",
            flush=True,
        )
        if score["forfeits"]:
            sys.exit(f"{score['forfeits']} of those games were lost by a fault, so it is void.")
