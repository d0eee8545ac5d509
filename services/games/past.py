"""A game move by move: for a list, or as text to read."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from wyps._engine.board import COLOURS
from wyps._engine.notation import Move
from wyps._events.connection import Connection
from wyps._events.event import Event
from wyps._services.core.projection import Document
from wyps._services.games.events import GameFact, MovePlayed
from wyps._services.games.state import GAMES, Game


class Step(NamedTuple):
    event: Event
    fact: GameFact
    after: Game


def steps_of(connection: Connection, id: str) -> list[Step]:
    if steps := [Step(event, fact, now.state) for event, fact, now in GAMES.steps(connection, id)]:
        return steps
    raise GAMES.missing(id)


def moves_of(steps: Sequence[Step]) -> list[Document]:
    moves = []
    for (earlier, _, before), (event, fact, after) in pairwise(steps):
        if isinstance(fact, MovePlayed):
            move, mover = Move(fact.move), before.position.to_move
            arrived, laid = event.time - fact.waited, zip(move.path, move.word, strict=True)
            moves.append(
                {
                    "ply": after.ply,
                    "colour": mover,
                    "move": fact.move,
                    "time": arrived,
                    "spent": fact.spent if after.clock else arrived - earlier.time,
                    "left": after.clock and after.clock.left(mover),
                    "rack": before.position.rack,
                    "placed": {c: stone for c, stone in laid if not before.position.letter_at(c)},
                    "turned": list(move.turned),
                    "drawn": fact.drawn,
                    "effort": fact.effort,
                }
            )
    return moves


def as_text(steps: Sequence[Step], names: Mapping[str, str]) -> str:
    """The game as its last step leaves it."""
    game, terms = steps[-1].after, steps[-1].after.terms
    about = {
        "Game": game.id,
        "Variant": f"{terms.variant}, size {terms.size}{'' if terms.exchange else ', no exchange'}",
        **{c.capitalize(): names.get(game.player(c) or "", "(open seat)") for c in COLOURS},
        "Date": written_time(game.started_at or game.created_at),
        "Tournament": terms.tournament,
        "Clock": terms.clock
        and f"{seconds(terms.clock.initial)}, plus {seconds(terms.clock.increment)} a move",
        "Lexicon": terms.lexicon,
        "Played": game.over_the_board and "at a real board, where no moves were recorded",
        "Result": result_in_words(game),
        "Seed": game.seed,
    }
    moves = moves_of(steps)
    width = max((len(move["move"]) for move in moves), default=0)
    lines = [
        f"{m['ply']:>3}. {m['move']:<{width}}  {m['colour']}, {seconds(m['spent'])}, "
        f"rack {m['rack'] or '-'}, drawn {m['drawn'] or '-'}"
        for m in moves
    ]
    board = str(game.position)
    if game.over_the_board and not moves:
        board = ""
    elif game.is_over and not game.position.winner:
        board = f"{board.rpartition(chr(10))[0]}\nThe game is over. [Black] (White)"
    heading = "\n".join(f"{name}: {value}" for name, value in about.items() if value)
    return "\n\n".join(filter(None, (heading, "\n".join(lines), board))) + "\n"


def result_in_words(game: Game) -> str:
    if not game.is_over:
        return "not started" if game.status == "invited" else f"none yet, at ply {game.ply}"
    return f"{game.winner or 'nobody'} won ({game.reason})"


def seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.13g} s"


def written_time(time: int) -> str:
    return f"{datetime.fromtimestamp(time // 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
