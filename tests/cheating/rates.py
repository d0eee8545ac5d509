"""How often each kind of simulated player gets each concern."""

from collections import defaultdict

import numpy as np

from tests.cheating.people import CHEATS, CONSTANT_USERS, HONEST
from wyps._services.botkit.matches.score import Score
from wyps._services.moderation.fair_play.scope import MOST_GAMES

LEAST_CAUGHT, MOST_ACCUSED = 0.9, 1 / 200


def concern(calibration, games):
    verdict = calibration.verdict(games)
    return verdict.concern if verdict else "none"


def is_ever_strong(calibration, games):
    """For a moderator who looks again after every game."""
    return any(concern(calibration, games[: n + 1]) == "strong" for n in range(len(games)))


def missed_targets(calibration, players):
    def share(kinds, test):
        found = [test(player.games) for player in players if player.kind in kinds]
        return np.mean(found) if found else np.nan

    missed = [
        kind
        for kind in CONSTANT_USERS
        if share([kind], lambda games: concern(calibration, games) == "strong") < LEAST_CAUGHT
    ]
    accused = share(HONEST, lambda games: is_ever_strong(calibration, games))
    return missed + ["honest"] * bool(accused > MOST_ACCUSED)


def table(calibration, players):
    groups, random = defaultdict(list), np.random.default_rng(0)
    for player in players:
        games = player.games
        longer = [games[n] for n in random.integers(len(games), size=MOST_GAMES)]
        row = (
            *(concern(calibration, games[:count]) == "strong" for count in (10, len(games))),
            is_ever_strong(calibration, games),
            concern(calibration, longer) == "strong",
            concern(calibration, games) == "some",
        )
        whole = "all honest" if player.kind in HONEST else "all constant users"
        is_counted = player.kind in (*HONEST, *CONSTANT_USERS)
        for name in [player.kind, *[whole, f"{whole}, size {player.size:2}"] * is_counted]:
            groups[name].append(row)
    lines = [
        "| players | number | `strong` after 10 games | after 20 | 95% interval | after any "
        f"| in {MOST_GAMES} drawn from the 20 | `some` after 20 |",
        "|---" * 8 + "|",
    ]
    order = [*HONEST, "all honest", *CHEATS, "all constant users"]
    for name in sorted(
        groups, key=lambda name: ("," in name, order.index(name.split(",")[0]), name)
    ):
        counts, number = np.sum(groups[name], axis=0), len(groups[name])
        cells = [f"{count} ({count / number:.1%})" for count in counts]
        cells.insert(2, "{:.1%} to {:.1%}".format(*Score(int(counts[1]), number).interval))
        lines.append(f"| {name} | {number} | {' | '.join(cells)} |")
    return "\n".join(lines)
