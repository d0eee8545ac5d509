"""The row kept for each tournament: a `TournamentView` with ids in place of names."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from wyps._services.competitions.competition import NOW
from wyps._services.competitions.entry import listing
from wyps._services.competitions.entry.decide import awaited
from wyps._services.competitions.teams import projection as teams
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.arena import views as arena
from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.proposals import BY_HAND
from wyps._services.competitions.tournaments.rulings import rulings_of
from wyps._services.competitions.tournaments.standings import podium, standings
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.competitions.tournaments.views import EntrantView, PairingView, ProposalView
from wyps._services.core.projection import Document, Projection
from wyps._services.players.names import is_house


def _tables(tournament: Tournament, pairs: Sequence[Pair]) -> dict[str, int]:
    """Each player's table in a round. A knockout match stays at one table."""
    tables: dict[str, int] = {}
    for pair in pairs if tournament.terms.over_the_board and not tournament.imported_at else ():
        if pair.white and pair.black not in tables:
            number = tournament.terms.first_table + len(tables) // 2
            tables |= {pair.black: number, pair.white: number}
    return tables


def _pairings(tournament: Tournament, pairs: Sequence[Pair]) -> list[PairingView]:
    tables = _tables(tournament, pairs)
    replaced = {replay: game for game, replay in tournament.replays.items()}
    return [
        PairingView(
            black=pair.black,
            white=pair.white,
            game=pair.game,
            match=pair.match,
            winner=result.winner if result else None,
            reason=result.reason if result else None,
            replaces=replaced.get(pair.game or ""),
            ruled=pair.game in tournament.before_rulings,
            over_the_board=tournament.is_over_the_board(pair.game or ""),
            table=tournament.taken_to_boards.get(pair.game or "", tables.get(pair.black)),
            counts=tournament.counts(pair.game or ""),
        )
        for pair in pairs
        for result in [tournament.results.get(pair.game or "")]
    ]


def _entrants(tournament: Tournament, ids: Iterable[str]) -> list[EntrantView]:
    return [
        EntrantView(
            name=id,
            rating=entrant.rating,
            status=entrant.status,
            checked_in=entrant.checked_in,
            skips=sorted(entrant.skips),
            presence=arena.presence(tournament, id),
        )
        for id in ids
        for entrant in [tournament.entrants[id]]
    ]


def _proposal(tournament: Tournament, proposal: Pairing) -> ProposalView:
    absent = list(filter(tournament.is_active, proposal.absent))
    skipping = [p for p in absent if proposal.round in tournament.entrants[p].skips]
    return ProposalView(
        id=tournament.id_of(proposal),
        round=proposal.round,
        approved=tournament.approved,
        by_hand=proposal.pairer == BY_HAND,
        hand_pairings=tournament.hand_pairings,
        pairings=_pairings(tournament, proposal.pairs),
        sitting_out=skipping,
        unseated=[player for player in absent if player not in skipping],
    )


def _summary(tournament: Tournament) -> Document:
    terms = asdict(tournament.terms)
    # In what is shown, `rounds` is the list of them.
    asked_rounds = terms.pop("rounds")
    recurrence = tournament.recurrence
    # Each section works out its own.
    planned_rounds = None if tournament.terms.sections else tournament.planned_rounds
    return terms | {
        "id": tournament.id,
        "status": tournament.status,
        "reason": tournament.cause,
        "reason_text": tournament.cause_text,
        "director": tournament.director,
        "co_directors": list(tournament.co_directors),
        "officers": list(tournament.officers),
        "league": tournament.league,
        "edition": recurrence.edition if recurrence else 1,
        "previous": recurrence and recurrence.previous,
        "created_at": tournament.created_at,
        "planned_rounds": planned_rounds or asked_rounds,
        # An arena's house bots only fill in.
        "players": sum(not (tournament.floor and is_house(id)) for id in tournament.active()),
        "imported_at": tournament.imported_at,
        "last_day": tournament.last_day,
        "ends_at": arena.ends_at(tournament),
        "paused": tournament.paused or bool(tournament.interruption and not tournament.is_over),
        "championship": tournament.stage.championship,
        "entry_list": tournament.stage.entry_list,
        "playoffs": list(tournament.stage.playoffs),
    }


def describe(tournament: Tournament) -> Document:
    table, proposal = set(tournament.by_rating()), tournament.proposal
    pending = (id for id, entrant in tournament.entrants.items() if entrant.status == "pending")
    is_under_way = tournament.unfinished() or (tournament.floor and tournament.floor.ends_at)
    due = None if is_under_way else progress.due_at(tournament)
    rows, matches = standings(tournament), teams.matches(tournament)
    interruption = None if tournament.is_over else tournament.interruption
    return _summary(tournament) | {
        "interrupted_at": interruption and interruption.since,
        "next_round_at": None if due == NOW else due,
        "entrants": _entrants(tournament, (id for id in tournament.entrants if id in table)),
        "pending": _entrants(tournament, pending),
        "invited": awaited(tournament),
        "forbidden": sorted(sorted(pair) for pair in tournament.forbidden),
        "left_out": [
            {**entrant, "status": fact.cause}
            for fact in (progress.left_out(tournament) if tournament.status == "open" else ())
            for entrant in _entrants(tournament, [fact.player])
        ],
        "proposal": proposal and _proposal(tournament, proposal),
        "rounds": [
            {
                "pairings": _pairings(tournament, pairs),
                "clocks_stopped": round in tournament.stopped_rounds,
                "sitting_out": list(tournament.sat_out.get(round, ())),
                "paired_at": None if tournament.imported_at else tournament.paired_at[round - 1],
                "matches": matches[round - 1],
            }
            for round, pairs in enumerate(tournament.rounds, 1)
        ],
        "standings": [row.view(row.player) for row in rows],
        "podium": podium(tournament, rows),
        "final_at": tournament.final_at,
        **rulings_of(tournament),
        **teams.describe(tournament),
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
        "club": tournament.terms.club,
        **listing.columns(tournament),
        "entrants": tournament.by_rating(),
        "championship": tournament.stage.championship,
    }


PROJECTION = Projection(TOURNAMENTS, "tournaments", describe, _columns, shape=4)
