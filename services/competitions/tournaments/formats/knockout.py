"""A seeded bracket of matches, each the best of an odd number of games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wyps._services.competitions.tournaments.events import MatchReseated, Pair, Pairing
from wyps._services.competitions.tournaments.formats.rules import (
    FormatRules,
    rounds_to_a_winner,
    seated,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid

PAIRER = "bracket 1"
# The place of the match for third place in the last round, below the final.
THIRD_PLACE = 1


def bracket(rounds: int) -> list[int]:
    """Seeds from 0, top to bottom, placed so that the best meet as late as possible."""
    order = [0]
    for _ in range(rounds):
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return order


def pair(tournament: Tournament, round: int) -> Pairing:
    """The first game of each match in the next round. The better seed is Black."""
    seeding = tournament.seeding
    through: dict[int, str | None]
    if tournament.rounds:
        latest = matches(tournament, len(tournament.rounds))
        through = {place: winner(tournament, games) for place, games in latest.items()}
    else:
        seeds = enumerate(bracket((len(seeding) - 1).bit_length()))
        through = {place: seeding[seed] for place, seed in seeds if seed < len(seeding)}
    meeting = defaultdict(list)
    for place, player in sorted(through.items()):
        if player:
            meeting[place // 2].append(player)
    for games in latest.values() if has_third_place(tournament, round) else ():
        if beaten := _other(games, winner(tournament, games)):
            meeting[THIRD_PLACE].append(beaten)
    pairs = []
    for place, players in meeting.items():
        black, *white = sorted(players, key=seeding.index)
        pairs.append(Pair(black, white[0] if white else None, match=place))
    return Pairing(round, tuple(pairs), PAIRER, seeding, ())


def has_third_place(tournament: Tournament, round: int) -> bool:
    return tournament.terms.third_place and 1 < round == tournament.planned_rounds


def main_draw(tournament: Tournament, round: int) -> list[Pair]:
    """A round's pairs, without those that play for third place."""
    aside = THIRD_PLACE if has_third_place(tournament, round) else -1
    return [pair for pair in tournament.rounds[round - 1] if pair.match != aside]


def third_placed(tournament: Tournament) -> str | None:
    round = len(tournament.rounds)
    games = has_third_place(tournament, round) and matches(tournament, round).get(THIRD_PLACE)
    return winner(tournament, games) if games else None


def _other(games: list[Pair], player: str | None) -> str | None:
    """The opponent of one of a match's players."""
    return (
        {games[0].black: games[0].white, games[0].white: games[0].black}[player] if player else None
    )


def _by_hand(tournament: Tournament, proposal: Pairing, pairs: Sequence[Pair]) -> Sequence[Pair]:
    if seated(pairs) != seated(proposal.pairs) or len(pairs) != len(proposal.pairs):
        raise Invalid("pairings: keep the same players, in the same number of matches")
    if has_third_place(tournament, proposal.round):
        given = {frozenset((pair.black, pair.white)): pair for pair in pairs}
        due = [frozenset((pair.black, pair.white)) for pair in proposal.pairs]
        if given.keys() != set(due):
            raise Invalid(
                "pairings: the semi-finals decide who plays the final, so only colours can change"
            )
        pairs = [given[players] for players in due]
    return [replace(new, match=old.match) for new, old in zip(pairs, proposal.pairs, strict=True)]


def matches(tournament: Tournament, round: int) -> dict[int, list[Pair]]:
    games = defaultdict(list)
    for pair in tournament.rounds[round - 1]:
        games[pair.match or 0].append(pair)
    return games


def winner(tournament: Tournament, games: list[Pair]) -> str | None:
    """Whoever first won enough games, or else is the only one still there."""
    if is_abandoned(tournament, games):
        return None
    present = [p for p in (games[0].black, games[0].white) if tournament.is_active(p)]
    return first_to_enough(tournament, games) or (present[0] if len(present) == 1 else None)


def is_abandoned(tournament: Tournament, games: list[Pair]) -> bool:
    """Whether both players were removed, or both left a match that did not end in play."""
    last = games[-1]
    if tournament.rules == 1 or last.white is None:
        return False
    statuses = {tournament.entrants[player].status for player in (last.black, last.white)}
    result = tournament.results.get(last.game or "")
    return statuses == {"removed"} or not ("entered" in statuses or (result and result.played))


def first_to_enough(tournament: Tournament, games: list[Pair]) -> str | None:
    wins: Counter[str] = Counter()
    for player in filter(None, map(tournament.winner_of, games)):
        wins[player] += 1
        if 2 * wins[player] > tournament.terms.best_of:
            return player
    return None


def is_superfluous(tournament: Tournament, game: str) -> bool:
    """Whether a correction has decided the match of this running game."""
    if tournament.terms.format != "knockout":
        return False
    match, round = tournament.pair_of(game).match, tournament.rounds[tournament.round_of(game) - 1]
    return bool(first_to_enough(tournament, [pair for pair in round if pair.match == match]))


def next_games(tournament: Tournament) -> list[Pair]:
    """For each match of the current round that needs another game, with the colours changed."""
    if tournament.terms.format != "knockout" or not tournament.rounds:
        return []
    return [
        Pair(last.white, last.black, match=place)
        for place, games in matches(tournament, len(tournament.rounds)).items()
        if (last := games[-1]).white
        and all(pair.game in tournament.results for pair in games)
        and tournament.is_active(last.black)
        and winner(tournament, games) is None
    ]


def reseatings(tournament: Tournament) -> list[MatchReseated]:
    """For each match of the latest round that seats someone who has not gone through after all."""
    round = len(tournament.rounds)
    may_change = tournament.status == "playing" or (
        tournament.status == "finished" and tournament.rules > 1
    )
    if tournament.terms.format != "knockout" or round < 2 or not may_change:
        return []
    winners: dict[str | None, str | None] = {}
    losers: dict[str | None, str | None] = {}
    for games in matches(tournament, round - 1).values():
        won = first_to_enough(tournament, games)
        if (abandoned := is_abandoned(tournament, games)) or won:
            players, won = (games[0].black, games[0].white), None if abandoned else won
            winners |= dict.fromkeys(players, won)
            losers |= dict.fromkeys(players, _other(games, won))
    found = []
    for place, games in matches(tournament, round).items():
        is_for_third = place == THIRD_PLACE and has_third_place(tournament, round)
        instead = losers if is_for_third else winners
        sitting = [player for player in (games[0].black, games[0].white) if player]
        due = [rightful for player in sitting if (rightful := instead.get(player, player))]
        if due != sitting:
            annulled = tuple(pair.game for pair in games if pair.game)
            due.sort(key=tournament.seeding.index)
            pair = Pair(due[0], match=place) if due else None
            if len(due) == 2:
                pair = Pair(due[0], due[1], derived_id(annulled[-1], "reseated"), place)
            found.append(MatchReseated(place, annulled, pair))
    return found


def reseated_with(tournament: Tournament, fact: MatchReseated) -> list[MatchReseated]:
    """The final and the match for third place swap players, so both are reseated or neither."""
    return reseatings(tournament) if has_third_place(tournament, len(tournament.rounds)) else [fact]


def rounds_survived(tournament: Tournament) -> dict[str, int]:
    """One for each round reached, and one more for having won the latest match."""
    reached = dict.fromkeys(tournament.by_rating(), 0)
    for round in range(1, len(tournament.rounds) + 1):
        pairs = main_draw(tournament, round)
        reached |= {
            player: round for pair in pairs for player in (pair.black, pair.white) if player
        }
    if tournament.rounds:
        for games in matches(tournament, len(tournament.rounds)).values():
            if games[0] in pairs and (won := winner(tournament, games)):
                reached[won] += 1
    return reached


RULES = FormatRules(
    pairer=PAIRER,
    largest_field=512,
    tiebreaks=(),
    own_terms=("best_of", "third_place"),
    usual_rounds=rounds_to_a_winner,
    pair=pair,
    by_hand=_by_hand,
)
