import pytest

from tests.support.client import ok
from tests.support.stack import ROOT
from wyps._engine.bots.levels import LEVELS
from wyps._services.ratings import anchors, decide
from wyps._services.ratings.events import Rating
from wyps._services.ratings.glicko import Strength, after_period
from wyps._services.ratings.projection import PROJECTION, as_of
from wyps._services.ratings.state import PlayerRating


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


DAY = 24 * 3_600_000
SETTLED = Rating(1_700_000_000, 60_000_000, games=50)


def test_every_level_has_an_anchor_in_order_and_from_the_published_matches():
    assert list(anchors.POINTS) == [f"bot-{level}" for level in LEVELS]
    assert list(anchors.POINTS.values()) == sorted(anchors.POINTS.values())
    assert (anchors.POINTS["bot-club"], anchors.POINTS["bot-casual"]) == (1500, 1185)
    lines = (ROOT / "docs/benchmarks.md").read_text().splitlines()
    for level, below, share in anchors.MEASURED:
        rows = [line for line in lines if line.startswith(f"| `{level}` | `{below}` | 10 |")]
        assert any(f"| {share:.1%} |" in row for row in rows), level


@pytest.mark.parametrize(("rules", "is_provisional"), [(1, True), (2, False)])
def test_a_dominant_player_becomes_established(rules, is_provisional):
    own, idle = Rating(), 0 if rules == 1 else 3_600_000
    for _ in range(300):
        rival = Rating(deviation=60_000_000)
        own = decide.rate("game", own, "bob", rival, won=True, idle=idle, rules=rules).after
    assert (own.deviation > 110_000_000) == is_provisional


def test_a_game_after_a_year_away_counts_for_more_and_annulling_it_leaves_the_year():
    soon, late = (
        decide.rate("game", SETTLED, "bob", SETTLED, won=True, idle=idle) for idle in (0, 365 * DAY)
    )
    assert soon.after.deviation < SETTLED.deviation < late.after.deviation
    assert SETTLED.rating < soon.after.rating < late.after.rating
    assert decide.annul(late, late.after).after == decide.aged(SETTLED, 365 * DAY)


def test_a_shown_deviation_grows_by_the_day_and_the_leaderboard_knows_when_it_is_provisional():
    document = PROJECTION.describe(PlayerRating("ada", "standard", SETTLED, 1000, rules=2))
    shown = [as_of(document, 1000 + days * DAY)["deviation"] for days in (0, 0.9, 5, 10**5)]
    assert shown == [60, 60, 60.9, 350]
    then = document["ageing"]["provisional_at"]
    assert [as_of(document, time)["provisional"] for time in (then - 1, then)] == [False, True]


def test_a_house_bot_keeps_its_rating_and_has_its_own_leaderboard(stack, api, ada):
    def names(**query):
        rows = api.read_all("/leaderboards/standard", provisional="true", limit=4, **query)
        assert [row["rating"] for row in rows] == sorted((r["rating"] for r in rows), reverse=True)
        return {row["name"] for row in rows} & {ada.name, "bot-novice"}

    game = ada.play_out(ada.challenge("bot-novice", rated=True))
    stack.settle()
    fixed = {
        "rating": anchors.POINTS["bot-novice"],
        "deviation": 0,
        "games": 0,
        "provisional": False,
    }
    assert api.read("/players/bot-novice")["ratings"]["standard"] == fixed
    assert api.read("/players/bot-novice/ratings/standard")["items"] == []
    changes = api.read(f"/games/{game['id']}/ratings")
    assert (changes["status"], changes["white"]["change"]) == ("done", 0)
    assert changes["black"]["change"] != 0
    assert (names(kind="people"), names(kind="bots")) == ({ada.name}, {"bot-novice"})
    assert names() == {ada.name, "bot-novice"}
