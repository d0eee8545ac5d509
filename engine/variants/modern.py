"""The game as it is played today: a rack each, passes, straight words and atari."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, assert_never

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._engine.errors import InvalidPosition
from wyps._engine.lexicons.words import ENGLISH_91
from wyps._engine.notation import Action
from wyps._engine.supply import without_each
from wyps._engine.variants.variant import Situation, Turn, Variant, Verdict

MOST_IDLE = 6


@dataclass(frozen=True)
class OwnRacks:
    capacity: int
    black: str = ""
    white: str = ""
    # The passes and exchanges since a stone was last placed.
    idle: tuple[str, ...] = ()
    exchange: bool = True

    @classmethod
    def empty(cls, size: int, *, exchange: bool = True) -> Self:
        return cls(5 if size == 7 else 7, exchange=exchange)

    @classmethod
    def from_json(cls, fields: Mapping[str, object], size: int) -> Self:
        most = cls.empty(size).capacity
        racks, idle = fields.get("racks"), fields.get("idle", [])
        exchange = fields.get("exchange", True)
        black, white = (racks.get(c) if isinstance(racks, Mapping) else None for c in COLOURS)
        if not (isinstance(black, str) and isinstance(white, str)):
            raise InvalidPosition('"racks" must give "black" and "white" a string of stones each')
        if max(len(black), len(white)) > most:
            raise InvalidPosition(f"a rack holds at most {most} stones on size {size}")
        if not isinstance(idle, list) or any(turn not in ("pass", "exchange") for turn in idle):
            raise InvalidPosition('"idle" must be a list of "pass" and "exchange"')
        if not isinstance(exchange, bool):
            raise InvalidPosition('"exchange" must be true or false')
        return cls(most, black.upper(), white.upper(), tuple(idle), exchange)

    def to_json(self) -> dict[str, object]:
        fields = {"racks": {"black": self.black, "white": self.white}, "idle": list(self.idle)}
        return {**fields, **({} if self.exchange else {"exchange": False})}

    def describe(self) -> str:
        return f"Black: {' '.join(self.black) or '-'}   White: {' '.join(self.white) or '-'}"

    @property
    def stones(self) -> str:
        return self.black + self.white

    def rack_of(self, colour: Colour) -> str:
        return self.black if colour == "black" else self.white

    def without(self, colour: Colour, used: str) -> Self:
        return self._with_rack(colour, without_each(self.rack_of(colour), used), idle=())

    def after(self, colour: Colour, action: Action) -> tuple[Self, str]:
        rack = self.rack_of(colour)
        match action:
            case "keep":
                return self, ""
            case "swap":
                return replace(self, black=self.white, white=self.black), ""
            case "pass":
                return self._with_rack(colour, rack, (*self.idle, action)), ""
            case "exchange":
                return self._with_rack(colour, "", (*self.idle, action)), rack
            case _:
                assert_never(action)

    def shortfall(self, *, opening: bool) -> int:
        return 2 * self.capacity - len(self.stones)

    def refilled(self, drawn: str, *, opening: bool) -> Self:
        cut = self.capacity - len(self.black)
        return replace(self, black=self.black + drawn[:cut], white=self.white + drawn[cut:])

    def _with_rack(self, colour: Colour, rack: str, idle: tuple[str, ...]) -> Self:
        black, white = (rack, self.white) if colour == "black" else (self.black, rack)
        return replace(self, black=black, white=white, idle=idle)


def _racks(situation: Situation) -> OwnRacks:
    assert isinstance(situation.supply, OwnRacks)
    return situation.supply


def _turn_1(situation: Situation) -> Turn:
    racks = _racks(situation)
    if situation.to_move == "white" and situation.is_empty and not racks.idle:
        first = "White begins by choosing keep or swap for the two racks"
        return Turn(first, {"keep": None, "swap": None, "pass": first, "exchange": first})
    no_pass = no_exchange = None
    if not racks.rack_of(opponent(situation.to_move)):
        no_pass = "you cannot pass while your opponent's rack is empty"
    if not racks.exchange:
        no_exchange = "this game is played without exchanges"
    elif not situation.in_bag:
        no_exchange = "you cannot exchange: the bag is empty"
    too_late = "keep and swap are White's choice before the first word"
    return Turn(
        None, {"keep": too_late, "swap": too_late, "pass": no_pass, "exchange": no_exchange}
    )


def _turn_2(situation: Situation) -> Turn:
    turn = _turn_1(situation)
    if _racks(situation).idle[-1:] != ("pass",):
        return turn
    no_pass = "a pass cannot answer a pass: your opponent has just passed"
    return Turn(turn.placing, {**turn.actions, "pass": no_pass})


def _lost_by_idling(situation: Situation) -> Verdict | None:
    idle = _racks(situation).idle
    if idle[-2:] == ("pass", "pass") or len(idle) >= MOST_IDLE:
        # Both runs are of even length, so the player to move began them.
        return Verdict(opponent(situation.to_move), "passing")
    return None


MODERN_1 = Variant(
    "modern",
    (7, 10, 13),
    ENGLISH_91,
    OwnRacks,
    "after a reply",
    other_verdict=_lost_by_idling,
    turn=_turn_1,
    first_to_move="white",
    straight_words_turn_all=True,
)
MODERN_2 = replace(MODERN_1, turn=_turn_2, version=2)
