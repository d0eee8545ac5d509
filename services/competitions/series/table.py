"""A series' table. Points are in hundredths here, so that those which are shown add up exactly."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from wyps._services.competitions.series.events import SeriesTerms
from wyps._services.competitions.series.state import Leg, Series
from wyps._services.competitions.series.views import SeriesResult, SeriesStanding
from wyps._services.players.names import is_house


@dataclass
class _Result:
    tournament: str
    place: int
    hundredths: int
    counts: bool = True


def standings(series: Series) -> list[SeriesStanding]:
    """By points, then by most first places, most second places and so on, dropped ones included."""
    results = defaultdict(list)
    for tournament, leg in series.legs.items():
        for player, place, hundredths in _scores(series, leg):
            results[player].append(_Result(tournament, place, hundredths))
    merit = {}
    for player, own in results.items():
        best_first = sorted(own, key=lambda result: (-result.hundredths, result.place))
        for result in best_first[series.terms.best or len(own) :]:
            result.counts = False
        total = sum(result.hundredths for result in own if result.counts)
        # The last item puts one more result ahead of none.
        merit[player] = (-total, *sorted(result.place for result in own), inf)
    table: list[SeriesStanding] = []
    for number, player in enumerate(sorted(results, key=merit.__getitem__), 1):
        is_level = bool(table) and merit[table[-1]["player"]] == merit[player]
        table.append(
            SeriesStanding(
                rank=table[-1]["rank"] if is_level else number,
                player=player,
                points=_points(-int(merit[player][0])),
                results=[*map(_view, results[player])],
            )
        )
    return table


def podium(series: Series, table: list[SeriesStanding]) -> list[str]:
    """The first three who scored, once it has finished."""
    rows = table if series.status == "finished" else ()
    return [row["player"] for row in rows if row["rank"] <= 3 and row["points"]]


def is_endorsed(series: Series) -> bool:
    """Only then do its trophies show on profiles: a stranger's series must not get there."""
    return all(leg.endorsed for leg in series.legs.values() if leg.outcome.places)


def _scores(series: Series, leg: Leg) -> Iterator[tuple[str, int, int]]:
    """Those whom the series leaves out take no place, so the players below them move up."""
    terms, place, left_out = series.terms, 1, set(series.left_out)
    for group in leg.outcome.places:
        level = [p for p in group if p not in left_out]
        level = [p for p in level if terms.count_house_bots or not is_house(p)]
        if level:
            covered = range(place, place + (len(level) if terms.shared_places == "split" else 1))
            share = 100 * leg.weight * sum(_worth(terms, n) for n in covered) // len(covered)
            yield from ((player, place, share) for player in level)
            place += len(level)


def _worth(terms: SeriesTerms, place: int) -> int:
    return terms.points[place - 1] if place <= len(terms.points) else terms.further_points


def _points(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def _view(result: _Result) -> SeriesResult:
    return SeriesResult(
        tournament=result.tournament,
        place=result.place,
        points=_points(result.hundredths),
        counts=result.counts,
    )
