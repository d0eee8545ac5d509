"""The report on a player: evidence for a person to judge. Nothing else reads it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from wyps._engine.fair_play.measure import Measure
from wyps._engine.fair_play.rarity import RARITIES
from wyps._engine.fair_play.weighing import (
    FEWEST_MOVES,
    FIGURES,
    GAMES_JUDGED_TOGETHER,
    Concern,
    Scale,
    Strength,
    shipped_calibration,
)
from wyps._engine.lexicons.words import ENGLISH
from wyps._engine.position import state_of
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotFound
from wyps._services.games import queries as game_queries
from wyps._services.games.state import Game
from wyps._services.moderation.fair_play import measures, scope
from wyps._services.moderation.fair_play.measures import MeasuredMove
from wyps._services.players import queries as players

CAVEAT = (
    "This was calibrated on simulations, and not on people. It is evidence for a person to judge, "
    "and never punishes by itself."
)
_MOVES_SHOWN = 6

Measured = Mapping[str, Sequence[MeasuredMove]]


class Figure(TypedDict):
    name: str
    value: float
    low: float | None
    typical: float | None
    high: float | None


class WeightyMove(TypedDict):
    game: str
    ply: int
    move: str
    position: dict[str, Any]
    weight: float
    rarity: str
    hardness: int
    rank: int
    loss: float
    seconds: float


class Judged(TypedDict):
    games: int
    moves: int
    since: int
    until: int
    strength: str
    scale: str
    score: float
    figures: list[Figure]
    weightiest: list[WeightyMove]


class Uncalibrated(TypedDict):
    variant: str
    games: int
    moves: int
    figures: list[Figure]


class Report(TypedDict):
    player: str
    bot: bool
    status: Literal["pending", "ready"]
    games: int
    games_waiting: int
    moves: int
    fewest_moves: int
    concern: Concern
    caveat: str
    earlier: int | None
    judged: Judged | None
    uncalibrated: list[Uncalibrated]


def on(transaction: Transaction, reader: str, name: str, wanted: scope.Wanted) -> Report:
    """Whatever has not been measured yet is asked for, and the report is pending until it is."""
    connection = transaction.begin()
    player = players.profile(connection, name)
    games = scope.games_for(connection, reader, player["id"], wanted)
    ids = [game.id for game in games]
    measured = measures.read(connection, player["id"], ids)
    if waiting := [id for id in ids if id not in measured]:
        measures.ask_for(transaction, player["id"], waiting)
    # After asking, which waits for an erasure that is under way. A refusal takes the rows back.
    if players.is_erased(connection, player["id"]):
        raise NotFound("this account has been erased")
    ready = [] if waiting else [game for game in games if measured[game.id]]
    concern, judged = _judged(connection, list(filter(_is_calibrated, ready)), measured)
    return Report(
        player=player["name"],
        bot=player["bot"],
        status="pending" if waiting else "ready",
        games=len(measured),
        games_waiting=len(waiting),
        moves=sum(map(len, measured.values())),
        fewest_moves=FEWEST_MOVES,
        concern=concern,
        caveat=CAVEAT,
        # The two reports overlap, so that no run of games is cut in two.
        earlier=games[GAMES_JUDGED_TOGETHER].created_at if len(games) == scope.MOST_GAMES else None,
        judged=judged,
        uncalibrated=_uncalibrated([game for game in ready if not _is_calibrated(game)], measured),
    )


def _is_calibrated(game: Game) -> bool:
    return game.terms.variant == "standard" and state_of(game.position).lexicon is ENGLISH


def _moves_in(games: Sequence[Game], measured: Measured) -> list[Measure]:
    return [move.measure for game in games for move in measured[game.id]]


def _judged(
    connection: Connection, games: Sequence[Game], measured: Measured
) -> tuple[Concern, Judged | None]:
    calibration = shipped_calibration()
    verdict = calibration.verdict([_moves_in([game], measured) for game in games])
    if verdict is None:
        return "none", None
    run = [games[index] for index in verdict.games]
    moves = _moves_in(run, measured)
    return verdict.concern, Judged(
        games=len(run),
        moves=len(moves),
        since=run[0].created_at,
        until=max(game.ended_at or game.created_at for game in run),
        strength=verdict.strength.name,
        scale=verdict.scale,
        score=round(verdict.score, 2),
        figures=_figures(moves, verdict.strength),
        weightiest=_weightiest(connection, run, measured, calibration.scales[verdict.scale]),
    )


def _figures(moves: Sequence[Measure], strength: Strength | None) -> list[Figure]:
    is_graded = all(move.rarity is not None for move in moves)
    return [
        Figure(name=name, value=round(figure(moves), 3), low=low, typical=typical, high=high)
        for name, figure in FIGURES.items()
        if is_graded or name not in ("rare_words", "hasty")
        for low, typical, high in [strength.figures[name] if strength else (None, None, None)]
    ]


def _weightiest(
    connection: Connection, games: Sequence[Game], measured: Measured, scale: Scale
) -> list[WeightyMove]:
    def shown(game: Game, move: MeasuredMove) -> WeightyMove:
        measure = move.measure
        return WeightyMove(
            game=game.id,
            ply=move.ply,
            move=game.moves[move.ply - 1],
            position=game_queries.positions_of(connection, game.id)[move.ply].to_json(),
            weight=round(scale.weight(measure) / scale.strong, 2),
            rarity=RARITIES[measure.rarity or 0],
            hardness=measure.hardness,
            rank=measure.rank,
            loss=measure.loss,
            seconds=measure.seconds,
        )

    moves = [(game, move) for game in games for move in measured[game.id]]
    moves.sort(key=lambda pair: scale.weight(pair[1].measure))
    return [shown(game, move) for game, move in reversed(moves[-_MOVES_SHOWN:])]


def _uncalibrated(games: Sequence[Game], measured: Measured) -> list[Uncalibrated]:
    by_variant = defaultdict(list)
    for game in games:
        by_variant[game.terms.variant].append(game)
    return [
        Uncalibrated(
            variant=variant, games=len(own), moves=len(moves), figures=_figures(moves, None)
        )
        for variant, own in by_variant.items()
        for moves in [_moves_in(own, measured)]
    ]
