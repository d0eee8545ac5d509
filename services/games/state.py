"""A game as its events leave it. Every move is replayed through the engine.

A move was judged before it was stored, and services/audit judges it again. Replay does not.
"""

from functools import lru_cache
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from wyps._engine.board import COLOURS, Colour
from wyps._engine.position import Position, after_judged, state_of
from wyps._engine.variants import EVERY_VERSION
from wyps._events.connection import Connection
from wyps._services.core.streams import StreamKind, UnknownEvent
from wyps._services.games.clock import Clock
from wyps._services.games.events import (
    FACTS,
    ClockHeld,
    ClockReleased,
    DeclineCause,
    Ending,
    GameCreated,
    GameEnded,
    GameFact,
    GameRuled,
    GameStarted,
    InvitationClosed,
    MovePlayed,
    RealBoardFact,
    ResultImported,
    ResultReported,
    TakenToBoard,
    TimeAdded,
)
from wyps._services.lexicons import cache

Status = Literal["invited", "playing", "finished", "aborted"]


class Game(Struct, frozen=True):
    id: str
    terms: GameCreated
    black: str | None
    white: str | None
    position: Position
    clock: Clock | None
    created_at: int
    status: Status = "invited"
    moves: tuple[str, ...] = ()
    commitment: str | None = None
    winner: Colour | None = None
    reason: str | None = None
    decline_cause: DeclineCause | None = None
    seed: str | None = None
    started_at: int | None = None
    ended_at: int | None = None
    over_the_board: bool = False
    is_imported: bool = False
    # At a real board: the winner according to Black, and according to White.
    reports: tuple[Colour | None, Colour | None] = (None, None)

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def is_open(self) -> bool:
        """An invitation that anyone may accept."""
        return self.status == "invited" and None in (self.black, self.white)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "aborted")

    @property
    def player_to_move(self) -> str | None:
        is_on = self.status == "playing" and not self.over_the_board
        return self.player(self.position.to_move) if is_on else None

    @property
    def agreed_winner(self) -> Colour | None:
        return self.reports[0] if self.reports[0] == self.reports[1] else None

    def report_of(self, colour: Colour) -> Colour | None:
        return self.reports[COLOURS.index(colour)]

    @property
    def allows_vacation(self) -> bool:
        return self.terms.vacation and self.clock is not None and self.clock.is_slow

    def has_moved(self, colour: Colour) -> bool:
        return self.ply > (colour != state_of(self.position).variant.first_to_move)

    def player(self, colour: Colour) -> str | None:
        return self.black if colour == "black" else self.white

    def colour_of(self, player: str) -> Colour | None:
        return next((colour for colour in COLOURS if self.player(colour) == player), None)


def fetch_lexicon(connection: Connection, fact: GameFact) -> None:
    if isinstance(fact, GameCreated):
        cache.fetch(connection, fact.lexicon)


@lru_cache(maxsize=256)
def _empty_board(variant: str, rules: int, size: int, lexicon: str, exchange: bool) -> Position:
    return Position.empty(
        variant, size, lexicon=cache.at_hand(lexicon), exchange=exchange, rules=rules
    )


def begin(id: str, fact: GameFact, time: int) -> Game:
    if not isinstance(fact, GameCreated):
        raise UnknownEvent(f"game {id} does not begin with its creation")
    if (fact.variant, fact.rules) not in EVERY_VERSION or not cache.at_hand(fact.lexicon):
        raise UnknownEvent(f"game {id} uses rules or a word list that this release does not have")
    return Game(
        id=id,
        terms=fact,
        black=fact.black,
        white=fact.white,
        position=_empty_board(fact.variant, fact.rules, fact.size, fact.lexicon, fact.exchange),
        clock=Clock.set_to(fact.clock) if fact.clock else None,
        created_at=time,
    )


def evolve(game: Game, fact: GameFact, time: int) -> Game:
    match fact:
        case MovePlayed():
            game = replace(
                game,
                moves=(*game.moves, fact.move),
                position=after_judged(game.position, fact.move, fact.drawn),
                clock=game.clock and game.clock.after_move(game.position.to_move, fact.spent, time),
            )
            return _ended(game, fact.ending, 0, time) if fact.ending else game
        case InvitationClosed():
            return replace(
                game, status="aborted", reason=fact.reason, decline_cause=fact.cause, ended_at=time
            )
        case GameStarted():
            return replace(
                game,
                status="playing",
                black=fact.black,
                white=fact.white,
                commitment=fact.commitment,
                position=game.position.refill(fact.drawn),
                clock=game.clock and game.clock.started(game.position.to_move, time, fact.delay),
                started_at=time,
            )
        case GameEnded():
            return _ended(game, fact.ending, fact.outage, time)
        case GameRuled():
            return _decided(game, fact.winner, fact.reason)
        case ClockHeld() | ClockReleased() | TimeAdded():
            clock = game.clock and _adjusted(game.clock, fact, game.position.to_move, time)
            return replace(game, clock=clock)
        case TakenToBoard() | ResultReported() | ResultImported():
            return _at_a_real_board(game, fact, time)
        case GameCreated():
            raise UnknownEvent(f"game {game.id} is created twice")
        case _:
            assert_never(fact)


def _adjusted(
    clock: Clock, fact: ClockHeld | ClockReleased | TimeAdded, mover: Colour, time: int
) -> Clock:
    match fact:
        case ClockHeld():
            return clock.held(fact.hold, mover, time, fact.outage)
        case ClockReleased():
            return clock.released(fact.hold, mover, time)
        case TimeAdded():
            return clock.with_time(fact.colour, clock.left(fact.colour) + fact.amount)
        case _:
            assert_never(fact)


def _at_a_real_board(game: Game, fact: RealBoardFact, time: int) -> Game:
    match fact:
        case TakenToBoard():
            return replace(
                game,
                status="playing",
                over_the_board=True,
                clock=None,
                seed=fact.seed,
                started_at=game.started_at or time,
            )
        case ResultReported():
            black, white = (fact.winner if c == fact.by else game.report_of(c) for c in COLOURS)
            return replace(game, reports=(black, white))
        case ResultImported():
            then = fact.played_at or time
            return replace(
                _decided(game, fact.winner, fact.reason),
                over_the_board=True,
                is_imported=True,
                created_at=then,
                started_at=then,
                ended_at=then,
            )
        case _:
            assert_never(fact)


def _decided(game: Game, winner: Colour | None, reason: str) -> Game:
    return replace(game, status="finished" if winner else "aborted", winner=winner, reason=reason)


def _ended(game: Game, ending: Ending, outage: int, time: int) -> Game:
    clock = game.clock
    return replace(
        _decided(game, ending.winner, ending.reason),
        seed=ending.seed or game.seed,
        clock=clock and clock.stopped(game.position.to_move, clock.elapsed(time, outage)),
        ended_at=time,
    )


GAMES: StreamKind[Game, GameFact] = StreamKind("game", FACTS, begin, evolve, fetch_lexicon)
