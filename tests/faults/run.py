"""Tournaments under faults, and then the checks."""

from collections import Counter
from dataclasses import dataclass, field

from tests.faults import checks
from tests.faults.players import Hall
from tests.faults.saboteur import DECK, Saboteur
from tests.support.stack import Stack

CLOCK = 10
_FAULTS_BETWEEN_RECOVERIES = 48
_MOVES_BETWEEN_DECKS = 5


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)
    recoveries: list = field(default_factory=list)
    figures: dict = field(default_factory=dict)
    problems: list = field(default_factory=list)


def stack_in(folder):
    # Two bot workers, so that a job which is handed out twice really runs twice at once.
    return Stack(folder / "data", "--bot-workers", 2, env={"WYPS_BOT_SECONDS": "0.02"})


def play(
    stack, faults, seed, *, clock=CLOCK, tables=3, disk=None, on_progress=lambda outcome: None
):
    outcome, saboteur = Outcome(), Saboteur(stack, disk)
    hall = Hall(stack.url, seed, clock, tables)
    try:
        for number, fault in enumerate(faults, 1):
            if number % len(DECK) == 1:
                # Or on a slow machine the faults would fall on a platform where nobody plays.
                hall.await_moves(_MOVES_BETWEEN_DECKS, patience=60)
            saboteur.strike(fault)
            outcome.faults[fault.kind] += 1
            if number % _FAULTS_BETWEEN_RECOVERIES == 0 or number == len(faults):
                saboteur.wait_for_thaws()
                outcome.recoveries.append(checks.seconds_to_resume(stack, saboteur.last_over))
                outcome.figures["acknowledged moves"] = len(
                    {(said.game, said.ply) for said in hall.acknowledged}
                )
                on_progress(outcome)
    finally:
        saboteur.wait_for_thaws()
        hall.close(patience=120)
    outcome.problems += saboteur.problems
    _judge(stack, hall, outcome)
    return outcome


def _judge(stack, hall, outcome):
    problems = outcome.problems
    problems += [f"a player was surprised: {surprise}" for surprise in hall.surprises]
    if (slowest := max(outcome.recoveries)) > checks.RESUMES_WITHIN:
        problems.append(f"work took {slowest:.0f} seconds or more to resume")
    # Twice, since a job that is done may have asked for another.
    is_idle = all(checks.seconds_to_resume(stack) < checks.PATIENCE for _ in range(2))
    games = checks.games_of(stack, hall)
    problems += checks.moves_are_stored_once(stack, hall, games)
    problems += checks.tournaments_are_finished(stack, hall, games)
    problems += checks.nobody_lost_on_time(games)
    problems += checks.games_are_rated_once(stack, games)
    problems += checks.projections_equal_a_replay(stack) if is_idle else ["jobs are stuck"]
    problems += checks.the_audit_passes(stack)
    problems += checks.no_job_crashed(stack)
    ((outages, seconds),) = stack.sql("SELECT count(*), sum(ended - began) / 1000 FROM outages")
    outcome.figures |= {
        "acknowledged moves": len({(said.game, said.ply) for said in hall.acknowledged}),
        "moves in all": sum(game["ply"] for game in games),
        "games": len(games),
        "tournaments": len(hall.tournaments),
        "requests sent again": hall.retries.total(),
        "outages": outages,
        "seconds of outage": round(seconds or 0),
    }
