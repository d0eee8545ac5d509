"""Judging a league's events again: who was placed where, and from which tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import assert_never

from wyps._events.event import Event, Head
from wyps._services.audit import entry, hosting, teams, timetables
from wyps._services.audit.chains import in_time_order
from wyps._services.audit.findings import Fault, blaming, require
from wyps._services.audit.proceedings import Proceedings, Ruling
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.leagues import decide, events, log, timetable
from wyps._services.competitions.leagues.events import Division, LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.teams.events import TeamFact

_MOST_CYCLES = 100

FindDivision = Callable[[str], Proceedings | None]


@dataclass
class Seasons:
    head: Head
    state: League
    rulings: list[Ruling] = field(default_factory=list)
    # Those of the latest season that was followed into its tournaments.
    divisions: dict[str, Proceedings] = field(default_factory=dict)


def judged(
    stream: Iterable[Event], find: FindDivision, season: int | None = None, first_season: int = 0
) -> Seasons:
    """It follows one season into its divisions, or else every season from `first_season` on."""
    found: Seasons | None = None
    for event in in_time_order(stream):
        with blaming(event):
            fact = LEAGUES.fact(event)
            before = found.state if found else None
            if isinstance(fact, events.LeagueCreated | events.LeagueTermsChanged):
                # With no room in a division, placing the players would never end.
                require(min(fact.terms.group_size, fact.terms.branching) > 0, "it has no room")
                # With no weeks between rounds, the search for the next day of play would never end.
                require(
                    0 < fact.terms.round_weeks <= timetable.MOST_WEEKS, "its timetable has no days"
                )
                require(fact.terms.cycles <= _MOST_CYCLES, "it plans too many rounds")
            if found is None:
                state = LEAGUES.begin(LEAGUES.id_of(event.stream), fact, event.time)
                found = Seasons(event.head, state)
            else:
                _judge(found, fact, event.time)
                found.head, found.state = event.head, LEAGUES.evolve(found.state, fact, event.time)
            number = len(found.state.seasons)
            is_wanted = season in (None, number) and number >= first_season
            if isinstance(fact, events.SeasonStarted) and is_wanted:
                found.divisions = {
                    d.tournament: _division(found.state, d, find) for d in fact.divisions
                }
            if before:
                hosting.judge_alone(before, fact, found.state)
            if act := getattr(fact, "act", None):
                is_director = act.by in (before or found.state).directors
                require(is_director or act.as_moderator, "its author is no director")
                found.rulings.append(Ruling(event, act, log.entry(before, fact)))
    assert found is not None
    return found


def _judge(found: Seasons, fact: LeagueFact, time: int) -> None:
    league = found.state
    followed = [
        found.divisions[d.tournament] for d in league.divisions if d.tournament in found.divisions
    ]
    match fact:
        case events.SeasonStarted():
            require((decide.due_at(league) or time + 1) <= time, "no season was due")
            are_the_last = [*map(_unordered, fact.tables)] == [*map(_unordered, league.divisions)]
            require(are_the_last, "its tables are not of the last season's divisions")
            for table, division in zip(fact.tables, followed, strict=False):
                orders = [decide.order_of(end) for end in division.endings]
                require(table.field in orders, f"{division.head.stream} ended in another order")
            placed = decide.season_after(league, fact.tables, list(league.members), time).divisions
            require(fact.divisions == placed, "the tables and the rules give other divisions")
            timetables.judge_season(league, fact, time)
        case events.LeagueTermsChanged():
            timetables.judge_move(league, fact.terms, time, followed)
        case events.SeasonEnded():
            is_over = all(division.endings for division in followed)
            require(league.status == "playing" and is_over, "a division had not ended")
        case events.MemberLeft(act=None, cause="inactive"):
            endings = (end for division in followed for end in division.endings)
            was_idle = any(fact.player in decide.idle_members(league, [end]) for end in endings)
            require(league.seasons and (was_idle or not followed), "that member was not inactive")
        case events.MemberLeft(act=None):
            require(decide.withdraw(league, fact.player) == [fact], "no director removed them")
        case events.MemberJoined(act=None):
            entry.judge_own_entry(fact, decide.join(league, fact.player, fact.rating))
        case InvitationSet():
            entry.judge_invitation(league, fact)
        case TeamFact():
            teams.judge_squad(league, fact)
        case events.LeagueEnded(act=None):
            field = decide.field_of(league, league.active())
            had_to_end = decide.has_had_its_seasons(league) or len(field) < 2
            require(had_to_end, "no director ended it, and it had seasons and players left")
        case (
            events.LeagueCreated()
            | events.LeagueDirectorsNamed()
            | OfficersSet()
            | events.MemberJoined()
            | events.MemberConfirmed()
            | events.MemberLeft()
            | events.SeededByHand()
            | events.StartOrdered()
            | events.LeagueEnded()
        ):
            pass
        case _:
            assert_never(fact)


def _unordered(division: Division) -> tuple[str, int, list[str]]:
    return division.tournament, division.level, sorted(division.field)


def _division(league: League, division: Division, find: FindDivision) -> Proceedings:
    if (found := find(division.tournament)) is None:
        raise Fault(f"it starts tournament/{division.tournament}, which is missing")
    created, deadline = found.created, league.seasons[-1].deadline
    table = decide.first_table(league, division)
    terms = decide.division_terms(league.terms, created.terms.name, deadline, table)
    require(
        (created.league, created.director, created.terms, sorted(found.state.seeding))
        == (league.id, league.director, terms, sorted(division.players)),
        f"{found.head.stream} has other players or terms than the season gives it",
    )
    teams.judge_division(league, division, found.at_start)
    return found
