"""What may happen in a league. Each function gives the facts to store, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import NOW, Listed, co_directors
from wyps._services.competitions.entry import terms as entry_terms
from wyps._services.competitions.entry.decide import needs_no_approval, require_eligible
from wyps._services.competitions.leagues import events, placement, timetable
from wyps._services.competitions.leagues.events import (
    Division,
    LeagueEnded,
    LeagueFact,
    LeagueTerms,
    MemberLeft,
)
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.teams import leagues as teams
from wyps._services.competitions.teams.standings import team_standings
from wyps._services.competitions.tournaments import terms as tournament_terms
from wyps._services.competitions.tournaments.events import Terms
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.games.events import TimeControl
from wyps._services.players.names import is_house

MOST_MEMBERS = 512
_HOUR = 3_600_000
LITTLE_GOLEM_CLOCK = TimeControl(initial=240 * _HOUR, increment=36 * _HOUR, cap=240 * _HOUR)


def with_defaults(**given: Any) -> LeagueTerms:
    given = {name: value for name, value in given.items() if value is not None}
    clock = given.setdefault("clock", LITTLE_GOLEM_CLOCK)
    given.setdefault("first_move_within", tournament_terms.usual_first_move_limit(clock))
    given.setdefault("tiebreaks", tournament_terms.TIEBREAKS["round-robin"])
    if given.get("over_the_board"):
        given.setdefault("deadline_rule", "no-result")
    given.setdefault("all_at_once", not timetable.is_asked_for(given))
    given["round_starts"] = timetable.tidied(given.get("round_starts", ()))
    days = given.get("round_days", ())
    given["round_days"] = tuple(day for day in timetable.WEEKDAYS if day in days)
    usual_places = 2 if given.get("group_size", LeagueTerms.group_size) >= 6 else 1
    given.setdefault("up", usual_places)
    given.setdefault("down", usual_places)
    return _checked(LeagueTerms(**given))


def _checked(terms: LeagueTerms) -> LeagueTerms:
    entry_terms.check(terms)
    timetable.check(terms)
    if terms.up + terms.down > terms.group_size:
        raise Invalid("up: with those who go down, this cannot be more than group_size")
    if terms.up * terms.branching > terms.group_size - terms.up:
        raise Invalid("up: more players would come up than a division has room for")
    # One more than a group, for the player who would otherwise be left over.
    largest = tournament_terms.most_teams if terms.boards else tournament_terms.largest_field
    if terms.group_size + 1 > largest(division_terms(terms, terms.name, 0)):
        raise Invalid("group_size: a division would have too many games at once")
    return terms


def division_terms(terms: LeagueTerms, name: str, deadline: int, first_table: int = 1) -> Terms:
    shared = ("variant", "size", "clock", "first_move_within", "tiebreaks", "rated", "vacation")
    kept = {
        field: getattr(terms, field)
        for field in (*shared, "exchange", "allow_bots", "cycles", "all_at_once", "deadline_rule")
    }
    # The other terms of entry stay with the league, since nobody enters a division by themselves.
    kept |= {"unlisted": terms.unlisted, "club": terms.club, "open_to_all": terms.open_to_all}
    kept |= {"timezone": terms.timezone, "boards": terms.boards}
    if not terms.all_at_once:
        kept["round_starts"] = terms.round_starts
    if terms.over_the_board:
        kept |= {"over_the_board": True, "first_table": first_table}
    return tournament_terms.with_defaults(
        name=name, format="round-robin", deadline=deadline, lexicon=terms.lexicon, **kept
    )


def first_table(league: League, division: Division) -> int:
    """The divisions of a season may share a room, so their tables are numbered through."""
    above = league.divisions[: league.divisions.index(division)]
    return 1 + sum(len(other.field) // 2 for other in above) * (league.terms.boards or 1)


def create(director: str, asked: Mapping[str, Any]) -> LeagueFact:
    return events.LeagueCreated(with_defaults(**asked), Act(director))


def change_terms(league: League, act: Act, changes: Mapping[str, Any]) -> list[LeagueFact]:
    """A term that is set to None goes back to its default."""
    asked = {**vars(league.terms), **changes}
    asked["round_starts"] = timetable.tidied(asked["round_starts"] or (), league.terms.round_starts)
    # Dates that are given during a season are for that season only.
    ahead = {**changes, "round_starts": ()} if league.status == "playing" else changes
    if timetable.is_asked_for(ahead) and "all_at_once" not in changes:
        asked["all_at_once"] = False
    new = with_defaults(**asked)
    if new == league.terms:
        return []
    if not entry_terms.only_present_it(entry_terms.differing(league.terms, new)):
        league.require_not_over()
    if league.seasons and new.starts_at != league.terms.starts_at:
        raise StateConflict("starts_at is for the first season, which has started")
    return [events.LeagueTermsChanged(new, act)]


def require_feasible(league: League | None, fact: LeagueFact, now: int) -> None:
    if isinstance(fact, events.LeagueCreated | events.LeagueTermsChanged):
        timetable.require_feasible(league, fact.terms, now)


def name_directors(league: League, act: Act, players: Sequence[str]) -> list[LeagueFact]:
    named = co_directors(league, act, players)
    return [] if named == league.co_directors else [events.LeagueDirectorsNamed(named, act)]


def join(league: League, player: str, rating: int, is_bot: bool = False) -> list[LeagueFact]:
    if player in league.members or player in league.pending:
        return []
    if is_bot and not league.terms.allow_bots:
        raise NotAllowed("this league does not allow bots")
    if league.former.get(player) == "removed":
        raise NotAllowed("a director has removed you from this league")
    require_eligible(league, "league", player, rating)
    _require_room(league, 1)
    # Someone who has a place in the latest season is coming back, and needs no approval.
    is_approved = needs_no_approval(league, player) or league.division_of(player) is not None
    return [events.MemberJoined(player, rating, pending=league.terms.approval and not is_approved)]


def admit(league: League, act: Act, player: str, rating: int) -> list[LeagueFact]:
    if player in league.members:
        return []
    if player not in league.pending and league.former.get(player) not in ("removed", "inactive"):
        raise StateConflict(
            "that player has not asked to join, and only a player who was removed or dropped "
            "can be taken back"
        )
    _require_room(league, 1)
    return [events.MemberJoined(player, league.pending.get(player, rating), act)]


def enter_listed(league: League, act: Act, listed: Mapping[str, Listed]) -> list[LeagueFact]:
    """All or none. Someone who has left is not put back in."""
    new = listed.keys() - league.members.keys() - league.former.keys()
    _require_room(league, len(new))
    if league.terms.over_the_board and any(map(is_house, new)):
        raise Invalid("a house bot cannot play at a real board")
    return [
        events.MemberJoined(player, entry.rating, act)
        for player, entry in listed.items()
        if player in new
        or (
            not league.seasons
            and entry.rating_was_given
            and league.members.get(player, entry.rating) != entry.rating
        )
    ]


def _require_room(league: League, more: int) -> None:
    league.require_not_over()
    if len(league.members) + more > MOST_MEMBERS:
        raise StateConflict(f"there is no room: a league can have {MOST_MEMBERS} members")


def confirm(league: League, player: str) -> list[LeagueFact]:
    league.require_not_over()
    if player not in league.members:
        raise StateConflict("you are not a member of this league: join it first")
    return [] if player in league.confirmed else [events.MemberConfirmed(player)]


def withdraw(league: League, player: str) -> list[LeagueFact]:
    if player not in league.members and player not in league.pending:
        return []
    league.require_not_over()
    return [MemberLeft(player, "withdrew")]


def remove(league: League, act: Act, player: str) -> list[LeagueFact]:
    if league.former.get(player) == "removed":
        return []
    league.require_not_over()
    if player not in league.everyone():
        raise StateConflict("that player has not joined this league")
    return [MemberLeft(player, "removed", act)]


def seed_by_hand(league: League, act: Act, players: Sequence[str]) -> list[LeagueFact]:
    if league.status != "open":
        raise StateConflict("only the first season can be seeded by hand")
    if len(set(players) & league.members.keys()) < len(players):
        raise Invalid("players: name only members of the league, and each once")
    return [] if tuple(players) == league.by_hand else [events.SeededByHand(tuple(players), act)]


def order_start(
    league: League, act: Act, season: int, divisions: Sequence[Tournament] = ()
) -> list[LeagueFact]:
    """The season is named, so that a late second click cannot cut a later break short."""
    if season <= len(league.seasons) or league.is_start_ordered:
        return []
    league.require_not_over()
    if league.status == "playing" or season != len(league.seasons) + 1:
        raise StateConflict(f"season {season} cannot start before season {season - 1} has ended")
    idle = idle_members(league, divisions)
    playing = len(field_of(league, [player for player in league.members if player not in idle]))
    if league.terms.boards and playing < 2:
        raise StateConflict(f"too few teams: {playing} with players, and 2 are needed")
    if len(league.members) < 2:
        raise StateConflict(f"too few players: {len(league.members)} have joined, and 2 are needed")
    if len(league.members) - len(idle) < 2:
        raise StateConflict(
            f"too few players: {len(idle)} of the {len(league.members)} members made no move last "
            "season and have not confirmed, and 2 are needed"
        )
    return [events.StartOrdered(act)]


def cancel(league: League, act: Act) -> list[LeagueFact]:
    if league.status == "cancelled":
        return []
    league.require_not_over()
    return [LeagueEnded("cancelled", f"a {act.role} cancelled it", act)]


def due_at(league: League) -> int | None:
    """When the next season should start."""
    if league.is_over or league.status == "playing":
        return None
    if league.is_start_ordered or has_had_its_seasons(league):
        return NOW
    if not league.seasons:
        return league.terms.starts_at
    return (league.seasons[-1].ended_at or 0) + league.terms.season_break


def has_had_its_seasons(league: League) -> bool:
    return league.terms.seasons is not None and len(league.seasons) >= league.terms.seasons


def advance(league: League, divisions: Sequence[Tournament], now: int) -> list[LeagueFact]:
    """`divisions` are the latest season's tournaments as they stand, corrections included."""
    if league.is_over or not all(division.is_over for division in divisions):
        return []
    if league.status == "playing":
        last = [LeagueEnded("finished")] if has_had_its_seasons(league) else []
        return [events.SeasonEnded(), *last]
    due = due_at(league)
    if due is None or due > now:
        return []
    if has_had_its_seasons(league):
        return [LeagueEnded("finished")]
    dropped = idle_members(league, divisions)
    facts: list[LeagueFact] = [MemberLeft(player, "inactive") for player in dropped]
    members = [player for player in league.members if player not in dropped]
    if (playing := len(field_of(league, members))) < 2:
        season, kind = len(league.seasons) + 1, "teams" if league.terms.boards else "players"
        cause = f"too few {kind}: {playing} for season {season}, and 2 are needed"
        return [*facts, LeagueEnded("finished" if league.seasons else "cancelled", cause)]
    return [*facts, season_after(league, tables_of(league, divisions), members, now)]


def tables_of(league: League, divisions: Sequence[Tournament]) -> tuple[Division, ...]:
    return tuple(
        replace(division, teams=order) if division.teams else replace(division, players=order)
        for division, order in zip(league.divisions, map(order_of, divisions), strict=True)
    )


def order_of(division: Tournament) -> tuple[str, ...]:
    """Its teams or its players, from the top of its table."""
    of_teams = tuple(row.team for row in team_standings(division))
    return of_teams or tuple(row.player for row in standings(division))


def field_of(league: League, members: Sequence[str]) -> list[str]:
    """The teams that these members make up, or else they themselves. The best are first."""
    if league.terms.boards:
        return teams.best_first(league, teams.squads(league, members))
    by_hand = {} if league.seasons else {player: n for n, player in enumerate(league.by_hand)}
    return sorted(members, key=lambda p: (by_hand.get(p, len(by_hand)), -league.members[p]))


def idle_members(league: League, divisions: Sequence[Tournament]) -> list[str]:
    """Those who had a turn, made no move all season, and have not confirmed."""
    if league.terms.over_the_board:
        # Its members need not ever sign in, so they could not confirm.
        return []
    had_a_turn, played = set(), set()
    for division in divisions:
        for pair in division.pairs() if division.status != "cancelled" else ():
            if result := division.results.get(pair.game or ""):
                seats = {"black": pair.black, "white": pair.white}
                had_a_turn |= {pair.black, pair.white if result.moved else None}
                # A director's ruling that a game was played, such as on a real board, counts too.
                is_ruled_played = result.played and result.reason in ("ruling", "reported")
                played |= {seats[colour] for colour in (seats if is_ruled_played else result.moved)}
    idle = had_a_turn - played - league.confirmed
    return [player for player in league.members if player in idle and not is_house(player)]


def season_after(
    league: League, tables: tuple[Division, ...], members: list[str], now: int
) -> events.SeasonStarted:
    field, squads = field_of(league, members), teams.squads(league, members)
    placed = {each for division in league.divisions for each in division.field}
    levels = placement.place(
        league.terms, tables, set(field), [e for e in field if e not in placed]
    )

    def division(level: int, group: int, chosen: Sequence[str]) -> Division:
        id = derived_id(league.id, len(league.seasons) + 1, level, group)
        if not league.terms.boards:
            return Division(id, level, tuple(chosen))
        return Division(id, level, tuple(p for team in chosen for p in squads[team]), tuple(chosen))

    new = tuple(
        division(level, group, chosen)
        for level, groups in enumerate(levels, 1)
        for group, chosen in enumerate(groups)
    )
    dates = timetable.dates(league.terms, now, timetable.rounds_of(league.terms, new))
    return events.SeasonStarted(new, timetable.deadline(league.terms, now, dates), tables, dates)
