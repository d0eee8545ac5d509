"""The row kept for each series: a `SeriesView` with ids in place of names."""

from dataclasses import asdict

from wyps._services.competitions.series import table
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.series.views import SeriesStanding
from wyps._services.core.projection import Document, Projection


def _summary(series: Series, rows: list[SeriesStanding]) -> Document:
    return asdict(series.terms) | {
        "id": series.id,
        "status": series.status,
        "reason": None,
        "reason_text": series.cause_text,
        "director": series.director,
        "co_directors": list(series.co_directors),
        "officers": list(series.officers),
        "created_at": series.created_at,
        "finished_at": series.ended_at if series.status == "finished" else None,
        "players": len(rows),
        "tournament_count": len(series.legs),
        "finished_count": sum(leg.outcome.status == "finished" for leg in series.legs.values()),
        "endorsed": table.is_endorsed(series),
    }


def describe(series: Series) -> Document:
    rows = table.standings(series)
    return _summary(series, rows) | {
        "tournaments": [
            {
                "id": id,
                "weight": leg.weight,
                "endorsed": leg.endorsed,
                "status": leg.outcome.status,
                "players": sum(map(len, leg.outcome.places)),
            }
            for id, leg in series.legs.items()
        ],
        "following": [{"id": id} for id in series.followed],
        "left_out": list(series.left_out),
        "standings": rows,
        "podium": table.podium(series, rows),
    }


def _columns(series: Series) -> dict[str, object]:
    rows = table.standings(series)
    is_shown = series.status != "cancelled" and not series.terms.unlisted
    winners = table.podium(series, rows) if is_shown and table.is_endorsed(series) else []
    importers = (leg.outcome.imported_by for leg in series.legs.values())
    return {
        "summary": _summary(series, rows),
        "created": series.created_at,
        "status": series.status,
        "club": series.terms.club,
        "unlisted": series.terms.unlisted,
        "directors": list(series.directors),
        "insiders": list(series.directors),
        "watched": series.watched(),
        "linked_from": [id for id, leg in series.legs.items() if leg.endorsed and is_shown],
        "winners": winners,
        "trophy": {
            "series": series.id,
            "name": series.terms.name,
            "created_at": series.created_at,
            "ranks": {row["player"]: row["rank"] for row in rows[: len(winners)]},
            "players": len(rows),
            "imported_by": next(filter(None, importers), None),
        },
    }


PROJECTION = Projection(SERIES, "series", describe, _columns)
