"""Tournaments as they are shown and searched. Results and standings are one document."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Pair
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.standings import standings, up_to_round
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.projection import Document, Projection
from wyps._services.core.refusals import Invalid
from wyps._services.players import queries as players

_CONDITIONS = {
    "status": "status = %(status)s",
    "format": "format = %(format)s",
    "variant": "variant = %(variant)s",
    "league": "league = %(league)s",
    "director": "directors @> ARRAY[%(director)s]",
    "player": "entrants @> ARRAY[%(player)s]",
}


def _pairings(tournament: Tournament, pairs: Iterable[Pair]) -> list[Document]:
    replaced = {replay: game for game, replay in tournament.replays.items()}
    return [
        vars(pair)
        | {"winner": result and result.winner, "reason": result and result.reason}
        | {"replaces": replaced.get(pair.game or "")}
        for pair in pairs
        for result in [tournament.results.get(pair.game or "")]
    ]


def _entrants(tournament: Tournament, ids: Iterable[str]) -> list[Document]:
    return [
        {"name": id, "rating": entrant.rating, "status": entrant.status}
        | {"checked_in": entrant.checked_in, "skips": sorted(entrant.skips)}
        for id in ids
        for entrant in [tournament.entrants[id]]
    ]


def _summary(tournament: Tournament) -> Document:
    terms = asdict(tournament.terms)
    # In what is shown, `rounds` is the list of them.
    asked_rounds = terms.pop("rounds")
    series = tournament.series
    return terms | {
        "id": tournament.id,
        "status": tournament.status,
        "reason": tournament.cause,
        "reason_text": tournament.cause_text,
        "director": tournament.director,
        "co_directors": list(tournament.co_directors),
        "league": tournament.league,
        "edition": series.edition if series else 1,
        "previous": series and series.previous,
        "created_at": tournament.created_at,
        "planned_rounds": tournament.planned_rounds or asked_rounds,
        "players": len(tournament.active()),
    }


def describe(tournament: Tournament) -> Document:
    table, proposal = set(tournament.by_rating()), tournament.proposal
    pending = (id for id, entrant in tournament.entrants.items() if entrant.status == "pending")
    due = None if tournament.unfinished() else progress.due_at(tournament)
    return _summary(tournament) | {
        "paused": tournament.paused,
        "next_round_at": None if due == progress.NOW else due,
        "entrants": _entrants(tournament, (id for id in tournament.entrants if id in table)),
        "pending": _entrants(tournament, pending),
        "forbidden": sorted(sorted(pair) for pair in tournament.forbidden),
        "proposal": proposal
        and {
            "round": proposal.round,
            "approved": tournament.approved,
            "pairings": _pairings(tournament, proposal.pairs),
        },
        "rounds": [
            {
                "pairings": _pairings(tournament, pairs),
                "clocks_stopped": round in tournament.stopped_rounds,
            }
            for round, pairs in enumerate(tournament.rounds, 1)
        ],
        "standings": [vars(row) for row in standings(tournament)],
    }


def _columns(tournament: Tournament) -> dict[str, object]:
    return {
        "summary": _summary(tournament),
        "created": tournament.created_at,
        "status": tournament.status,
        "format": tournament.terms.format,
        "variant": tournament.terms.variant,
        "league": tournament.league,
        "directors": list(tournament.directors),
        "entrants": tournament.by_rating(),
    }


PROJECTION = Projection(TOURNAMENTS, "tournaments", describe, _columns)


def search(connection: Connection, query: Mapping[str, Any]) -> Page:
    query = players.with_ids(connection, query, "player", "director")
    page = newest_first(connection, PROJECTION.table, _CONDITIONS, query, shown="summary")
    return Page(named_summaries(connection, page.items), page.next)


def named_summaries(connection: Connection, events: list[Document]) -> list[Document]:
    """Fill in the title, the directors and the reason for ending, of tournaments or leagues."""
    names = players.names_of(
        connection, (p for e in events for p in (e["director"], *e["co_directors"]))
    )
    written = texts.read(
        connection, (e[field] for e in events for field in ("name", "reason_text"))
    )
    return [
        event
        | {
            "name": written.get(event["name"], ""),
            "director": names[event["director"]],
            "co_directors": [names[player] for player in event["co_directors"]],
            "reason": ": ".join(filter(None, (event["reason"], written.get(event["reason_text"]))))
            or None,
        }
        for event in events
    ]


def read(connection: Connection, id: str) -> Document:
    return named(connection, PROJECTION.read(connection, id))


def table_after(connection: Connection, id: str, round: int | None) -> Document:
    tournament = TOURNAMENTS.load(connection, id).state
    if round is not None and round > len(tournament.rounds):
        raise Invalid(f"round: the tournament has reached only round {len(tournament.rounds)}")
    then = tournament if round is None else up_to_round(tournament, round)
    names = players.names_of(connection, then.entrants)
    return {
        "round": len(then.rounds),
        "complete": not (then.unfinished() or knockout.next_games(then)),
        "standings": [vars(row) | {"player": names[row.player]} for row in standings(then)],
    }


def named(connection: Connection, tournament: Document) -> Document:
    listed = (entrant["name"] for entrant in (*tournament["entrants"], *tournament["pending"]))
    barred = (player for pair in tournament["forbidden"] for player in pair)
    names = players.names_of(connection, [*listed, *barred])

    def with_names(rows: list[Document], *fields: str) -> list[Document]:
        return [row | {field: names.get(row[field]) for field in fields} for row in rows]

    def named_round(round: Document) -> Document:
        return round | {"pairings": with_names(round["pairings"], "black", "white")}

    return named_summaries(connection, [tournament])[0] | {
        "entrants": with_names(tournament["entrants"], "name"),
        "pending": with_names(tournament["pending"], "name"),
        "forbidden": [[names[player] for player in pair] for pair in tournament["forbidden"]],
        "proposal": tournament["proposal"] and named_round(tournament["proposal"]),
        "rounds": list(map(named_round, tournament["rounds"])),
        "standings": with_names(tournament["standings"], "player"),
    }
