"""The table that a series shows, against the mirror's."""

from itertools import islice, zip_longest

import msgspec

from wyps._services.audit import series as judging
from wyps._services.competitions.series import table
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.series.views import SeriesStanding
from wyps._services.monitor import names
from wyps._services.monitor.watch import Objection, Watch

# How long workers may take to count a tournament again.
_GRACE_MS = 3_600_000


class _Shown(msgspec.Struct):
    standings: list[SeriesStanding]
    podium: list[str]


def of_series(watch: Watch, id: str, now: int, afresh: bool) -> Objection:
    mirror, stream = watch.mirror, SERIES.stream(id)
    since, asked = mirror.head(stream).version, set[str]()
    shown = watch.server.json(_Shown, f"/series/{id}")

    def wrong_in(series: Series) -> str | None:
        rows = table.standings(series)
        unasked = (row["player"] for row in rows if row["player"] not in asked)
        names.ask_for(watch, wanted := [p for p in unasked if afresh or not mirror.name(p)])
        asked.update(wanted)
        due = ({**row, "player": mirror.name(row["player"])} for row in rows)
        for number, (one, other) in enumerate(zip_longest(shown.standings, due), 1):
            if one != other:
                return f"row {number} of its table is not the one that the events give"
        if shown.podium != [*map(mirror.name, table.podium(series, rows))]:
            return "its podium is not the one that the events give"
        return None

    def objection() -> str | None:
        states = [
            state for *_, state in islice(SERIES.replay(mirror.events(stream)), since - 1, None)
        ]
        if all(objections := [*map(wrong_in, states)]):
            return objections[-1]
        return _overdue(watch, states[-1], now)

    return objection


def _overdue(watch: Watch, series: Series, now: int) -> str | None:
    tournaments = judging.Tournaments(judging.reader(watch.mirror))
    for id in judging.outdated(series, tournaments):
        if max(tournaments.past(part).changed_at for part in series.parts_of(id)) < now - _GRACE_MS:
            return judging.not_counted(id)
    return None
