"""A tournament's results, arranged for reading: who is ahead and why, and the bracket."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from wyps._services.competitions.tournaments.formats.knockout import THIRD_PLACE
from wyps._services.competitions.tournaments.views import PairingView, StandingView, TournamentView
from wyps._services.web.site.wording import TIEBREAKS


class ExplainedRow(StandingView):
    decider: str | None
    why: str | None


def explained(standings: Sequence[StandingView], order: Sequence[str]) -> list[ExplainedRow]:
    """Each row, with the tie-break that puts it ahead of the next if they are level on points."""
    rows: list[ExplainedRow] = []
    for row, below in zip_longest(standings, standings[1:]):
        decider, why = None, None
        if below and below["points"] == row["points"] > 0:
            parting = (n for n in order if row["tiebreaks"].get(n) != below["tiebreaks"].get(n))
            if row["rank"] == below["rank"]:
                why = f"Level with {below['player']}"
            elif decider := next(parting, None):
                why = f"Ahead of {below['player']} on {TIEBREAKS[decider][0]}"
        rows.append({**row, "decider": decider, "why": why})
    return rows


@dataclass
class Match:
    # One player alone has a bye if there are `games`, and otherwise waits for an opponent.
    players: list[str] = field(default_factory=list)
    games: list[PairingView] = field(default_factory=list)
    wins: Counter[str] = field(default_factory=Counter)
    winner: str | None = None
    # The result has been changed since, and the games no longer say that `winner` won.
    is_overturned: bool = False

    def add(self, game: PairingView) -> None:
        if not self.games:
            self.players = [name for name in (game["black"], game["white"]) if name]
        self.games.append(game)
        if game["winner"] and (winner := game[game["winner"]]):
            self.wins[winner] += 1


def bracket(tournament: TournamentView) -> list[list[Match]]:
    """Every round of a knockout, those still to come included."""
    depth, played = tournament["planned_rounds"] or 0, tournament["rounds"]
    rounds = [[Match() for _ in range(2 ** (depth - number - 1))] for number in range(depth)]
    reached = {
        row["player"]: row["tiebreaks"].get("round-reached", 0) for row in tournament["standings"]
    }
    gone = {entrant["name"] for entrant in tournament["entrants"] if entrant["status"] != "entered"}
    for number, matches in enumerate(rounds, 1):
        for game in played[number - 1]["pairings"] if number <= len(played) else ():
            # The match for third place lies beyond the final, and is no part of the tree.
            if (place := game["match"] or 0) < len(matches):
                matches[place].add(game)
        for place, match in enumerate(matches):
            match.winner = next((name for name in match.players if reached[name] > number), None)
            if match.winner and match.players[1:]:
                (loser,) = set(match.players) - {match.winner}
                has_won = {n for n, wins in match.wins.items() if 2 * wins > tournament["best_of"]}
                is_walkover = loser in gone and loser not in has_won
                match.is_overturned = match.winner not in has_won and not is_walkover
            if match.winner and number < depth:
                rounds[number][place // 2].players.append(match.winner)
    return rounds


def third_place(tournament: TournamentView, rounds: list[list[Match]]) -> Match | None:
    """If a knockout with this `bracket` has such a match, or will have."""
    if not tournament["third_place"] or len(rounds) < 2:
        return None
    match, last = Match(), tournament["rounds"][len(rounds) - 1 :]
    for semi_final in () if last else rounds[-2]:
        match.players += [p for p in semi_final.players if semi_final.winner not in (None, p)]
    for game in last[0]["pairings"] if last else ():
        if game["match"] == THIRD_PLACE:
            match.add(game)
    third = (row["player"] for row in tournament["standings"] if row["tiebreaks"]["third-place"])
    match.winner = next(third, None)
    return match
