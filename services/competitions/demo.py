"""The house bots' club, which `wyps up --demo` founds once in a database's life."""

from typing import Any

from wyps._engine.bots.levels import LEVELS
from wyps._services.clubs import commands as clubs
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import terms
from wyps._services.competitions.tournaments.events import TournamentCreated
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.games.events import TimeControl
from wyps._services.players.names import HOUSE_PREFIX

# Fixed ids, so that each is created only once.
CLUB = derived_id("demo club")
ARENA = derived_id("demo arena")
ROUND_ROBIN = derived_id("demo tournament")

_BOTS = [HOUSE_PREFIX + level for level in LEVELS]
_OFFICER = _BOTS[-1]
_MINUTE, _DAY = 60_000, 86_400_000


def start_demo(transaction: Transaction) -> None:
    """The round robin ends by itself, and an arena's bots play only when a person is waiting."""
    if CLUBS.find(transaction.begin(), CLUB):
        return
    club = clubs.create(
        transaction,
        CLUB,
        _OFFICER,
        "The house club",
        "The house bots run this club, to show what a club is. It admits anyone who asks, and its "
        "arena is open to all. To run one of your own, found it under Clubs.",
    ).state
    news = "The arena is open all day. Join it, and if nobody else is free a bot will play you."
    announcements.make(transaction, CLUBS.stream(CLUB), club, _OFFICER, news, pinned=True)
    # A release without clubs may have played it already.
    is_played = TOURNAMENTS.find(transaction.begin(), ROUND_ROBIN)
    id = derived_id(ROUND_ROBIN, CLUB) if is_played else ROUND_ROBIN
    _host(transaction, id, "House bots' round robin", _BOTS, format="round-robin", size=10)
    _host(
        transaction,
        ARENA,
        "Daily arena",
        _BOTS[:2],
        format="arena",
        size=7,
        open_to_all=True,
        repeat="daily",
        duration=_DAY,
        bot_wait=3000,
        rated=False,
        clock=TimeControl(initial=10 * _MINUTE, increment=10_000),
        first_move_within=3 * _MINUTE,
    )


def _host(transaction: Transaction, id: str, name: str, bots: list[str], **asked: Any) -> None:
    chosen = terms.with_defaults(
        name=texts.keep(transaction.begin(), name),
        variant="standard",
        club=CLUB,
        starts_at=transaction.now,
        **asked,
    )
    created = TournamentCreated(_OFFICER, chosen)
    tournaments.create_automatically(transaction, id, created, dict.fromkeys(bots))
