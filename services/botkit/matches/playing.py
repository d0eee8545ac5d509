"""One game of a match, in a process of the pool."""

import atexit
import math
import os
import shlex
import signal
import time
from collections.abc import Callable
from functools import cache

from msgspec import UNSET

from wyps._engine.board import opponent
from wyps._engine.bots import baseline, player
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.search import MOST_POSITIONS
from wyps._engine.bots.seeding import generator_from
from wyps._engine.errors import IllegalMove
from wyps._engine.game import Game, shuffled
from wyps._engine.position import Position
from wyps._services.botkit.matches.terms import BASELINE, Played, Terms
from wyps._services.botkit.program import Listener, Program, ProgramFault, TooSlow
from wyps._services.bots.timing import Timer

Chooser = Callable[[Position], str]

_MOST_INFO_LINES = 1000
# What a program with a clock may take to start, on top of its time.
_SECONDS_TO_START = 10.0

_programs: list[Program] = []


class _OutOfTime(ProgramFault):
    pass


def play(terms: Terms, patience: float, number: int) -> Played:
    stones = Position.empty(terms.variant, terms.size, rules=terms.rules).unseen
    bag = shuffled(stones, terms.bag_of(number))
    game = Game.new(terms.variant, terms.size, bag=bag, rules=terms.rules)
    first = terms.colour_of_first(number)
    seats = {first: 0, opponent(first): terms.rival_in(number)}
    info: list[tuple[int, str]] = []

    def hear(text: str) -> None:
        if len(info) < _MOST_INFO_LINES:
            info.append((len(game.history), text))

    choosers = {c: _chooser(terms, seat, number, patience, hear) for c, seat in seats.items()}
    fault, reason = None, "forfeit"
    while game.winner is None and fault is None:
        mover = game.position.to_move
        try:
            game = game.play(choosers[mover](game.position))
        except ProgramFault as error:
            fault, reason = str(error), "time" if isinstance(error, _OutOfTime) else reason
        except IllegalMove as error:
            fault = f"its move was illegal: {error}"
            # It may be out of step with the questions.
            _program(terms.players[seats[mover]], seats[mover]).close()
    return Played(
        game=number,
        black=terms.players[seats["black"]],
        white=terms.players[seats["white"]],
        bag=bag,
        moves=tuple(map(str, game.history)),
        winner=game.winner or opponent(game.position.to_move),
        reason=game.position.reason or reason,
        fault=fault,
        info=tuple(info) or UNSET,
    )


def _chooser(terms: Terms, seat: int, number: int, patience: float, hear: Listener) -> Chooser:
    name = terms.players[seat]
    random = generator_from(f"{terms.seed} {number} {seat}")
    if name == BASELINE:
        return lambda position: baseline.choose(position, random)
    if name not in LEVELS:
        program, about = _program(name, seat), {"game": str(number)}
        if terms.clock:
            return _on_the_clock(program, about, terms.clock, patience, hear)
        return lambda position: program.ask(position.to_json() | about, patience, hear)
    _warm_up()

    def think(position: Position) -> str:
        # The process's own time, so that a busy machine makes a match longer but not weaker.
        timer = Timer(terms.seconds or math.inf, time.process_time)
        positions = terms.positions or MOST_POSITIONS
        return player.think(position, LEVELS[name], random, timer, positions, timer.seconds).move

    return think


def _on_the_clock(
    program: Program,
    about: dict[str, str],
    control: tuple[float, float],
    patience: float,
    hear: Listener,
) -> Chooser:
    left, increment = control

    def ask(position: Position) -> str:
        nonlocal left
        clock = {"clock": {"remaining": round(left, 3), "increment": increment}}
        # Otherwise the first game on each core would pay for the program's start.
        free = 0 if program.is_warm else _SECONDS_TO_START
        began = time.monotonic()
        try:
            move = program.ask(position.to_json() | about | clock, min(patience, left + free), hear)
        except TooSlow as error:
            if patience < left + free:
                raise
            raise _OutOfTime("its clock ran out") from error
        left = max(0, left - max(0, time.monotonic() - began - free)) + increment
        return move

    return ask


_warm_up = cache(player.warm_up)


@cache
def _program(command: str, seat: int) -> Program:
    """Kept from game to game, and ended with this process."""
    program = Program(shlex.split(command))
    atexit.register(program.close)
    _programs.append(program)
    signal.signal(signal.SIGTERM, _end)
    return program


def _end(*_: object) -> None:
    """It raises nothing, since the pool's signal may come while the process is already leaving."""
    for program in _programs:
        program.kill()
    os._exit(0)
