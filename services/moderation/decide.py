"""What a sanction for cheating does to a tournament, and what lifting it does. Pure."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import entries
from wyps._services.competitions.tournaments.events import (
    GameAnnulled,
    PlayerEntered,
    PlayerLeft,
    Result,
    ResultRecorded,
    TournamentFact,
)
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.state import Tournament, evolve
from wyps._services.core.refusals import StateConflict
from wyps._services.games.state import Game
from wyps._services.players.sanctions import Sanction


def covers(sanction: Sanction, game: Game) -> bool:
    """Whether any of the game was played in the sanction's period."""
    if game.started_at is None or not game.colour_of(sanction.player):
        return False
    had_ended = game.ended_at is not None and game.ended_at < (sanction.since or 0)
    return game.started_at <= sanction.created and not had_ended


def disqualify(
    tournament: Tournament, act: Act, player: str, games: Sequence[str]
) -> list[TournamentFact]:
    """Annul these games with no replay, and remove the player if they would be paired again.

    In a knockout that has finished they would be, since a match needs a winner.
    """
    is_knockout = tournament.terms.format == "knockout" and tournament.status == "finished"
    would_play = not tournament.is_over or (is_knockout and bool(games))
    facts: list[TournamentFact] = [GameAnnulled(game, None, act) for game in games]
    if would_play and tournament.is_active(player):
        facts.insert(0, PlayerLeft(player, "removed", act))
    return facts


def restore(
    tournament: Tournament, act: Act, results: Mapping[str, Result]
) -> list[TournamentFact]:
    """But not a game that has been replayed since, or an import that has been taken back."""
    if tournament.imported_at and tournament.status == "cancelled":
        return []
    return [
        ResultRecorded(game, result, act)
        for game, result in results.items()
        if game in tournament.places
    ]


def readmit(tournament: Tournament, act: Act, player: str) -> list[TournamentFact]:
    """If there is still a place for them, and no finished tournament would have to go on."""
    entrant = tournament.entrants[player]
    if entrant.status != "removed" or tournament.status == "cancelled":
        return []
    if tournament.is_over:
        back = PlayerEntered(player, entrant.rating, act=act)
        is_settled = not knockout.next_games(evolve(tournament, back, 0))
        return [back] if entrant.in_table and is_settled else []
    with suppress(StateConflict):
        return entries.admit(tournament, act, player)
    return []
