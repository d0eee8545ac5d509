"""Judging ratings again: each change against its game, its opponent and the change before."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import permutations

from wyps._events.event import Event
from wyps._services.audit.findings import Fault, blaming, require
from wyps._services.games.state import Game
from wyps._services.ratings import decide
from wyps._services.ratings.events import GameRated, Rating, RatingFact
from wyps._services.ratings.state import RATINGS, rating_id

# In millionths. Another machine's exp and log may differ in their last bits.
_TOLERANCE = 10


def continuous(events: Iterable[Event]) -> Iterator[Event]:
    rating = Rating()
    for event in events:
        with blaming(event):
            fact = RATINGS.fact(event)
            require(fact.before == rating, "it does not start from the rating until then")
        rating = fact.after
        yield event


def judge(game: Game, events: Sequence[Event], *, is_due: bool) -> None:
    """`is_due` if a worker has still to bring the ratings up to date with the game."""
    counts = decide.counts(game)
    if not (counts or events):
        return
    players = {RATINGS.stream(rating_id(p or "", game.terms.variant)): p for p in _seats(game)}
    changes: dict[str | None, list[tuple[Event, RatingFact]]] = {p: [] for p in _seats(game)}
    for event in events:
        with blaming(event):
            require(counts and event.stream in players, f"game/{game.id} does not count for it")
            changes[players[event.stream]].append((event, RATINGS.fact(event)))
    for player, opponent in permutations(changes):
        own, theirs, counted = changes[player], changes[opponent], None
        require(len(own) == len(theirs), f"game/{game.id} is rated for only one of its players")
        for (event, fact), (_, other) in zip(own, theirs, strict=True):
            with blaming(event):
                counted = _judged(game.id, opponent or "", fact, other, counted)
        winner = decide.rated_winner(game)
        won = winner and winner == player
        if not is_due and won != (counted and counted.won):
            raise Fault(f"game/{game.id} is not rated by its result")


def _seats(game: Game) -> tuple[str | None, str | None]:
    return game.black, game.white


def _judged(
    game: str, opponent: str, fact: RatingFact, other: RatingFact, counted: GameRated | None
) -> GameRated | None:
    """How the game counts after this change."""
    require(fact.opponent == opponent, f"that was not the opponent in game/{game}")
    if isinstance(fact, GameRated):
        require(counted is None, f"game/{game} has been rated already")
        due = decide.rate(game, fact.before, opponent, other.before, won=fact.won).after
    elif counted:
        due = decide.annul(counted, fact.before).after
    else:
        raise Fault(f"game/{game} had not been rated")
    gaps = (abs(a - b) for a, b in zip(astuple(due), astuple(fact.after), strict=True))
    is_right = due == fact.after or (due.games == fact.after.games and max(gaps) <= _TOLERANCE)
    require(is_right, f"Glicko-2 gives another rating after game/{game}")
    return fact if isinstance(fact, GameRated) else None
