"""Making a file's results into a tournament's facts. Pure."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from wyps._services.competitions.acts import Act
from wyps._services.competitions.imports.bracket import Match, bracket_of, players_of
from wyps._services.competitions.imports.past import Meeting, PastResults
from wyps._services.competitions.tournaments import terms as tournament_terms
from wyps._services.competitions.tournaments.events import (
    Format,
    Pair,
    PastGame,
    PastPlayer,
    Result,
    ResultsImported,
    TournamentCreated,
)
from wyps._services.competitions.tournaments.standings import Standing, standings
from wyps._services.competitions.tournaments.state import begin, evolve
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid
from wyps._services.games.real_boards import IMPORTED

UNRATED = 1500
_DAY = 86_400_000


@dataclass(frozen=True)
class Wishes:
    """What the file does not say, or the importer says otherwise."""

    director: str
    name: str  # The salted hash of the text.
    variant: str
    size: int
    lexicon: str | None = None
    format: Format | None = None
    date: datetime.date | None = None
    rated: bool = False


@dataclass(frozen=True)
class Import:
    created: TournamentCreated
    results: ResultsImported
    table: list[Standing]
    warnings: tuple[str, ...] = ()


def imported(
    id: str, past: PastResults, players: Sequence[str], wishes: Wishes, now: int
) -> Import:
    """`players` are the ids of `past.people`."""
    if wishes.date:
        is_its_own = wishes.date == past.first_day
        if any(game.day for game in past.games) and not is_its_own:
            raise Invalid("date: leave this out, since the file dates each game")
        past = replace(past, first_day=wishes.date, last_day=past.last_day if is_its_own else None)
    last_day = past.last_day or past.first_day
    if (_noon(last_day) or 0) > now + _DAY:
        raise Invalid(f"{last_day} is still to come: only a finished tournament can be imported")
    formats = _possible_formats(past, wishes.format)
    readings = [_as_format(id, past, players, wishes, format) for format in formats]
    best = min(readings, key=lambda reading: _differences(past, players, reading.table))
    format, warnings = best.created.terms.format, []
    if not wishes.format and past.format != format:
        warnings.append(
            f"It is read as a {format}, by its games. Choose the `format` if it was not."
        )
    if format == "round-robin" and len(past.games) < len(past.meetings):
        warnings.append("A bye scores nothing in a round robin.")
    if differing := _differences(past, players, best.table)[0]:
        warnings.append(
            f"The table is worked out from the games, and ranks {differing} of the players "
            "otherwise than the file does."
        )
    if not past.first_day:
        warnings.append("The file has no date, so it is listed under today. Give its `date`.")
    return replace(best, warnings=tuple(warnings))


def _possible_formats(past: PastResults, asked: Format | None) -> list[Format]:
    """The likeliest first."""
    games = past.games
    seats = Counter((game.round, player) for game in games for player in players_of(game))
    has_matches = max(seats.values()) > 1
    is_knockout = bracket_of(games) is not None
    if asked == "knockout" and not is_knockout:
        raise Invalid("format: these games are no knockout, whose rounds lead to one final")
    if has_matches and (not is_knockout or asked not in (None, "knockout")):
        raise Invalid("two players meet twice in one round, which they can only in a knockout")
    if asked or has_matches:
        return [asked or "knockout"]
    if past.format and (past.format != "knockout" or is_knockout):
        return [past.format]
    if len(games) < len(past.meetings) or any("buchholz" in t for t in past.tiebreaks or ()):
        return ["swiss"]
    met = set(map(players_of, games))
    if all(frozenset(pair) in met for pair in combinations(range(len(past.people)), 2)):
        return ["round-robin", "swiss"]
    # In a knockout every match puts one player out.
    if is_knockout and len(met) == len(past.people) - 1 and _no_loser_goes_on(games):
        return ["knockout", "swiss", "round-robin"]
    return ["swiss", "round-robin"]


def _no_loser_goes_on(games: Sequence[Meeting]) -> bool:
    latest = {player: players_of(game) for game in games for player in players_of(game)}
    deciders = {players_of(game): game for game in games}.items()
    losers = ((pair, g.white if g.winner == "black" else g.black) for pair, g in deciders)
    return all(latest[loser or 0] == pair for pair, loser in losers)


def _differences(
    past: PastResults, players: Sequence[str], table: list[Standing]
) -> tuple[int, int]:
    """From what the file states: in ranks, and in the values of tie-breaks."""
    by_player = {row.player: row for row in table}
    rows = [by_player[player] for player in players]
    shared = Counter(row.rank for row in table)
    # Other programs number those who are level one after another.
    ranks = sum(
        person.rank is not None and not 0 <= person.rank - row.rank < shared[row.rank]
        for person, row in zip(past.people, rows, strict=True)
    )
    values = sum(
        row.tiebreaks.get(name) != value
        for name, stated in past.stated.items()
        for row, value in zip(rows, stated, strict=True)
    )
    return ranks, values


def _as_format(
    id: str, past: PastResults, players: Sequence[str], wishes: Wishes, format: Format
) -> Import:
    rounds: list[list[tuple[Meeting, int | None]]] = [[] for _ in range(past.rounds)]
    best_of, gone = 1, frozenset[int]()
    if format == "knockout" and (bracket := bracket_of(past.games)):
        rounds = [[(g, place) for place, games in r.items() for g in games] for r in bracket]
        needed = max(max(_wins(m).values(), default=1) for r in bracket for m in r.values())
        best_of, gone = 2 * needed - 1, _left_during(bracket[-1][0], needed)
    else:
        for meeting in sorted(past.meetings, key=lambda meeting: meeting.white is None):
            rounds[meeting.round - 1].append((meeting, None))

    def stored(round: int, place: int, meeting: Meeting, match: int | None) -> PastGame:
        if meeting.white is None:
            return PastGame(Pair(players[meeting.black], match=match), None, None)
        game = derived_id(id, round, place)
        pair = Pair(players[meeting.black], players[meeting.white], game, match)
        result = Result(
            meeting.winner, IMPORTED if meeting.played else "forfeit", meeting.played, ()
        )
        return PastGame(pair, result, _noon(meeting.day or past.first_day))

    act, usual = Act(wishes.director), tournament_terms.TIEBREAKS[format]
    terms = tournament_terms.with_defaults(
        name=wishes.name,
        format=format,
        variant=wishes.variant,
        size=wishes.size,
        lexicon=wishes.lexicon,
        rated=wishes.rated,
        over_the_board=True,
        best_of=best_of,
        starts_at=_noon(past.first_day),
        tiebreaks=past.tiebreaks and tuple(name for name in past.tiebreaks if name in usual),
    )
    created = TournamentCreated(wishes.director, terms, act=act)
    results = ResultsImported(
        tuple(
            PastPlayer(player, UNRATED if person.rating is None else person.rating, n in gone)
            for n, (player, person) in enumerate(zip(players, past.people, strict=True))
        ),
        tuple(
            tuple(stored(round, place, *game) for place, game in enumerate(games))
            for round, games in enumerate(rounds, 1)
        ),
        _noon(past.last_day),
        act,
    )
    return Import(created, results, standings(evolve(begin(id, created, 1), results, 1)))


def _wins(match: Match) -> Counter[int | None]:
    return Counter(
        game.black if game.winner == "black" else game.white for game in match if game.winner
    )


def _left_during(final: Match, needed: int) -> frozenset[int]:
    """A final that was not played out went to whoever stayed, and so won its last game."""
    if max(_wins(final).values(), default=0) >= needed:
        return frozenset()
    return frozenset(p for p in players_of(final[-1]) if p not in _wins(final[-1:]))


def _noon(day: datetime.date | None) -> int | None:
    """In UTC, which is the same day almost everywhere."""
    noon = datetime.time(12, tzinfo=datetime.UTC)
    return int(datetime.datetime.combine(day, noon).timestamp()) * 1000 if day else None
