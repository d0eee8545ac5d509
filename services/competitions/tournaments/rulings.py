"""The tournament as it was played, and what rulings have made of it."""

from dataclasses import replace

from wyps._services.competitions.teams.standings import places_on_podium
from wyps._services.competitions.tournaments.events import TieBreak
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.standings import podium, standings, up_to_round
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.views import RulingsView


def rulings_of(tournament: Tournament) -> RulingsView:
    ruled = sum(game in tournament.places for game in tournament.before_rulings)
    former = _former_tiebreaks(tournament)
    has_removed = any(e.status == "removed" and e.in_table for e in tournament.entrants.values())
    may_differ = tournament.status == "finished" and bool(
        ruled or has_removed or former is not None
    )
    return RulingsView(
        ruled_games=ruled,
        tiebreaks_at_start=None if former is None else list(former),
        podium_changed=may_differ and _has_another_podium(tournament),
    )


def as_played(tournament: Tournament) -> Tournament:
    """With each game's own result, the tie-breaks of the start, and nobody removed.

    A game that a ruling ended has no result. A knockout stops at the first round from which a
    ruling sent someone else on, since the later ones were never played by those who had won.
    """
    played = _without_rulings(tournament)
    if not (sent_on := _sent_on_by_rulings(played)):
        return played
    return replace(up_to_round(played, min(sent_on.values())), entrants=played.entrants)


def _former_tiebreaks(tournament: Tournament) -> tuple[TieBreak, ...] | None:
    at_start = tournament.tiebreaks_at_start
    return None if at_start == tournament.terms.tiebreaks else at_start


def _without_rulings(tournament: Tournament) -> Tournament:
    results = {**tournament.results, **tournament.before_rulings}
    former = _former_tiebreaks(tournament)
    return replace(
        tournament,
        terms=tournament.terms if former is None else replace(tournament.terms, tiebreaks=former),
        results={game: result for game, result in results.items() if result},
        before_rulings={},
        entrants={
            player: replace(entrant, status="withdrew") if entrant.status == "removed" else entrant
            for player, entrant in tournament.entrants.items()
        },
    )


def _sent_on_by_rulings(played: Tournament) -> dict[str, int]:
    """Each player who went on from a knockout match that they had lost, with its round."""
    found: dict[str, int] = {}
    for round in range(1, len(played.rounds)) if played.terms.format == "knockout" else ():
        went_on = {
            p for pair in knockout.main_draw(played, round + 1) for p in (pair.black, pair.white)
        }
        for games in knockout.matches(played, round).values():
            won = knockout.first_to_enough(played, games)
            for player in (games[0].black, games[0].white):
                if won and player and player != won and player in went_on:
                    found.setdefault(player, round)
    return found


def _has_another_podium(tournament: Tournament) -> bool:
    played, now = _without_rulings(tournament), _places_on_podium(tournament)
    return now != _places_on_podium(played) or any(p in now for p in _sent_on_by_rulings(played))


def _places_on_podium(tournament: Tournament) -> dict[str, int]:
    if tournament.terms.boards:
        return places_on_podium(tournament)
    table = standings(tournament)
    honoured = podium(tournament, table)
    return {row.player: row.rank for row in table if row.player in honoured}
