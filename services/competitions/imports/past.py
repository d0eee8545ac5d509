"""What a file says of a finished tournament, whatever kind of file it is."""

import datetime
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Literal

from wyps._engine.board import Colour
from wyps._services.competitions.tournaments.events import Format, TieBreak
from wyps._services.core.tables.table import Layout
from wyps._services.players import names

MOST_PLAYERS = 512
MOST_ROUNDS = 200
MOST_GAMES = 5000

NO_DRAWS = "is a draw, and WYPS has none"

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class Choices:
    """What the importer has settled."""

    encoding: str | None = None
    sheet: str | None = None
    date: datetime.date | None = None
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Person:
    name: str
    # Where the file first names them, such as `row 4`.
    place: str
    rating: int | None = None
    rank: int | None = None
    may_be_cut_short: bool = False


@dataclass(frozen=True)
class Meeting:
    """A game, or with no `white` a bye that scores. Players are indexes into `people`."""

    round: int
    black: int
    white: int | None
    winner: Colour | None
    played: bool
    day: datetime.date | None = None


@dataclass
class PastResults:
    people: list[Person]
    # In the order of play.
    meetings: list[Meeting]
    rounds: int
    layout: Layout
    warnings: list[str]
    title: str = ""
    first_day: datetime.date | None = None
    last_day: datetime.date | None = None
    format: Format | None = None
    tiebreaks: tuple[TieBreak, ...] | None = None
    # By tie-break, each person's value as the file states it.
    stated: dict[str, list[float]] = field(default_factory=dict)

    @property
    def games(self) -> list[Meeting]:
        return [meeting for meeting in self.meetings if meeting.white is not None]

    def fingerprint(self) -> str:
        """The same for a file that has only been saved again in another way."""
        keys = [names.key_of(person.name) for person in self.people]
        games = sorted(
            repr((m.round, keys[m.black], m.white is None or keys[m.white], m.winner, m.day))
            for m in self.meetings
        )
        return sha256(repr((self.title, self.first_day, games)).encode()).hexdigest()
