"""Verifying a series' record with its tournaments, and saying what that establishes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wyps._events.event import Event
from wyps._services.audit import chains, series
from wyps._services.audit.findings import Fault, Report, counted
from wyps._services.audit.series import Tally
from wyps._services.competitions.series import table
from wyps._services.competitions.series.views import SeriesResult
from wyps._services.competitions.tournaments.state import TOURNAMENTS

Log = Mapping[str, Any]


def judged(record: Log, waiting: dict[str, Log], judge: Callable[[str], object]) -> Tally:
    """It takes its tournaments out of `waiting`, as `judge` does with one and its games."""

    def read(id: str) -> Iterable[Event]:
        log = waiting.get(TOURNAMENTS.stream(id))
        return chains.events_of(log) if log else ()

    found, tournaments = series.judged(chains.events_of(record), read)
    chains.check_head(record)
    if id := next(series.outdated(found.state, tournaments), None):
        raise Fault(f"{record['stream']} is wrong: {series.not_counted(id)}")
    found.has_games = "games" in record
    found.titles = {id: tournaments.now(id).terms.name for id in found.state.recorded()}
    for id in found.titles:
        if found.has_games:
            judge(id)
        elif log := waiting.pop(TOURNAMENTS.stream(id), None):
            chains.check_head(log)
    return found


def add_to(
    report: Report, found: Tally, name: Callable[[str], str], text: Callable[[str], str]
) -> None:
    state = found.state
    numbers = {id: number for number, id in enumerate(state.legs, 1)}
    report.title = f"Series {state.id}, {text(state.terms.name)}: {state.status}."
    report.established += [
        f"Its {counted(found.head.version, 'event')} form an unbroken chain.",
        f"The places that it counts are those that the events of its "
        f"{counted(len(state.legs), 'tournament')} give, corrections included.",
    ]
    if found.has_games:
        report.established.append(
            "Each of those passes as its own record would, which also lists its rulings."
        )
    else:
        report.unchecked.append(
            "Its tournaments' pairings and games: this record has no games, so verify the record "
            "of each tournament below."
        )

    def in_words(result: SeriesResult) -> str:
        words = f"{result['points']} in no. {numbers[result['tournament']]}"
        return words if result["counts"] else f"{words} (dropped)"

    report.lists["Tournaments"] = [
        f"{numbers[id]:>3}. {id}, {text(found.titles[id])}: {leg.outcome.status}"
        + (f", weight {leg.weight}" if leg.weight > 1 else "")
        + (f", imported by {name(by)}" if (by := leg.outcome.imported_by) else "")
        + ("" if leg.endorsed else ", not endorsed")
        for id, leg in state.legs.items()
    ]
    report.lists["The table, recomputed"] = [
        f"{row['rank']:>3}. {name(row['player'])}: {row['points']}, from "
        + ", ".join(map(in_words, row["results"]))
        for row in table.standings(state)
    ]
