"""Tournaments as they are shown and searched. Results and standings are one document."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from events.connection import Connection
from services.core import texts
from services.core.paging import Page, newest_first
from services.core.projection import Document, Projection
from services.players import commands as players
from services.tournaments.events import Pair
from services.tournaments.state import TOURNAMENTS, Tournament

_CONDITIONS = {
    "status": "status = %(status)s",
    "format": "format = %(format)s",
    "variant": "variant = %(variant)s",
    "director": "director = %(director)s",
    "player": "entrants @> ARRAY[%(player)s]",
}


def _pairing(tournament: Tournament, pair: Pair) -> Document:
    result = tournament.results.get(pair.game or "")
    return asdict(pair) | {"winner": result and result.winner, "reason": result and result.reason}


def _standings(tournament: Tournament) -> list[Document]:
    points = dict.fromkeys(tournament.seeding or tournament.entrants, 0)
    for pair in tournament.pairs():
        pairing = _pairing(tournament, pair)
        if pairing["winner"]:
            points[pairing[pairing["winner"]]] += 1
    scores = sorted(points.values(), reverse=True)
    return [
        {"rank": scores.index(points[player]) + 1, "player": player, "points": points[player]}
        for player in sorted(points, key=lambda player: -points[player])
    ]


def describe(tournament: Tournament) -> Document:
    return {
        "id": tournament.id,
        **asdict(tournament.terms),
        "status": tournament.status,
        "created_at": tournament.created_at,
        "planned_rounds": tournament.planned_rounds,
        "entrants": [
            {"name": player, "rating": rating, "withdrawn": player in tournament.withdrawn}
            for player, rating in tournament.entrants.items()
        ],
        "rounds": [
            {"pairings": [_pairing(tournament, pair) for pair in round]}
            for round in tournament.rounds
        ],
        "standings": _standings(tournament),
    }


def _columns(tournament: Tournament) -> dict[str, object]:
    return {
        "created": tournament.created_at,
        "status": tournament.status,
        "format": tournament.terms.format,
        "variant": tournament.terms.variant,
        "director": tournament.terms.director,
        "entrants": list(tournament.entrants),
    }


PROJECTION = Projection(TOURNAMENTS, "tournaments", describe, _columns)


def search(connection: Connection, query: Mapping[str, Any]) -> Page:
    ids = {
        field: players.id_of(connection, query[field])
        for field in ("player", "director")
        if field in query
    }
    page = newest_first(connection, PROJECTION.table, _CONDITIONS, {**query, **ids})
    return Page([named(connection, item) for item in page.items], page.next)


def named(connection: Connection, tournament: Document) -> Document:
    ids = [tournament["director"], *(entrant["name"] for entrant in tournament["entrants"])]
    names = players.names_of(connection, ids)

    def with_names(rows: list[Document], *fields: str) -> list[Document]:
        return [row | {field: names.get(row[field]) for field in fields} for row in rows]

    return tournament | {
        "name": texts.read(connection, [tournament["name"]]).get(tournament["name"], ""),
        "director": names[tournament["director"]],
        "entrants": with_names(tournament["entrants"], "name"),
        "rounds": [
            {"pairings": with_names(round["pairings"], "black", "white")}
            for round in tournament["rounds"]
        ],
        "standings": with_names(tournament["standings"], "player"),
    }
