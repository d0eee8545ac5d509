"""The sentence that stands under a link to a page, where someone shares it."""

from collections.abc import Callable, Mapping
from typing import Any

from wyps._services.web.http.fields import rfc3339
from wyps._services.web.site import wording
from wyps._services.web.site.wording import counted

Fields = Mapping[str, Any]

_LONGEST = 160


def _of_competition(competition: Fields, kind: str) -> str:
    teams, starts_at = competition.get("teams"), competition["starts_at"]
    field = counted(len(teams), "team") if teams else counted(competition["players"], "player")
    said = [f"{kind} of {field}", _state(competition)]
    if competition["status"] == "open" and starts_at:
        said.append(f"Starts {rfc3339(starts_at)[:16].replace('T', ' at ')} UTC")
    return _with_description(" · ".join([*said, _board(competition)]), competition)


def _of_series(series: Fields) -> str:
    said = f"A series of {counted(series['tournament_count'], 'tournament')} · {_state(series)}"
    return _with_description(said, series)


def _state(competition: Fields) -> str:
    table = competition.get("team_standings") or competition.get("standings") or []
    first = [row.get("team") or row["player"] for row in table if row["rank"] == 1]
    if competition["status"] == "finished" and competition.get("podium") and len(first) == 1:
        return f"Won by {first[0]}"
    return wording.STATUSES[competition["status"]]


def _of_game(game: Fields) -> str:
    if game["status"] == "invited":
        state = "A challenge"
    elif game["status"] == "playing":
        state = f"In play, after {counted(game['ply'], 'move')}"
    else:
        state = wording.outcome(game)
    return f"{state} · {_board(game)}"


def _of_player(player: Fields) -> str:
    variant, rating = max(player["ratings"].items(), key=lambda rated: rated[1]["games"])
    kind = "A bot" if player["bot"] else "A player"
    if not rating["games"]:
        return f"{kind} of WYPS, a game of words and connection"
    rated = f"rated {rating['rating']:.0f} after {counted(rating['games'], 'game')}"
    return f"{kind} of WYPS, {rated} · {wording.VARIANTS[variant].name}"


def _of_club(club: Fields) -> str:
    said = f"A WYPS club of {counted(club['players'], 'member')}"
    return _with_description(said, club)


def _with_description(said: str, described: Fields) -> str:
    words = " ".join((described["description"] or "").split())
    cut = words if len(words) <= _LONGEST else f"{words[:_LONGEST].rstrip()}…"
    return f"{said}. {cut}" if cut else said


def _board(terms: Fields) -> str:
    return f"{wording.VARIANTS[terms['variant']].name}, size {terms['size']}"


FILTERS: dict[str, Callable[..., str]] = {
    "competition_preview": _of_competition,
    "club_preview": _of_club,
    "series_preview": _of_series,
    "game_preview": _of_game,
    "player_preview": _of_player,
}
