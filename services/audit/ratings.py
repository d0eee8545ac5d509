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
    """They may begin in the middle, at a rated game that has passed before."""
    rating, played_at = Rating(), None
    for index, event in enumerate(events):
        with blaming(event):
            fact = RATINGS.fact(event)
            if not index and event.version > 1 and isinstance(fact, GameRated):
                rating, played_at = fact.before, event.time - fact.idle
            require(fact.before == rating, "it does not start from the rating until then")
            if isinstance(fact, GameRated):
                require(fact.rules in (1, decide.RULES), "it follows rules that this release lacks")
                idle = 0 if fact.rules == 1 or played_at is None else event.time - played_at
                require(fact.idle == idle, "that was not the time since the game before")
                played_at = event.time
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
        is_fixed, fixed = decide.anchor(player or ""), decide.anchor(opponent or "")
        # A house bot takes part only in what the first rules did, and in annulling that.
        shared = _by_the_first_rules(own) if is_fixed or fixed else len(own)
        is_even = len(theirs) >= shared if is_fixed else len(theirs) == shared
        require(is_even, f"game/{game.id} is rated for only one of its players")
        require(not is_fixed or shared == len(own), f"game/{game.id} changes a fixed rating")
        for index, (event, fact) in enumerate(own):
            other = _brought_to(theirs[index][1]) if index < shared else fixed
            assert other
            with blaming(event):
                counted = _judged(game.id, opponent or "", fact, other, counted)
        winner = decide.rated_winner(game)
        won = winner and winner == player
        if not is_due and won != (counted and counted.won) and (counted or not is_fixed):
            raise Fault(f"game/{game.id} is not rated by its result")


def _by_the_first_rules(changes: Sequence[tuple[Event, RatingFact]]) -> int:
    """How many changes come before the first that follows later rules."""
    later = (n for n, (_, f) in enumerate(changes) if isinstance(f, GameRated) and f.rules > 1)
    return next(later, len(changes))


def _brought_to(fact: RatingFact) -> Rating:
    return decide.aged(fact.before, fact.idle if isinstance(fact, GameRated) else 0)


def _seats(game: Game) -> tuple[str | None, str | None]:
    return game.black, game.white


def _judged(
    game: str, opponent: str, fact: RatingFact, other: Rating, counted: GameRated | None
) -> GameRated | None:
    """How the game counts after this change."""
    require(fact.opponent == opponent, f"that was not the opponent in game/{game}")
    if isinstance(fact, GameRated):
        require(counted is None, f"game/{game} has been rated already")
        due = decide.rate(
            game, fact.before, opponent, other, won=fact.won, idle=fact.idle, rules=fact.rules
        ).after
    elif counted:
        due = decide.annul(counted, fact.before).after
    else:
        raise Fault(f"game/{game} had not been rated")
    gaps = (abs(a - b) for a, b in zip(astuple(due), astuple(fact.after), strict=True))
    is_right = due == fact.after or (due.games == fact.after.games and max(gaps) <= _TOLERANCE)
    require(is_right, f"Glicko-2 gives another rating after game/{game}")
    return fact if isinstance(fact, GameRated) else None
