"""How often `wyps match --sprt` is wrong, in simulated matches. 5% is asked for each way."""

from random import Random

from tests.services.botkit.test_sprt import chances, verdict
from wyps._services.botkit.matches.sprt import Sprt

RUNS = 2000


def main():
    print("ELO1  split pairs  wrong H1  wrong H0  mean pairs")
    for elo1 in (20, 50):
        for split in (0.5, 0.75):
            random, rates, pairs = Random(1), [], 0
            for truth, wrong in ((0, "H1"), (elo1, "H0")):
                tests = [Sprt(0, elo1) for _ in range(RUNS)]
                verdicts = [verdict(test, chances(truth, split), random) for test in tests]
                rates.append(verdicts.count(wrong) / RUNS)
                pairs += sum(sum(test.pairs) for test in tests)
            print(
                f"{elo1:4} {split:12.0%} {rates[0]:9.1%} {rates[1]:9.1%} {pairs / 2 / RUNS:11.0f}"
            )
