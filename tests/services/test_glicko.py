import pytest

from services.ratings.glicko import Strength, after_period


def test_the_example_in_glickmans_paper():
    results = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]
    after = after_period(Strength(1500, 200, 0.06), results)
    # The paper rounds at each step, and so prints 1464.06 for 1464.05.
    assert (after.rating, after.deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


def test_a_great_upset_raises_the_volatility():
    assert after_period(Strength(1200, 50), [(Strength(2400, 50), 1)]).volatility > 0.06
