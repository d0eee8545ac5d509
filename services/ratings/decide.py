"""What a game does to a rating, and what time does."""

from dataclasses import replace

from wyps._services.games import real_boards
from wyps._services.games.state import Game
from wyps._services.ratings import anchors
from wyps._services.ratings.events import GameRated, Rating, RatingAnnulled
from wyps._services.ratings.glicko import Strength, after_period, deviation_after, periods_until

MILLION = 1_000_000

RULES = 2
# At the usual volatility, a deviation grows from 60 to 110 in 13 months without a game.
PERIOD = 5 * 24 * 3_600_000
# Or the rating of a bot that plays all day could no longer follow its changes.
_LEAST_DEVIATION = 30 * MILLION


def counts(game: Game) -> bool:
    """Whether it can have touched a rating. Once true, it stays so."""
    if game.over_the_board:
        return game.terms.rated and (game.is_imported or all(game.reports))
    return game.terms.rated and game.ply >= 2


def rated_winner(game: Game) -> str | None:
    """A result from a real board is rated only while both players confirm it."""
    if game.winner is None or (game.over_the_board and not real_boards.is_confirmed(game)):
        return None
    return game.player(game.winner)


def anchor(player: str) -> Rating | None:
    """A house bot's rating, which no game changes."""
    points = anchors.POINTS.get(player)
    return None if points is None else Rating(points * MILLION, deviation=0)


def aged(rating: Rating, idle: int) -> Rating:
    grown = round(deviation_after(_strength(rating), idle / PERIOD) * MILLION)
    return replace(rating, deviation=min(grown, Rating().deviation)) if idle else rating


def idle_until(rating: Rating, deviation: float) -> int:
    """How long it takes, without a game, for the deviation to grow to that."""
    return round(PERIOD * periods_until(_strength(rating), deviation))


def rate(
    game: str,
    own: Rating,
    opponent: str,
    theirs: Rating,
    *,
    won: bool,
    idle: int = 0,
    rules: int = RULES,
) -> GameRated:
    """`theirs` is aged already. A first game has no time before it, and is a period by itself."""
    length = 1 if rules == 1 or not own.games else 0
    new = after_period(_strength(aged(own, idle)), [(_strength(theirs), float(won))], length)
    least = 0 if rules == 1 else _LEAST_DEVIATION
    after = Rating(
        rating=round(new.rating * MILLION),
        deviation=max(least, min(round(new.deviation * MILLION), Rating().deviation)),
        volatility=round(new.volatility * MILLION),
        games=own.games + 1,
    )
    return GameRated(game, opponent, won, own, after, rules, idle)


def annul(rated: GameRated, current: Rating) -> RatingAnnulled:
    """Subtract that game's change, and let later games stand. The time before it did pass."""
    before, after = aged(rated.before, rated.idle), rated.after
    # Games add up in 1 / deviation², so that is where one is taken away.
    certainty = current.deviation**-2 - (after.deviation**-2 - before.deviation**-2)
    restored = Rating(
        rating=current.rating - (after.rating - before.rating),
        deviation=round(max(certainty, Rating().deviation ** -2) ** -0.5),
        volatility=max(1, current.volatility - (after.volatility - before.volatility)),
        games=current.games - 1,
    )
    return RatingAnnulled(rated.game, rated.opponent, current, restored)


def _strength(rating: Rating) -> Strength:
    return Strength(
        rating.rating / MILLION, rating.deviation / MILLION, rating.volatility / MILLION
    )
