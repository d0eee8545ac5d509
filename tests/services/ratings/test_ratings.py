import pytest

from tests.support.client import ok
from wyps._services.ratings import decide
from wyps._services.ratings.events import Rating
from wyps._services.ratings.glicko import Strength, after_period


def test_the_example_in_glickmans_paper():
    results = [(Strength(1400, 30), 1), (Strength(1550, 100), 0), (Strength(1700, 300), 0)]
    after = after_period(Strength(1500, 200, 0.06), results)
    # The paper rounds at each step, and so prints 1464.06 for 1464.05.
    assert (after.rating, after.deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


def test_a_great_upset_raises_the_volatility():
    assert after_period(Strength(1200, 50), [(Strength(2400, 50), 1)]).volatility > 0.06


def test_annulling_subtracts_one_games_change_and_lets_later_games_stand():
    first = decide.rate("first", Rating(), "bob", Rating(), won=True)
    later = decide.rate("later", first.after, "cy", Rating(), won=False)
    restored = decide.annul(first, later.after).after
    assert restored.rating - Rating().rating == later.after.rating - later.before.rating
    assert later.after.deviation < restored.deviation < Rating().deviation
    assert decide.annul(later, later.after).after == first.after


def test_a_leaderboard_leaves_out_provisional_ratings_unless_asked(stack, api, ada, bob):
    def play(loser):
        game = bob.move(ada.move(ada.start_game(bob, variant="arithmetic")))
        ok(loser.post(f"/games/{game['id']}/resign"))

    def leaders(**query):
        stack.settle()
        rows = api.read_all("/leaderboards/arithmetic", limit=1, **query)
        assert [row["rank"] for row in rows] == [*range(1, len(rows) + 1)]
        return [row["name"] for row in rows if row["name"] in (ada.name, bob.name)]

    play(loser=ada)
    assert (leaders(), leaders(provisional="true")) == ([], [bob.name, ada.name])
    for loser in [bob, ada] * 8 + [bob] * 4:
        play(loser)
    assert leaders() == [ada.name, bob.name]
