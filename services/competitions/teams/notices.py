"""What captains and their players are told."""

from wyps._events.event import Head
from wyps._services.competitions.teams import events, rounds
from wyps._services.competitions.teams.decide import Host
from wyps._services.competitions.tournaments.events import PlayerLeft, RoundPaired, RoundProposed
from wyps._services.core.backend import Transaction
from wyps._services.notices.commands import notify

# A notice is given once for each occasion. These keep two kinds of number apart in one.
_ROOM = 1000


def tell(transaction: Transaction, host: Host, head: Head, fact: object) -> None:
    """Of any fact, once it is stored."""
    teams = host.teams.by_id

    def tell_one(player: str, kind: str, occasion: int = head.version, **details: object) -> None:
        notify(transaction, player, kind, head.stream, occasion, title=host.terms.name, **details)

    match fact:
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
        case RoundPaired():
            for player in rounds.forfeit_winners(fact.pairing.matches):
                tell_one(player, "empty-board", round=fact.pairing.round)
