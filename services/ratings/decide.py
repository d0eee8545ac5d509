"""What a game does to a rating. One game is one Glicko period."""

from wyps._services.games import real_boards
from wyps._services.games.state import Game
from wyps._services.ratings.events import GameRated, Rating, RatingAnnulled
from wyps._services.ratings.glicko import Strength, after_period

MILLION = 1_000_000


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


def rate(game: str, own: Rating, opponent: str, theirs: Rating, *, won: bool) -> GameRated:
    new = after_period(_strength(own), [(_strength(theirs), float(won))])
    after = Rating(
        rating=round(new.rating * MILLION),
        deviation=min(round(new.deviation * MILLION), Rating().deviation),
        volatility=round(new.volatility * MILLION),
        games=own.games + 1,
    )
    return GameRated(game, opponent, won, own, after)


def annul(rated: GameRated, current: Rating) -> RatingAnnulled:
    """Subtract that game's change, and let later games stand."""
    before, after = rated.before, rated.after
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
