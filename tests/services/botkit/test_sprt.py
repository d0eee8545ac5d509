from math import log
from random import Random

import pytest

from wyps._services.botkit.matches.sprt import Sprt, log_likelihood
from wyps._services.botkit.matches.tally import Tally
from wyps._services.botkit.matches.terms import Played, Terms

RUNS = 1000


def chances(elo, split):
    """Of 0, 1 and 2 wins in a pair."""
    lead = 2 / (1 + 10 ** (-elo / 400)) - 1
    return (1 - split - lead) / 2, split, (1 - split + lead) / 2


def verdict(test, weights, random):
    while not test.verdict:
        test.add(random.choices((0, 1, 2), weights)[0])
    return test.verdict


@pytest.mark.parametrize("split", [0.3, 0.5, 0.75], ids=["streaky", "independent", "bag decides"])
@pytest.mark.parametrize(("truth", "wrong", "rate"), [(0, "H1", 0.05), (80, "H0", 0.1)])
def test_the_error_rates_are_no_more_than_those_that_were_asked_for(split, truth, wrong, rate):
    random, weights = Random(1), chances(truth, split)
    errors = sum(verdict(Sprt(0, 80, 0.05, 0.1), weights, random) == wrong for _ in range(RUNS))
    assert 0.2 * rate < errors / RUNS < 1.3 * rate


@pytest.mark.parametrize("pairs", [(3, 10, 7), (0, 5, 0), (0, 0, 4), (6, 0, 0), (2, 0, 9)])
@pytest.mark.parametrize("elo", [-80, 0, 35])
def test_the_likelihood_is_the_greatest_that_a_search_finds(pairs, elo):
    candidates = [chances(elo, step / 2000) for step in range(2001)]
    best = max(
        sum(n * log(max(p, 1e-300)) for n, p in zip(pairs, candidate, strict=True))
        for candidate in candidates
        if min(candidate) >= 0
    )
    assert log_likelihood(pairs, elo) == pytest.approx(best, abs=0.01)


def test_pairs_count_in_order_of_number_and_none_counts_after_the_verdict():
    terms = Terms(("a", "b"), "standard", 7, "seed", None, 1)
    tally = Tally(terms, Sprt(0, 200))
    for number in [*range(1, 40), 0]:
        assert tally.sprt.pairs == [0, 0, 0]
        tally.add(Played(number, "", "", "", (), terms.colour_of_first(number), "connection"))
    assert (tally.sprt.verdict, tally.sprt.pairs, tally.score().games) == ("H1", [0, 0, 8], 16)
