"""A tournament's results, arranged for reading: who is ahead and why, and the bracket."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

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
            match = matches[game["match"] or 0]
            if not match.games:
                match.players = [name for name in (game["black"], game["white"]) if name]
            match.games.append(game)
            if game["winner"] and (winner := game[game["winner"]]):
                match.wins[winner] += 1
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
