"""The diagrams of the rules and the steps of the tutorial. The engine plays each of them."""

from functools import cache
from typing import Any, Literal, NamedTuple

from wyps._engine.notation import Move
from wyps._engine.position import Position


def _after(*moves: str, size: int = 7, variant: str = "standard") -> Position:
    """Black and White take turns, and each finds on the rack just what the move needs."""
    position = _with_rack(Position.empty(variant, size), "", to_move="black")
    for move in map(Move, moves):
        steps = zip(move.word, move.path, strict=True)
        needed = "".join(letter for letter, cell in steps if not position.letter_at(cell))
        position = _with_rack(position, needed).play(move)
    return position


def _with_rack(position: Position, rack: str, **more: Any) -> Position:
    fields = position.to_json() | more
    other = {"black": "EGLOU", "white": "EGLOU"}
    racks = {"rack": rack, "pool": "LOID", "racks": other | {fields["to_move"]: rack}}
    return Position.from_json(fields | racks)


def _diagram(*moves: str, **board: Any) -> dict[str, Any]:
    position = _after(*moves, **board)
    shown = {"position": position.to_json(), "last": moves[-1] if moves else None}
    return shown | {"winner": position.winner, "atari": position.atari}


_OPENING = ("CAT:a4-b4-c5", "ROAD:b2-b3-b4*-b5")
_CROSSING = ("WORDS:a5-b5-c5-d5-e5", "HAT:b6-c6-d6")
_SHOWCASE = (
    "WORD:a4-b4-c4-d5",
    "PLAY:a1-b2-b3-c3",
    "DEN:d5-e5-f6",
    "TURN:b6-c6-d6-e6",
    "DRAW:d5-d6*-d7-c7",
)


@cache
def diagrams() -> dict[str, dict[str, Any]]:
    return {
        "empty": _diagram(),
        "word": _diagram(_OPENING[0]),
        "turn": _diagram(*_OPENING),
        "win": _diagram(
            "WORD:a5-b5-c5-d5", "HAT:b6-c6-d6", "WORDS:a5-b5-c5-d5-e5", "GO:b3-c3", "RAT:c5-c6*-c7"
        ),
        "straight": _diagram("ORE:b4-c4-d4", "MORE:a4-b4*-c4*-d4*", variant="modern"),
        "atari": _diagram(*_CROSSING, "RAT:c5-c6*-c7", variant="modern"),
        "showcase": _diagram(*_SHOWCASE) | {"last": None},
    }


class Lesson(NamedTuple):
    title: str
    task: str
    # What a move must do: spell a word, turn a stone, win, or not lose.
    goal: Literal["word", "turn", "win", "survive"]
    position: Position
    example: str
    reminder: str
    praise: str


@cache
def tutorial() -> list[Lesson]:
    return [
        Lesson(
            "Spell a word",
            "You are Black. Drag or tap across three cells that touch, then tap the stones on the "
            "rack, or type, to spell a word. The path may bend.",
            "word",
            _with_rack(_after(), "CAT"),
            "CAT:b4-c4-d5",
            "A single stone is legal, but a word gives you more ground. Try CAT or ACT.",
            "Those stones are yours now. Words score no points: they only take ground.",
        ),
        Lesson(
            "Turn a stone",
            "A word may run through stones that are on the board. Spell one through a white stone, "
            "and that stone turns black. The A looks useful.",
            "turn",
            _with_rack(_after("ZO:a7-b7", "CAT:b4-c4-d4"), "RNES"),
            "RAN:b3-c4*-c5",
            "That word passes through no white stone. Try RAN or EAR through the A.",
            "You have cut White in two. A word turns one stone, and you choose which.",
        ),
        Lesson(
            "Join the three sides",
            "Your group touches the left and right sides, as its triangle shows. Get through "
            "White's wall to the bottom side, and you win.",
            "win",
            _with_rack(
                _after("WORD:a5-b5-c5-d5", "HAT:b6-c6-d6", "WORDS:a5-b5-c5-d5-e5", "GO:b3-c3"),
                "TEIN",
            ),
            "RAT:c5-c6*-c7",
            "Your group does not reach the bottom row yet. Try going down from the R.",
            "One group on all three sides: that is the whole game.",
        ),
        Lesson(
            "Answer an atari",
            "Under the modern rules a connection wins only if it survives one reply. White has "
            "joined the three sides. Turn one of the marked stones to break the chain.",
            "survive",
            _with_rack(_after("GO:a1-a2", *_CROSSING, "RAT:c5-c6*-c7", variant="modern"), "BEINP"),
            "BOP:a4-b5*-b4",
            "White's chain still stands, so White would win. Spell a word through it.",
            "The chain is broken, and the game goes on. You know enough to play.",
        ),
    ]
