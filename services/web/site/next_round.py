"""What comes next for a player whose tournament game is over."""

from dataclasses import dataclass

from wyps._services.competitions.teams.views import TeamStandingView, TeamView
from wyps._services.competitions.tournaments.views import StandingView, TournamentView
from wyps._services.web.site import tables, tournament_tables
from wyps._services.web.site.snapshots import Snapshot


@dataclass(frozen=True)
class Outlook:
    # Another game of theirs that is running.
    game: str | None
    # None until it counts the game that is over.
    standing: StandingView | None
    team: TeamStandingView | None
    # While the match of that game goes on: their team's board points, and the opponents'.
    match_score: tuple[int, int] | None
    # Their team, if they are its captain and it has a round to come.
    leads: TeamView | None
    is_out: bool
    has_rounds_left: bool
    # How many games are being played, besides the one that is over.
    running: int


def outlook(snapshot: Snapshot, tournament: TournamentView, player: str, ended: str) -> Outlook:
    """The tournament may not have heard yet that the game has `ended`."""
    by_player = snapshot.once("running games", lambda: tournament_tables.running_games(tournament))
    running = snapshot.once("running", lambda: {p["game"] for ps in by_player.values() for p in ps})
    mine = (pairing["game"] for pairing in by_player.get(player, []) if pairing["game"] != ended)
    is_out = player not in snapshot.once(
        "entered", lambda: {e["name"] for e in tournament["entrants"] if e["status"] == "entered"}
    )
    if tournament["format"] == "knockout":
        rounds = snapshot.once("bracket", lambda: tables.bracket(tournament))
        matches = (match for round in rounds for match in round if player in match.players)
        is_out = is_out or any(match.winner not in (None, player) for match in matches)
        third = tables.third_place(tournament, rounds)
        is_out = is_out and not (third and player in third.players and not third.games)
    rows = snapshot.once("rows", lambda: {row["player"]: row for row in tournament["standings"]})
    own = {team["id"]: team for team in tournament["teams"] if player in team["players"]}
    return Outlook(
        game=next(mine, None),
        standing=None if ended in running else rows.get(player),
        team=next((row for row in tournament["team_standings"] if row["team_id"] in own), None),
        match_score=_match_score(tournament, player, ended) if own else None,
        leads=next((t for t in own.values() if t["captain"] == player and t["line_ups"]), None),
        is_out=is_out,
        has_rounds_left=len(tournament["rounds"]) < (tournament["planned_rounds"] or 0),
        running=len(running) - (ended in running),
    )


def _match_score(tournament: TournamentView, player: str, game: str) -> tuple[int, int] | None:
    for match in (m for round in tournament["rounds"] for m in round["matches"]):
        for board in () if match["finished"] else match["boards"]:
            if board["game"] == game:
                home, away = match["home_points"], match["away_points"]
                return (home, away) if board["home_player"] == player else (away, home)
    return None
