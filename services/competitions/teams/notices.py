"""What captains, their players and the directors are told of teams."""

from wyps._events.event import Head
from wyps._services.competitions.leagues.events import MemberLeft
from wyps._services.competitions.teams import events, rounds
from wyps._services.competitions.teams.decide import Host, is_division
from wyps._services.competitions.tournaments.events import (
    PlayerLeft,
    RoundPaired,
    RoundProposed,
    RoundSkipped,
)
from wyps._services.core.backend import Transaction
from wyps._services.notices.commands import notify

# A notice is given once for each occasion number, which packs two values as a * _ROOM + b.
_ROOM = 1000


def tell(transaction: Transaction, host: Host, head: Head, fact: object) -> None:
    """Of any fact, once it is stored."""
    teams = host.teams.by_id

    def tell_one(player: str, kind: str, occasion: int = head.version, **details: object) -> None:
        notify(transaction, player, kind, head.stream, occasion, title=host.terms.name, **details)

    if isinstance(fact, PlayerLeft | MemberLeft):
        tell_if_captain(transaction, host, head, fact.player, fact.act.by if fact.act else None)
    match fact:
        case events.TeamEntered() | events.TeamLeft() if is_division(host):
            pass  # The league has told them.
        case events.TeamEntered() if fact.act and fact.act.by != fact.captain:
            about = {"other": fact.act.by, "texts": {"team": fact.name}}
            tell_one(fact.captain, "captain", list(teams).index(fact.team), **about)
        case events.TeamLeft():
            team = teams[fact.team]
            for player in {team.captain, *team.players} - {fact.by}:
                tell_one(player, f"team-{fact.cause}", texts={"team": team.name})
        case events.MatchesDrawn() | RoundProposed() if host.teams.drawn:
            round = len(host.teams.rounds) + 1
            for match in host.teams.drawn:
                for own, other in ((match.home, match.away), (match.away, match.home)):
                    if own and other and teams[own].status == "entered":
                        # A new draw tells only those whose opponents have changed.
                        occasion = round * _ROOM + list(teams).index(other)
                        names = {"team": teams[own].name, "opponents": teams[other].name}
                        tell_one(
                            teams[own].captain, "name-boards", occasion, round=round, texts=names
                        )
        case PlayerLeft() if own_team := host.teams.team_of.get(fact.player):
            team = teams[own_team]
            if team.captain != fact.player:
                tell_one(team.captain, "player-gone", other=fact.player, texts={"team": team.name})
        case RoundSkipped() if own_team := host.teams.team_of.get(fact.player):
            team, kind = teams[own_team], "cannot-play" if fact.skipped else "can-play"
            if team.captain not in (fact.player, fact.act and fact.act.by):
                about = {"other": fact.player, "texts": {"team": team.name}}
                tell_one(team.captain, kind, head.version, round=fact.round, **about)
        case RoundPaired():
            for player in rounds.forfeit_winners(fact.pairing.matches):
                tell_one(player, "empty-board", round=fact.pairing.round)


def tell_if_captain(
    transaction: Transaction, host: Host, head: Head, gone: str, by: str | None = None
) -> None:
    """Only a director can name another captain, and for a division only in its league."""
    if host.is_over or is_division(host):
        return
    for place, team in enumerate(host.teams.by_id.values()):
        if team.captain == gone and team.status == "entered":
            about = {"title": host.terms.name, "texts": {"team": team.name}}
            occasion = head.version * _ROOM + place
            for director in set(host.directors) - {gone, by}:
                notify(transaction, director, "captain-gone", head.stream, occasion, **about)


def tell_of_erasure(transaction: Transaction, host: Host, head: Head, player: str) -> None:
    """A captain who does not play leaves with no event. `host` is as it was before."""
    if player not in host.active():
        tell_if_captain(transaction, host, head, player)
