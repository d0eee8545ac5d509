"""Entering a roster's players, and handing out the links to claim new accounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypedDict

from wyps._events.connection import Connection
from wyps._services.competitions import commands as competitions
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import (
    CompetitionKind,
    Fact,
    Listed,
    State,
    require_director,
)
from wyps._services.competitions.rosters.reading import Listing
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.players import codes, names, sanctions
from wyps._services.players import commands as accounts
from wyps._services.players import queries as players


class Claim(TypedDict):
    name: str
    link: str
    code: str


class PreviewRow(TypedDict):
    row: int
    name: str
    rating: int | None
    account: Literal["new", "existing", "entered"]


@dataclass(frozen=True)
class Upload(Generic[State]):
    competition: Replayed[State]
    rows: list[PreviewRow]
    new_accounts: list[str]


def upload(
    transaction: Transaction,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    listings: Sequence[Listing],
) -> Upload[State]:
    """Enter everyone or nobody. A name without an account gets one."""
    connection = transaction.begin()
    before = kind.streams.load(connection, id).state
    require_director(before, director)
    consent.require_may_use_rosters(connection, transaction.settings, director)
    _require_room(connection, kind, before, director, listings)
    seeds, made = find_or_register(connection, listings, kind.streams.stream(id), director)
    after = competitions.enter_listed(transaction, kind, id, director, seeds)
    known = set(before.everyone())
    rows = [
        PreviewRow(
            row=listing.row,
            name=listing.name,
            rating=listing.rating,
            account="new" if player in made else "entered" if player in known else "existing",
        )
        for listing, player in zip(listings, seeds, strict=True)
    ]
    return Upload(after, rows, made)


def _require_room(
    connection: Connection,
    kind: CompetitionKind[State, Fact],
    competition: State,
    director: str,
    listings: Sequence[Listing],
) -> None:
    """Decides as the upload will, with stand-ins for the accounts that it would have to make."""
    known = players.find_all(connection, (listing.name for listing in listings))
    for listing in listings:
        if names.is_house(names.key_of(listing.name)) and listing.name not in known:
            raise Invalid(f"row {listing.row}: there is no house bot called {listing.name}")
    ids = (known.get(listing.name, f"row {listing.row}") for listing in listings)
    listed = dict.fromkeys(ids, Listed(0, rating_was_given=False))
    kind.decisions.enter_listed(competition, Act(director), listed)


class _RolledBack(Exception):
    def __init__(self, rows: list[PreviewRow]) -> None:
        self.rows = rows


def preview(
    backend: Backend,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    listings: Sequence[Listing],
) -> list[PreviewRow]:
    """An upload that is rolled back, so that it is refused exactly when the real one would be."""

    def try_out(transaction: Transaction) -> list[PreviewRow]:
        raise _RolledBack(upload(transaction, kind, id, director, listings).rows)

    try:
        return backend.transact(try_out)
    except _RolledBack as tried:
        return tried.rows


def find_or_register(
    connection: Connection, listings: Sequence[Listing], stream: str, director: str
) -> tuple[dict[str, int | None], list[str]]:
    """Each player's id with their rating, and the ids of the accounts that had to be made."""
    seeds, made = {}, []
    for listing in listings:
        id = accounts.register(connection, listing.name)
        if id:
            made.append(id)
            connection.execute(
                "INSERT INTO roster_accounts (player, stream, director) VALUES (%s, %s, %s)",
                (id, stream, director),
            )
        seeds[id or players.id_of(connection, listing.name)] = listing.rating
    return seeds, made


def reissue_claims(
    connection: Connection,
    kind: CompetitionKind[State, Fact],
    id: str,
    director: str,
    name: str | None,
    site: str,
    among: Sequence[str] | None = None,
) -> list[Claim]:
    """For one player, or for all whose accounts are unclaimed, or for those `among` some names.

    Only accounts that this competition or this director made: otherwise anyone could take over an
    account by listing its name.
    """
    competition = kind.streams.load(connection, id).state
    require_director(competition, director)
    sanctions.require_none(connection, director, "abuse", "hand out accounts")
    only = players.named_in(connection, name)
    wanted = set(competition.everyone())
    if among is not None:
        wanted &= set(players.find_all(connection, among).values())
    rows = connection.execute(
        "SELECT player FROM roster_accounts"
        " WHERE player = ANY(%s) AND (stream = %s OR director = %s)",
        (
            [p for p in wanted if only in (None, p)],
            kind.streams.stream(id),
            director,
        ),
    )
    unclaimed = accounts.unclaimed_among(connection, [player for (player,) in rows])
    if only and not unclaimed:
        raise StateConflict("that account has been claimed, or was not made by a roster of yours")
    return issue_claims(connection, unclaimed, site)


def issue_claims(connection: Connection, ids: Sequence[str], site: str) -> list[Claim]:
    named = players.names_of(connection, ids)
    issued = {id: codes.issue(connection, id, "claim") for id in ids}
    return [
        Claim(name=named[id], link=codes.link(site, "claim", code), code=code)
        for id, code in issued.items()
    ]
