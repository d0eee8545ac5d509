"""Putting the right players into a knockout match, as long as it has not begun."""

from functools import partial

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.effects import result_of
from wyps._services.competitions.tournaments.events import Result, TournamentFact
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict
from wyps._services.games import changes
from wyps._services.games import decide as game_rules
from wyps._services.games import queries as game_queries
from wyps._services.games.state import Game


def shows_play(result: Result | None) -> bool:
    return bool(result and (result.moved or result.played))


def _may_have_begun(game: Game) -> bool:
    """Nobody sees the moves at a real board, so such a game is under way once it is paired."""
    return shows_play(result_of(game)) or (game.over_the_board and not game.is_over)


def reseat(transaction: Transaction, tournament: Tournament) -> list[TournamentFact]:
    if knockout.has_third_place(tournament, len(tournament.rounds)):
        return _all_or_none(transaction, tournament)
    return [
        fact
        for fact in knockout.reseatings(tournament)
        if not any(shows_play(tournament.results.get(game)) for game in fact.annulled)
        if all(
            _annulled_before_play(transaction, game)
            for game in fact.annulled
            if game not in tournament.results
        )
    ]


def _all_or_none(transaction: Transaction, tournament: Tournament) -> list[TournamentFact]:
    """Or else one player would sit in both the final and the match for third place."""
    facts = knockout.reseatings(tournament)
    games = [game for fact in facts for game in fact.annulled]
    running = [game for game in games if game not in tournament.results]
    if any(shows_play(tournament.results.get(game)) for game in games) or any(
        _has_begun(transaction, game_queries.current(transaction.begin(), id)) for id in running
    ):
        return []
    if not all(_annulled_before_play(transaction, game) for game in running):
        raise StateConflict("play has just begun in the last round: look at it, and try again")
    return list(facts)


def _has_begun(transaction: Transaction, game: Game) -> bool:
    # The replay of a game that this very act annuls has reached no board yet.
    return game.created_at < transaction.now and _may_have_begun(game)


def _annulled_before_play(transaction: Transaction, id: str) -> bool:
    """Looking and annulling are one change to the game, so that no first move slips between."""
    has_begun = partial(_has_begun, transaction)
    after = changes.change(
        transaction,
        id,
        lambda game, now: [] if has_begun(game) else game_rules.rule(game, None, "annulled", now),
    )
    return not has_begun(after.state)


def warnings_about(connection: Connection, tournament: Tournament, game: str) -> list[str]:
    """What a correction of this game's result can no longer change."""
    if is_too_late(connection, tournament, game):
        return [
            "Play has begun in the next round, so a correction can no longer change who went "
            "through. The bracket will be marked."
        ]
    later = tournament.round_of(game) + 1
    if tournament.terms.format == "swiss" and later <= len(tournament.rounds):
        return [f"Round {later} is paired already, and a correction leaves its pairings."]
    return []


def is_too_late(connection: Connection, tournament: Tournament, game: str) -> bool:
    """Whether play has gone so far that correcting this game cannot change who went through."""
    pair, round = tournament.pair_of(game), tournament.round_of(game)
    if tournament.terms.format != "knockout" or round == len(tournament.rounds):
        return False
    if round < len(tournament.rounds) - 1 or (tournament.is_over and tournament.rules == 1):
        return True
    return any(
        _may_have_begun(game_queries.current(connection, later.game))
        or shows_play(tournament.results.get(later.game))
        for later in tournament.rounds[-1]
        if later.game and {later.black, later.white} & {pair.black, pair.white}
    )
