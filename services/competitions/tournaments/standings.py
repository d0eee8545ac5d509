"""The table: points, then the organiser's tie-breaks in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from wyps._services.competitions.teams.standings import places_on_podium
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.ranking import Criterion, ranked
from wyps._services.competitions.tournaments.scores import scores_of
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.tiebreaks import TieBreaks
from wyps._services.competitions.tournaments.views import StandingView


@dataclass
class Standing:
    player: str
    points: int
    games: int
    ruled: int
    rank: int = 1
    tiebreaks: dict[str, float] = field(default_factory=dict)
    # The last criterion that parted this player from someone. None if the rank is shared.
    decided_by: str | None = None

    def view(self, name: str) -> StandingView:
        return StandingView(
            player=name,
            points=self.points,
            games=self.games,
            ruled=self.ruled,
            rank=self.rank,
            tiebreaks=self.tiebreaks,
            decided_by=self.decided_by,
        )


def standings(tournament: Tournament) -> list[Standing]:
    """Players who cannot be parted share a rank, and are listed by seed."""
    if tournament.stage.sections:
        return []
    scores = scores_of(tournament)
    measures = TieBreaks(scores, swiss=tournament.terms.format == "swiss")
    criteria: dict[str, Criterion] = {"points": lambda _: measures.points}
    criteria |= {name: partial(measures.values, name) for name in tournament.terms.tiebreaks}
    if tournament.terms.format == "knockout":
        survived = knockout.rounds_survived(tournament)
        criteria = {"round-reached": lambda _: survived}
        if tournament.terms.third_place:
            third = knockout.third_placed(tournament)
            criteria["third-place"] = lambda tied: {player: int(player == third) for player in tied}
    rows = {
        player: Standing(
            player, measures.points[player], sum(s.played for s in own), sum(s.ruled for s in own)
        )
        for player, own in scores.items()
    }
    return ranked(rows, criteria)


def podium(tournament: Tournament, table: Sequence[Standing]) -> list[str]:
    """The first three. A stage that leads to a playoff has none."""
    if not tournament.stage.gives_trophies:
        return []
    if tournament.terms.boards:
        return list(places_on_podium(tournament))
    return [
        row.player
        for row in (table if tournament.status == "finished" else ())
        if row.rank <= 3 and may_have_a_trophy(tournament, row)
    ]


def may_have_a_trophy(tournament: Tournament, row: Standing) -> bool:
    """Whoever scored or had qualified, unless they were removed or left without playing."""
    return bool(
        (row.points or tournament.terms.qualifiers)
        and tournament.entrants[row.player].status != "removed"
        and (row.games or tournament.is_active(row.player))
    )


def up_to_round(tournament: Tournament, round: int) -> Tournament:
    """Without the later rounds, and without the players who came only for those."""
    if round == len(tournament.rounds):
        return tournament
    rounds = tournament.rounds[:round]
    seated = {p for pairs in rounds for pair in pairs for p in (pair.black, pair.white)}
    # Who has left since is no part of that table: in a knockout it would decide a match.
    went_on = {
        p for pair in knockout.main_draw(tournament, round + 1) for p in (pair.black, pair.white)
    }
    entrants = {
        player: replace(entrant, status="entered" if player in went_on else out)
        for player, entrant in tournament.entrants.items()
        if player in seated or player in tournament.seeding
        for out in ["withdrew" if entrant.status == "entered" else entrant.status]
    }
    places = {game: place for game, place in tournament.places.items() if place[0] < round}
    return replace(tournament, rounds=rounds, entrants=entrants, places=places)
