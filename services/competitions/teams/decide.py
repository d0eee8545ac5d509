"""Deciding what happens to a team. Each function gives the facts to store, or none."""

from collections.abc import Sequence
from dataclasses import replace

from wyps._services.competitions.acts import Act
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.teams import limits
from wyps._services.competitions.teams.events import (
    BoardsNamed,
    LineUp,
    SquadFact,
    TeamEntered,
    TeamLeft,
    TeamReturned,
)
from wyps._services.competitions.teams.state import Team
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.terms import most_teams
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

Host = Tournament | League


class AboutPlayer(StateConflict):
    """A refusal whose sentence has a `{}`, which the caller fills with the player's name."""

    def __init__(self, words: str, player: str) -> None:
        super().__init__(words.format(player))
        self.words, self.player = words, player


def require_teams(host: Host) -> int:
    """Gives the number of boards."""
    if not host.terms.boards:
        raise StateConflict("this competition is not for teams: it was created without boards")
    return host.terms.boards


def is_division(host: Host) -> bool:
    """Its teams follow its league's."""
    return isinstance(host, Tournament) and host.league is not None


def enter(host: Host, asked: TeamEntered) -> list[SquadFact]:
    """A new team, or a change to one. Its new players must have been entered first."""
    facts = check_entry(host, asked)
    known, active = host.teams.by_id.get(asked.team), set(host.active())
    for player in asked.players:
        if player not in active and not (known and player in known.players):
            raise AboutPlayer("{} is not in this competition", player)
    return facts


def check_entry(host: Host, asked: TeamEntered) -> list[SquadFact]:
    """All that can be said before its players are entered."""
    require_teams(host)
    known = host.teams.by_id.get(asked.team)
    if known and replace(asked, act=None) == as_entered(asked.team, known):
        return []
    host.require_not_over()
    if known:
        _require_in(known)
    else:
        _require_room(host)
    if not 1 <= len(set(asked.players)) == len(asked.players) <= limits.LARGEST_SQUAD:
        raise Invalid(f"players: name from 1 to {limits.LARGEST_SQUAD}, and each only once")
    _require_free(host, asked.team, asked.players)
    return [asked]


def as_entered(id: str, team: Team) -> TeamEntered:
    return TeamEntered(id, team.name, team.players, team.captain, team.club)


def _require_in(team: Team) -> None:
    if team.status != "entered":
        how = "has withdrawn" if team.status == "withdrew" else "was removed"
        raise StateConflict(f"this team {how}: bring it back first")


def _require_room(host: Host) -> None:
    teams, most = host.teams, limits.MOST_TEAMS_IN_A_LEAGUE
    if isinstance(host, Tournament):
        most = most_teams(host.terms)
        if host.status == "playing" and not rules_of(host.terms).takes_late_entries:
            raise StateConflict("the tournament has started, and a round robin takes no late teams")
    if len(teams.seeding or teams.active()) >= most:
        raise StateConflict(f"there is no room: this competition can take {most} teams")
    if len(teams.by_id) >= 4 * limits.MOST_TEAMS_IN_A_LEAGUE:
        raise StateConflict("there is no room: too many teams have come and gone")


def _require_free(host: Host, id: str, players: Sequence[str]) -> None:
    for player in players:
        if host.teams.team_of.get(player, id) != id:
            raise AboutPlayer("{} is in another team, and can be in only one", player)
        if host.teams.played_for.get(player, id) != id:
            raise AboutPlayer("{} has played for another team in this tournament", player)


def is_captain(host: Host, id: str, player: str) -> bool:
    """A captain need not play, but one whom a director has removed is captain no more."""
    team = host.teams.by_id.get(id)
    return team is not None and team.captain == player and not host.was_removed(player)


def require_captain(host: Host, id: str, by: str, act: Act | None) -> None:
    if not (act or is_captain(host, id, by)):
        raise NotAllowed("only this team's captain or a director can do that")


def _team(host: Host, id: str, by: str, act: Act | None) -> Team:
    require_captain(host, id, by, act)
    require_teams(host)
    return host.teams.get(id)


def withdraw(host: Host, id: str, by: str, act: Act | None) -> list[SquadFact]:
    if _team(host, id, by, act).status != "entered":
        return []
    host.require_not_over()
    return [TeamLeft(id, "withdrew", by, act)]


def remove(host: Host, id: str, by: str, act: Act | None) -> list[SquadFact]:
    if act is None:
        raise NotAllowed("only a director can remove a team")
    if _team(host, id, by, act).status == "removed":
        return []
    host.require_not_over()
    return [TeamLeft(id, "removed", by, act)]


def bring_back(host: Host, id: str, by: str, act: Act | None) -> list[SquadFact]:
    team = _team(host, id, by, act)
    if team.status == "entered":
        return []
    host.require_not_over()
    if team.status == "removed" and act is None:
        raise NotAllowed("a director has removed this team, so only a director can bring it back")
    if id not in host.teams.seeding:
        _require_room(host)
    _require_free(host, id, team.players)
    return [TeamReturned(id, by, act)]


def name_boards(
    host: Host, id: str, by: str, act: Act | None, round: int | None, players: LineUp
) -> list[SquadFact]:
    """With no round, these go first in the squad. With no players, the round gets the default."""
    team = _team(host, id, by, act)
    named = [player for player in players if player]
    if len(set(named)) < len(named):
        raise Invalid("players: a player can be on only one board")
    if stranger := next((player for player in named if player not in team.players), None):
        raise AboutPlayer("{} is not in this team's squad: a director can add them", stranger)
    if round is None:
        if len(named) < len(players):
            raise Invalid("players: only the line-up for one round can leave a board empty")
        players, before = tuple(dict.fromkeys((*named, *team.players))), team.players
        is_so_already = players == before
    else:
        boards = require_teams(host)
        if len(players) > boards:
            raise Invalid(f"players: a match has only {boards} boards")
        players = players and (*players, *[None] * (boards - len(players)))
        is_so_already = players == team.line_ups.get(round, ())
    if is_so_already:
        return []
    if round is not None:
        _require_to_come(host, round, named)
    host.require_not_over()
    _require_in(team)
    return [BoardsNamed(id, round, players, by, act)]


def _require_to_come(host: Host, round: int, players: Sequence[str]) -> None:
    if isinstance(host, League):
        raise Invalid("round: name the boards of one round in the team's division")
    if round <= len(host.rounds):
        raise StateConflict(
            f"round {round} has been paired already, so this line-up came too late for it"
        )
    if round > (host.planned_rounds or host.terms.rounds or round):
        raise Invalid(f"round: this tournament has no round {round}")
    for player in players:
        if not host.is_active(player):
            raise AboutPlayer("{} is no longer in this tournament", player)
        if round in host.entrants[player].skips:
            raise AboutPlayer(f"{{}} is sitting out round {round}", player)


def again(host: Host, fact: SquadFact) -> list[SquadFact]:
    """What the request behind this fact gives here: for the verifier, and a league's divisions."""
    match fact:
        case TeamEntered():
            return enter(host, fact)
        case TeamLeft():
            leave = remove if fact.cause == "removed" else withdraw
            return leave(host, fact.team, fact.by, fact.act)
        case TeamReturned():
            return bring_back(host, fact.team, fact.by, fact.act)
        case BoardsNamed():
            return name_boards(host, fact.team, fact.by, fact.act, fact.round, fact.players)
