"""Bringing a roster's people into a club."""

from collections.abc import Sequence

from wyps._services.clubs import commands as clubs
from wyps._services.clubs import decide
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.competitions import consent
from wyps._services.competitions.hosting import commands
from wyps._services.competitions.rosters import commands as rosters
from wyps._services.competitions.rosters import freeing
from wyps._services.competitions.rosters.reading import Listing
from wyps._services.core.act import Act
from wyps._services.core.backend import Transaction


def upload(
    transaction: Transaction, id: str, officer: str, listings: Sequence[Listing]
) -> rosters.Upload[Club]:
    """Everyone or nobody. A name without an account gets one, and any other is invited."""
    connection, before = transaction.begin(), clubs.locked(transaction, id).state
    clubs.require_officer(connection, before, officer)
    consent.require_may_use_rosters(connection, transaction.settings, officer)
    # A file that is too long is refused before any account is made.
    decide.enrol(before, Act(officer), rosters.ids_or_stand_ins(connection, listings), ())
    listed, made = rosters.find_or_register(connection, listings, CLUBS.stream(id), officer)
    own = set(made) | {
        player
        for player in freeing.unclaimed_among(connection, set(listed) - set(made))
        if freeing.maker_of(connection, player) in before.officers
    }
    after = commands.direct(
        transaction, id, officer, None, lambda club, act: decide.enrol(club, act, list(listed), own)
    )
    return rosters.Upload(after, rosters.rows_of(listings, listed, made, before.everyone()), made)
