"""The row kept for each club: a `ClubView` with ids and hashes in place of names and texts."""

from wyps._services.clubs.state import CLUBS, Club, Standing
from wyps._services.core.projection import Document, Projection


def _summary(club: Club) -> Document:
    return {
        "id": club.id,
        "name": club.terms.name,
        "description": club.terms.description,
        "status": club.status,
        "created_at": club.created_at,
        "officers": list(club.officers),
        "players": len(club.active()),
    }


def describe(club: Club) -> Document:
    def listed(standing: Standing) -> list[Document]:
        return [{"name": p, "since": club.people[p].since} for p in club.those(standing)]

    return _summary(club) | {
        "members": listed("member"),
        "pending": listed("asked"),
        "invited": listed("invited"),
        "removed": listed("removed"),
    }


def _columns(club: Club) -> dict[str, object]:
    return {
        "summary": _summary(club),
        "created": club.created_at,
        "status": club.status,
        "name": club.terms.name,
        "officers": list(club.officers),
        "members": club.active(),
    }


PROJECTION = Projection(CLUBS, "clubs", describe, _columns)
