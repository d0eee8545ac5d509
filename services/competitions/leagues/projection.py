"""The row kept for each league: a `LeagueView` with ids in place of names, and no tables."""

from dataclasses import asdict

from wyps._services.competitions.competition import NOW
from wyps._services.competitions.entry import listing
from wyps._services.competitions.entry.decide import awaited
from wyps._services.competitions.leagues import decide, timetable
from wyps._services.competitions.leagues.placement import labels
from wyps._services.competitions.leagues.state import LEAGUES, League, Season
from wyps._services.competitions.teams.projection import squads
from wyps._services.core.projection import Document, Projection


def _season(number: int, season: Season) -> Document:
    named = zip(season.divisions, labels(season.divisions), strict=True)
    # Lists as in JSON, since a reader gets this very value when the stored row is behind.
    divisions = [
        asdict(each) | {"name": label, "players": list(each.players), "teams": list(each.teams)}
        for each, label in named
    ]
    return {
        "number": number,
        "divisions": divisions,
        "started_at": season.started_at,
        "deadline": season.deadline,
        "ended_at": season.ended_at,
        "round_starts": list(season.terms.round_starts),
        "rounds": timetable.rounds_of(season.terms, season.divisions),
        "all_at_once": season.terms.all_at_once,
    }


def _summary(league: League) -> Document:
    terms = asdict(league.terms)
    # In what is shown, `seasons` is the list of them.
    planned = terms.pop("seasons")
    return terms | {
        "id": league.id,
        "status": league.status,
        "reason": league.cause,
        "reason_text": league.cause_text,
        "director": league.director,
        "co_directors": list(league.co_directors),
        "officers": list(league.officers),
        "created_at": league.created_at,
        "planned_seasons": planned,
        "season": len(league.seasons),
        "players": len(league.members),
    }


def describe(league: League) -> Document:
    due = decide.due_at(league)
    return _summary(league) | {
        "next_season_at": None if due == NOW else due,
        "members": [
            {"name": player, "rating": rating, "confirmed": player in league.confirmed}
            for player, rating in league.members.items()
        ],
        "pending": [
            {"name": player, "rating": rating, "confirmed": False}
            for player, rating in league.pending.items()
        ],
        "invited": awaited(league),
        "most_rounds": timetable.most_rounds(league.terms),
        "former_members": [
            {"name": player, "cause": cause} for player, cause in league.former.items()
        ],
        "seeding": list(league.by_hand),
        "teams": squads(league.teams, league.members, league.terms.boards),
        "seasons": [_season(number, season) for number, season in enumerate(league.seasons, 1)],
    }


def _columns(league: League) -> dict[str, object]:
    return {
        "summary": _summary(league),
        "created": league.created_at,
        "status": league.status,
        "variant": league.terms.variant,
        "directors": list(league.directors),
        "club": league.terms.club,
        **listing.columns(league),
        "members": list(league.members),
    }


PROJECTION = Projection(LEAGUES, "leagues", describe, _columns, shape=3)
