"""Each player's results, round by round: what standings, cross tables and pairings start from."""

from collections.abc import Mapping
from dataclasses import dataclass

from wyps._engine.board import Colour
from wyps._services.competitions.tournaments.formats.trf import Cell, Report, Row
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.players.names import is_house


@dataclass(frozen=True)
class Score:
    """One player's game, bye or absence."""

    round: int
    opponent: str | None = None
    colour: Colour | None = None
    game: str | None = None
    points: int = 0
    played: bool = False
    finished: bool = True
    ruled: bool = False


def scores_of(tournament: Tournament) -> dict[str, list[Score]]:
    """The lists are equally long: a round has as many entries as its longest match has games.

    But in an arena each has only the games that count, and house bots have no list.
    """
    scores: dict[str, list[Score]] = {player: [] for player in tournament.by_rating()}
    bye = int(tournament.terms.format == "swiss")
    width = 0
    for round, pairs in enumerate(tournament.rounds, 1):
        for pair in pairs:
            if not tournament.counts(pair.game or ""):
                continue
            if pair.white is None:
                scores[pair.black].append(Score(round, points=bye))
                continue
            result, winner = tournament.results.get(pair.game or ""), tournament.winner_of(pair)
            played, finished = bool(result and result.played), result is not None
            ruled = pair.game in tournament.before_rulings
            sides: tuple[tuple[str, str, Colour], ...] = (
                (pair.black, pair.white, "black"),
                (pair.white, pair.black, "white"),
            )
            for player, other, colour in sides:
                points = int(winner == player)
                scores[player].append(
                    Score(round, other, colour, pair.game, points, played, finished, ruled)
                )
        if tournament.floor:
            continue
        width = max(width + 1, *map(len, scores.values()))
        for own in scores.values():
            own += [Score(round)] * (width - len(own))
    return {p: own for p, own in scores.items() if not (tournament.floor and is_house(p))}


def available(tournament: Tournament) -> set[str]:
    """Who can be paired in the next round of a Swiss."""
    round = len(tournament.rounds) + 1
    return {p for p in tournament.active() if round not in tournament.entrants[p].skips}


def report_of(
    tournament: Tournament,
    title: str = "",
    names: Mapping[str, str] | None = None,
    ranks: Mapping[str, int] | None = None,
) -> Report:
    """The pairer is given this very report, so `wyps pair` on an export gives the same round."""
    scores = scores_of(tournament)
    numbers = {player: number for number, player in enumerate(scores, 1)}
    has_next = tournament.terms.format == "swiss" and not tournament.is_over
    has_next = has_next and len(tournament.rounds) != tournament.planned_rounds
    sitting_out = scores.keys() - available(tournament) if has_next else set()
    rows = tuple(
        Row(
            numbers[player],
            (names or {}).get(player, ""),
            tournament.entrants[player].rating,
            (ranks or {}).get(player, 0),
            (*(_cell(score, numbers) for score in own), *[Cell()] * (player in sitting_out)),
        )
        for player, own in scores.items()
    )
    # FIDE would pair two players again after a forfeit. Here nobody meets twice.
    unplayed = {
        frozenset((player, score.opponent))
        for player, own in scores.items()
        for score in own
        if has_next and score.opponent and score.finished and not score.played
    }
    barred = (pair for pair in {*tournament.forbidden, *unplayed} if pair <= numbers.keys())
    forbidden = sorted(tuple(sorted(numbers[player] for player in pair)) for pair in barred)
    columns = max((len(own) for own in scores.values()), default=0)
    planned = max(tournament.planned_rounds or tournament.terms.rounds or 0, columns)
    return Report(rows, title, planned or None, "w", tuple(forbidden))


def _cell(score: Score, numbers: Mapping[str, int]) -> Cell:
    if score.opponent is None:
        return Cell(result="U" if score.points else "Z")
    result = ("01" if score.played else "-+")[score.points] if score.finished else " "
    return Cell(numbers[score.opponent], "w" if score.colour == "black" else "b", result)
