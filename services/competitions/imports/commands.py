"""Importing a finished tournament, and seeing first what that would do."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypedDict

from wyps._events import store
from wyps._events.connection import Connection, now
from wyps._services.competitions import consent
from wyps._services.competitions.imports import decide, matching
from wyps._services.competitions.imports.matching import Match
from wyps._services.competitions.imports.past import PastResults
from wyps._services.competitions.rosters import commands as rosters
from wyps._services.competitions.rosters.reading import Listing
from wyps._services.competitions.tournaments import effects
from wyps._services.competitions.tournaments.events import Format
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.competitions.tournaments.views import StandingView
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.streams import Replayed
from wyps._services.core.tables.table import Layout
from wyps._services.games import real_boards
from wyps._services.games.events import ResultImported
from wyps._services.games.state import GAMES
from wyps._services.lexicons import queries as lexicons
from wyps._services.notices.commands import notify
from wyps._services.ratings.commands import rate_game

LONGEST_TITLE = 100


@dataclass(frozen=True)
class Request:
    past: PastResults
    # Its `name` is still text here, and may be empty.
    wishes: decide.Wishes
    # Accounts' names, by the numbers of the preview's players.
    match: Mapping[int, str] = field(default_factory=dict)
    first_name_first: bool = False

    @property
    def title(self) -> str:
        written = "".join(filter(str.isprintable, self.wishes.name or self.past.title))
        return written[:LONGEST_TITLE].strip() or "Imported tournament"


class Preview(TypedDict):
    name: str
    format: Format
    starts_at: int | None
    last_day: int | None
    rounds: int
    games: int
    players: list[Match]
    standings: list[StandingView]
    layout: Layout
    warnings: list[str]
    # The tournament that this file has made already.
    imported_as: str | None


@dataclass(frozen=True)
class Outcome:
    tournament: Replayed[Tournament]
    is_new: bool
    new_accounts: list[str]
    warnings: list[str]


def preview(connection: Connection, request: Request) -> Preview:
    past, warnings = request.past, [*request.past.warnings]
    matches = matching.matched(connection, past, request.match, request.first_name_first, warnings)
    named = [match["player"] for match in matches]
    tried = decide.imported("", past, named, request.wishes, now(connection))
    earlier = _earlier(connection, past)
    return Preview(
        name=request.title,
        format=tried.created.terms.format,
        starts_at=tried.created.terms.starts_at,
        last_day=tried.results.last_day,
        rounds=len(tried.results.rounds),
        games=len(past.games),
        players=matches,
        standings=[row.view(row.player) for row in tried.table],
        layout=past.layout,
        warnings=[*warnings, *tried.warnings],
        imported_as=earlier.state.id if earlier else None,
    )


def import_results(transaction: Transaction, request: Request) -> Outcome:
    """All or nothing. A name without an account gets one."""
    connection, past, director = transaction.begin(), request.past, request.wishes.director
    store.lock(connection, f"import/{past.fingerprint()}")
    if earlier := _earlier(connection, past):
        return Outcome(earlier, False, [], ["These results are here already: nothing was added."])
    id, seen = new_id(), preview(connection, request)
    listings = [Listing(match["number"], match["player"], None) for match in seen["players"]]
    seeds, made = rosters.find_or_register(connection, listings, TOURNAMENTS.stream(id), director)
    consent.require_willing(connection, director, seeds)
    pinned = lexicons.with_lexicon_pinned(connection, vars(request.wishes))
    wishes = replace(
        request.wishes, name=texts.keep(connection, request.title), lexicon=pinned["lexicon"]
    )
    facts = decide.imported(id, past, list(seeds), wishes, transaction.now)
    tournament = TOURNAMENTS.append(transaction, id, None, [facts.created, facts.results])
    games = sorted(
        (g for games in facts.results.rounds for g in games), key=lambda g: g.played_at or 0
    )
    for game in games:
        if game.result and game.pair.game:
            result = ResultImported(game.result.winner, game.result.reason, game.played_at)
            terms = effects.game_terms(tournament.state, game.pair)
            real_boards.create_finished(transaction, game.pair.game, terms, result)
            if wishes.rated:
                # Here and not by a job, since the order of the games changes the ratings.
                rate_game(transaction, GAMES.stream(game.pair.game))
    for player in seeds.keys() - {director, *made}:
        stream = tournament.head.stream
        notify(transaction, player, "imported", stream, 0, other=director, title=wishes.name)
    connection.execute(
        "INSERT INTO imported_files (fingerprint, tournament) VALUES (%s, %s)"
        " ON CONFLICT (fingerprint) DO UPDATE SET tournament = excluded.tournament",
        (past.fingerprint(), id),
    )
    return Outcome(tournament, True, made, seen["warnings"])


def _earlier(connection: Connection, past: PastResults) -> Replayed[Tournament] | None:
    """One that was cancelled has been taken back, so its file may come again."""
    row = connection.execute(
        "SELECT tournament FROM imported_files WHERE fingerprint = %s", (past.fingerprint(),)
    ).fetchone()
    found = TOURNAMENTS.find(connection, row[0]) if row else None
    return found if found and found.state.status != "cancelled" else None
