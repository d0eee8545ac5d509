"""Putting the teams' players on the boards, and following a tournament's rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wyps._engine.board import Colour
from wyps._services.competitions.teams.events import (
    LineUp,
    Match,
    TeamEntered,
    TeamLeft,
    TeamReturned,
)
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import Pair, Pairing, TournamentFact

if TYPE_CHECKING:
    # That module imports this one, so a real import would be circular.
    from wyps._services.competitions.tournaments.state import Tournament


@dataclass(frozen=True)
class Board:
    number: int
    home: str | None
    away: str | None

    @property
    def home_colour(self) -> Colour:
        return "black" if self.number % 2 else "white"

    @property
    def seats(self) -> tuple[str | None, str | None]:
        """Black, then White."""
        return (self.home, self.away) if self.number % 2 else (self.away, self.home)


def boards_of(match: Match) -> Iterator[Board]:
    for number, seats in enumerate(zip(match.home_line_up, match.away_line_up, strict=True), 1):
        yield Board(number, *seats)


def forfeit_winners(matches: Sequence[Match]) -> Iterator[str]:
    """Those who face an empty board."""
    for board in (board for match in matches for board in boards_of(match)):
        if not (board.home and board.away) and (winner := board.home or board.away):
            yield winner


def line_up(tournament: "Tournament", id: str, round: int) -> LineUp:
    """Who would play if that round began now.

    In the default line-up those below move up for someone who cannot play. In one that was named
    for the round, the first reserve takes that very board.
    """
    team = tournament.teams.by_id[id]
    fit = [
        player
        for player in (team.players if team.status == "entered" else ())
        if tournament.is_active(player) and round not in tournament.entrants[player].skips
    ]
    named = team.line_ups.get(round, ())
    reserves = (player for player in fit if player not in named)
    if named:
        return tuple(p if p is None or p in fit else next(reserves, None) for p in named)
    return tuple(next(reserves, None) for _ in range(tournament.terms.boards or 0))


def seated(tournament: "Tournament", round: int, drawn: Sequence[Match], pairer: str) -> Pairing:
    """Its pairs are the boards that have two players."""
    matches = tuple(
        Match(m.home, m.away, *(line_up(tournament, team, round) for team in (m.home, m.away)))
        if m.away
        else Match(m.home)
        for m in drawn
    )
    pairs = tuple(
        Pair(black, white, match=place)
        for place, match in enumerate(matches)
        for black, white in (board.seats for board in boards_of(match))
        if black and white
    )
    return Pairing(round, pairs, pairer, (), (), matches)


def without_players(matches: Sequence[Match]) -> tuple[Match, ...]:
    return tuple(Match(match.home, match.away) for match in matches)


def followed(before: "Tournament", after: "Tournament", fact: TournamentFact) -> "Tournament":
    """`after` with what the fact means for the matches. A proposal follows the line-ups."""
    teams = after.teams
    match fact:
        case events.TournamentStarted():
            teams = replace(teams, seeding=fact.teams)
        case events.RoundProposed():
            teams = replace(teams, drawn=without_players(fact.pairing.matches))
        case events.RoundPaired():
            teams = replace(teams, rounds=(*teams.rounds, fact.pairing.matches), drawn=None)
        case events.RoundReplayed():
            teams = replace(teams, rounds=teams.rounds[: len(after.rounds)], drawn=None)
        case _ if teams.drawn and _outdates_draw(before, after, fact):
            teams = replace(teams, drawn=None)
    after, waiting = replace(after, teams=teams), after.proposal
    if waiting and teams.drawn:
        return replace(after, proposal=seated(after, waiting.round, teams.drawn, waiting.pairer))
    return replace(after, proposal=None, approved=False)


def _outdates_draw(before: "Tournament", after: "Tournament", fact: TournamentFact) -> bool:
    if isinstance(fact, events.TournamentEnded) or before.planned_rounds != after.planned_rounds:
        return True
    is_new_team = isinstance(fact, TeamEntered) and fact.team not in before.teams.by_id
    changes = events.ResultRecorded | events.GameAnnulled | TeamLeft | TeamReturned
    return after.terms.format == "swiss" and (is_new_team or isinstance(fact, changes))
