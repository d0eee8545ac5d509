"""A Swiss of 64, a league of 30, and then a year of one association, on a real platform.

The seed fixes who turns up, who leaves and who wins. Every table is checked against a plain
recount of the games. `make simulate ARGS="--seed 7 --only arenas"`.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.simulation import final_checks, league, swiss
from tests.simulation.association import arenas, championship, clubs, series, team_league
from tests.simulation.association.year import Association
from tests.simulation.crowd import Crowd
from tests.support.stack import Stack

# In this order, since the series is made of the two before it.
YEAR = {
    "clubs": clubs.run,
    "teams": team_league.run,
    "championship": championship.run,
    "arenas": arenas.run,
    "series": series.run,
}
PARTS = ["swiss", "league", *YEAR]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument(
    "--only", nargs="+", choices=PARTS, default=PARTS, help="the series brings the arenas with it"
)
options, began = parser.parse_args(), time.monotonic()
wanted = {*options.only, *(["arenas"] if "series" in options.only else [])}
sys.stdout.reconfigure(line_buffering=True)

with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    with Stack(scratch / "data") as stack:
        crowd, paths = Crowd(stack, options.seed), []
        if "swiss" in wanted:
            paths.append(swiss.run(crowd, players=64, rounds=7))
        records = [f"{path}/record" for path in paths]
        if "league" in wanted:
            paths += (played := league.run(crowd, players=30, seasons=3))
            records += [f"{played[0]}/seasons/{season}/record" for season in (1, 2, 3)]
        if paths:
            crowd.check_ratings()
            print("Ratings count each played game once.")
        if wanted & YEAR.keys():
            year = Association(stack, options.seed)
            clubs.found(year)
            year.live([run(year) for part, run in YEAR.items() if part in wanted])
            final_checks.feeds_parse(year)
            paths, records = paths + year.paths, records + year.records

        final_checks.records_verify(stack, records, scratch)
        final_checks.audit_and_monitor_pass(stack, scratch)
        answers = final_checks.rebuild_changes_nothing(stack, paths)
        final_checks.passes("backup", scratch / "backup.zip", "--data", stack.data)
    final_checks.restores(scratch / "backup.zip", stack.skipped, answers)
    for log in scratch.glob("*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()
print(f"All agrees, after {time.monotonic() - began:.0f} s.")
