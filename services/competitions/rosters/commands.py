"""Entering a roster's players, and handing out the links to claim new accounts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypedDict, TypeVar

from wyps._events.connection import Connection
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.competitions import commands as competitions
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import (
    Competition,
    CompetitionKind,
    Fact,
    Listed,
    State,
    require_director,
)
from wyps._services.competitions.rosters.reading import Listing
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.core.streams import Replayed, StreamKind
from wyps._services.players import codes, names, sanctions
from wyps._services.players import commands as accounts
from wyps._services.players import queries as players

Into = TypeVar("Into")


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
class Upload(Generic[Into]):
    into: Replayed[Into]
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
    listed = dict.fromkeys(
        ids_or_stand_ins(connection, listings), Listed(0, rating_was_given=False)
    )
    kind.decisions.enter_listed(before, Act(director), listed)
    seeds, made = find_or_register(connection, listings, kind.streams.stream(id), director)
    after = competitions.enter_listed(transaction, kind, id, director, seeds)
    return Upload(after, rows_of(listings, seeds, made, before.everyone()), made)


def rows_of(
    listings: Sequence[Listing], ids: Iterable[str], made: Iterable[str], known: Iterable[str]
) -> list[PreviewRow]:
    """`ids` are the listings' accounts, of which the upload `made` some."""
    made, known = set(made), set(known)
    return [
        PreviewRow(
            row=listing.row,
            name=listing.name,
            rating=listing.rating,
            account="new" if player in made else "entered" if player in known else "existing",
        )
        for listing, player in zip(listings, ids, strict=True)
    ]


def ids_or_stand_ins(connection: Connection, listings: Sequence[Listing]) -> list[str]:
    """To decide as the upload will, before it has made any account."""
    known = players.find_all(connection, (listing.name for listing in listings))
    for listing in listings:
        if names.is_house(names.key_of(listing.name)) and listing.name not in known:
            raise Invalid(f"row {listing.row}: there is no house bot called {listing.name}")
    return [known.get(listing.name, f"row {listing.row}") for listing in listings]


class _RolledBack(Exception):
    def __init__(self, rows: list[PreviewRow]) -> None:
        self.rows = rows


def preview(backend: Backend, uploading: Callable[[Transaction], Upload[Any]]) -> list[PreviewRow]:
    """An upload that is rolled back, so that it is refused exactly when the real one would be."""

    def try_out(transaction: Transaction) -> list[PreviewRow]:
        raise _RolledBack(uploading(transaction).rows)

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
    streams: StreamKind[Any, Any],
    id: str,
    director: str,
    name: str | None,
    site: str,
    among: Sequence[str] | None = None,
) -> list[Claim]:
    """For one player, or for all whose accounts are unclaimed, or for those `among` some names.

    Only accounts that this competition or this director made: otherwise anyone could take over an
    account by listing its name. Those that a club made are for its officers of today.
    """
    competition: Competition | Club = streams.load(connection, id).state
    require_director(competition, director)
    sanctions.require_none(connection, director, "abuse", "hand out accounts")
    only = players.named_in(connection, name)
    wanted = set(competition.everyone())
    if among is not None:
        wanted &= set(players.find_all(connection, among).values())
    makers = [streams.stream(id)]
    if not isinstance(competition, Club) and director in competition.officers:
        makers.append(CLUBS.stream(competition.terms.club or ""))
    rows = connection.execute(
        "SELECT player FROM roster_accounts"
        " WHERE player = ANY(%s)"
        " AND (stream = ANY(%s) OR (director = %s AND NOT starts_with(stream, %s)))",
        ([p for p in wanted if only in (None, p)], makers, director, CLUBS.stream("")),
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
