"""What every kind of competition has, and the rules that hold in all of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from wyps._events.connection import Connection
from wyps._services.clubs.state import Club
from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.events import Invitation
from wyps._services.competitions.hosting.officers import in_charge
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import Invalid, NotAllowed
from wyps._services.core.streams import Replayed, StreamKind
from wyps._services.players import roles, sanctions

# As a due time: at once. It is not 0, which would read as "never" in a test of truth.
NOW = 1

# "Now" on the caller's clock has passed by the time that their request arrives.
_GRACE = 60_000


class SharedTerms(Protocol):
    @property
    def name(self) -> str:
        """The salted hash of the text."""

    @property
    def variant(self) -> str: ...

    @property
    def starts_at(self) -> int | None: ...

    @property
    def description(self) -> str | None: ...

    @property
    def invitation_only(self) -> bool: ...

    @property
    def unlisted(self) -> bool: ...

    @property
    def min_rating(self) -> int | None: ...

    @property
    def max_rating(self) -> int | None: ...

    @property
    def club(self) -> str | None: ...

    @property
    def open_to_all(self) -> bool: ...

    def allows_rating(self, rating: int) -> bool: ...


class HostedTerms(Protocol):
    @property
    def club(self) -> str | None: ...


class Directed(Protocol):
    """All that says who directs a competition, or a series."""

    @property
    def terms(self) -> HostedTerms: ...

    @property
    def director(self) -> str:
        """Who created it. Ask `directors` who may direct it."""

    @property
    def officers(self) -> tuple[str, ...]:
        """Of its club, if it has one."""

    @property
    def directors(self) -> tuple[str, ...]: ...

    @property
    def is_final(self) -> bool:
        """Whether only a moderator can change its results."""


class Competition(Directed, Protocol):
    """The state of a tournament or a league. Players are ids."""

    @property
    def id(self) -> str: ...

    @property
    def terms(self) -> SharedTerms: ...

    @property
    def invitations(self) -> Mapping[str, Invitation]: ...

    @property
    def is_over(self) -> bool: ...

    def require_not_over(self) -> None: ...

    def active(self) -> list[str]:
        """Those who are in it now."""

    def was_removed(self, player: str) -> bool:
        """Whether a director has put them out, so that they cannot join again."""

    def everyone(self) -> list[str]:
        """All who have ever entered, or asked to."""


State = TypeVar("State", bound=Competition)
Fact = TypeVar("Fact")


@dataclass(frozen=True)
class Listed:
    """A player on a director's list."""

    rating: int
    rating_was_given: bool


@dataclass(frozen=True)
class Decisions(Generic[State, Fact]):
    """The pure decisions that every kind makes, each giving facts of its own stream."""

    # From the director, and the terms that they asked for.
    create: Callable[[str, Mapping[str, Any]], Fact]
    # The player, their rating, and whether they are a bot.
    join: Callable[[State, str, int, bool], Sequence[Fact]]
    enter_listed: Callable[[State, Act, Mapping[str, Listed]], Sequence[Fact]]
    # The player, and their rating today.
    admit: Callable[[State, Act, str, int], Sequence[Fact]]
    remove: Callable[[State, Act, str], Sequence[Fact]]
    change_terms: Callable[[State, Act, Mapping[str, Any]], Sequence[Fact]]
    name_directors: Callable[[State, Act, Sequence[str]], Sequence[Fact]]
    cancel: Callable[[State, Act], Sequence[Fact]]


@dataclass(frozen=True)
class CompetitionKind(Generic[State, Fact]):
    """All that `commands.change` and the shared routes need to run one kind of competition."""

    streams: StreamKind[State, Fact]
    decisions: Decisions[State, Fact]
    # What one stored fact does to other streams and to inboxes.
    carry_out: Callable[[Transaction, Replayed[State], Fact], None]
    # The job that takes the next step, and when it is due if nobody does anything meanwhile.
    advancing: JobKind
    due_at: Callable[[Transaction, State], int | None]
    # Further decisions that are made, in this order, after every change.
    consequences: Sequence[Callable[[Transaction, State], Sequence[Fact]]] = ()
    # Refuses a fact that its author may not cause, whichever decision it came from.
    require_open_to: Callable[[State, Fact], None] = lambda *_: None
    # Refuses new terms that do not fit the present time. At creation the state is None.
    require_feasible: Callable[[State | None, Fact, int], None] = lambda *_: None
    # Replaces this kind's free texts in the terms by their hashes. At creation the state is None.
    with_texts_kept: Callable[[Connection, dict[str, Any], State | None], dict[str, Any]] = (
        lambda _, asked, __: asked
    )
    # Before a change of terms or directors, locks those to which it is passed on.
    lock_heirs: Callable[[Transaction, str], None] = lambda *_: None
    # Called last, with the states before and after the whole change.
    after_change: Callable[[Transaction, State, State], None] = lambda *_: None


def require_director(competition: Directed | Club, player: str) -> None:
    if isinstance(competition, Club):
        competition.require_officer(player)
    elif player not in competition.directors:
        raise NotAllowed("only a director of this competition can do that")


def require_director_or_moderator(
    connection: Connection, competition: Directed | Club, player: str
) -> None:
    if player not in competition.directors and not roles.is_moderator(connection, player):
        require_director(competition, player)
    sanctions.require_none(connection, player, "abuse", "direct")


def co_directors(competition: Directed, act: Act, players: Sequence[str]) -> tuple[str, ...]:
    heads = in_charge(competition.director, competition.officers)
    if act.by not in heads and not act.as_moderator:
        if competition.officers:
            raise NotAllowed("only an officer of the club can name co-directors")
        raise NotAllowed("only the director who created this competition can name co-directors")
    return tuple(player for player in dict.fromkeys(players) if player not in heads)


def require_future(starts_at: int | None, now: int) -> None:
    if starts_at is not None and has_passed(starts_at, now):
        raise Invalid("starts_at: that time has passed")


def has_passed(asked: int, now: int) -> bool:
    return asked < now - _GRACE
