"""Turning a roster's names into players, and handing out the links to claim new accounts."""

from collections.abc import Collection, Iterable, Sequence

from wyps._events.connection import Connection
from wyps._services.competitions.rosters.reading import Listing
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid, NotFound
from wyps._services.players import codes, names
from wyps._services.players import commands as accounts
from wyps._services.players import queries as players


def enrol(
    connection: Connection, listings: Sequence[Listing], stream: str, director: str
) -> tuple[dict[str, int | None], list[str]]:
    """Each player's id with their rating, and the ids of the accounts that had to be made."""
    listed, made = {}, []
    for listing in listings:
        is_reserved = names.is_house(names.key_of(listing.name))
        id = None if is_reserved else accounts.register(connection, listing.name)
        if id:
            made.append(id)
            connection.execute(
                "INSERT INTO roster_accounts (player, stream, director) VALUES (%s, %s, %s)",
                (id, stream, director),
            )
        try:
            listed[id or players.id_of(connection, listing.name)] = listing.rating
        except NotFound:
            raise Invalid(
                f"row {listing.row}: there is no house bot called {listing.name}"
            ) from None
    return listed, made


def outlook(
    listings: Sequence[Listing],
    listed: Iterable[str],
    made: Collection[str],
    entered: Collection[str],
) -> list[Document]:
    """Each row, with what `enrol` found for it."""
    return [
        vars(listing)
        | {"account": "new" if id in made else "entered" if id in entered else "existing"}
        for listing, id in zip(listings, listed, strict=True)
    ]


def reissuable(
    connection: Connection, entrants: Iterable[str], stream: str, director: str
) -> list[str]:
    """Only accounts made by this event or this director: listing a name must not take it over."""
    rows = connection.execute(
        "SELECT player FROM roster_accounts"
        " WHERE player = ANY(%s) AND (stream = %s OR director = %s)",
        (list(entrants), stream, director),
    )
    return accounts.unclaimed_among(connection, [id for (id,) in rows])


def issue_claims(connection: Connection, ids: Sequence[str], site: str) -> list[Document]:
    named = players.names_of(connection, ids)
    issued = {id: codes.issue(connection, id, "claim") for id in ids}
    return [
        {"name": named[id], "link": codes.link(site, "claim", code), "code": code}
        for id, code in issued.items()
    ]
