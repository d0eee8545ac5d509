"""How a director's acts on a team read in the public log."""

from wyps._services.competitions.acts import Entry, Involvement
from wyps._services.competitions.changes import Change, Value, change_of, change_of_players
from wyps._services.competitions.teams import events
from wyps._services.competitions.teams.state import Teams


def entry(before: Teams, directors: tuple[str, ...], fact: events.AnyTeamFact) -> Entry:
    """A team is known by its captain here, since no text that was typed may be in `what`."""
    if isinstance(fact, events.MatchesDrawn):
        raise ValueError("a draw is no act of a director")
    team = before.by_id.get(fact.team)
    if team is None:
        assert isinstance(fact, events.TeamEntered)
        name = Change("team", Value("none"), Value(text=fact.name))
        squad = change_of_players("squad", (), fact.players)
        return Entry("entered a team, captained by {}", (fact.captain,), changes=(name, *squad))
    changes: tuple[Change, ...]
    match fact:
        case events.TeamEntered():
            what = "changed the team"
            changes = (
                *change_of("name", team.name, fact.name),
                *_of_players("squad", team.players, fact.players),
                *_of_players("captain", (team.captain,), (fact.captain,)),
                *change_of("club", team.club, fact.club),
            )
        case events.TeamLeft():
            what = f"{fact.cause} the team"
            changes = change_of("entry", team.status, fact.cause)
        case events.TeamReturned():
            what = "brought back the team"
            changes = change_of("entry", team.status, "entered")
        case events.BoardsNamed(round=int(round)):
            what = f"named the boards in round {round} for the team"
            changes = _of_players("boards", team.line_ups.get(round, ()), fact.players)
        case events.BoardsNamed():
            what = "changed the default line-up of the team"
            changes = _of_players("squad", team.players, fact.players)
    own = Involvement(own_game=bool(set(directors) & set(team.players)))
    return Entry(f"{what} captained by {{}}", (team.captain,), own, changes)


def _of_players(field: str, old: events.LineUp, new: events.LineUp) -> tuple[Change, ...]:
    def listed(players: events.LineUp) -> Value:
        words = ", ".join("{}" if player else "nobody" for player in players)
        return Value(words or "the default", tuple(filter(None, players)))

    return () if old == new else (Change(field, listed(old), listed(new)),)
