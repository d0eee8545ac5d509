"""Changing the teams of a tournament or a league."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions import commands as competitions
from wyps._services.competitions import consent
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import CompetitionKind
from wyps._services.competitions.teams import decide
from wyps._services.competitions.teams.decide import AboutPlayer, Host
from wyps._services.competitions.teams.events import SquadFact, TeamEntered, TeamReturned
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players
from wyps._services.players import roles
from wyps._services.players.names import is_house

Kind = CompetitionKind[Any, Any]
# The team, who acts, and their act if they do so as a director.
Decision = Callable[[Host, str, str, Act | None], Sequence[SquadFact]]


def enter(
    transaction: Transaction,
    kind: Kind,
    id: str,
    director: str,
    asked: Mapping[str, Any],
    team: str | None = None,
) -> Replayed[Any]:
    """Enter a team with its players, or change this one. `asked` has names."""
    connection = transaction.begin()
    store.lock(connection, kind.streams.stream(id))
    host: Host = kind.streams.load(connection, id).state
    act = competitions.act_in(transaction, host, director, asked.get("reason"))
    decide.require_teams(host)
    _require_own_teams(host)
    fact = replace(_wanted(connection, host, team, asked), act=act)
    with _naming_players(connection):
        if decide.check_entry(host, fact):
            _require_of_its_club(connection, host, fact)
            _enter_people(transaction, kind, host, director, fact)
        return competitions.change(transaction, kind, id, lambda now: decide.enter(now, fact))


def _require_own_teams(host: Host) -> None:
    if decide.is_division(host):
        raise StateConflict("a division's teams are its league's: change them there")


def _wanted(
    connection: Connection, host: Host, id: str | None, asked: Mapping[str, Any]
) -> TeamEntered:
    namesake = _called(connection, host, asked["name"]) if "name" in asked else None
    known = host.teams.get(id) if id else host.teams.by_id.get(namesake or "")
    squad = tuple(players.ids_of(connection, asked.get("players", ())))
    squad = squad or (known.players if known else ())
    # A playing captain who is dropped from the squad stops being captain.
    stays = known and (known.captain in squad or known.captain not in known.players)
    usual = known.captain if known and stays and "captain" not in asked else squad[0]
    captain = players.named_in(connection, asked.get("captain")) or usual
    club = asked.get("club", known and known.club)
    if known is None:
        id, name = derived_id(host.id, "team", len(host.teams.by_id)), asked["name"].strip()
        return TeamEntered(id, texts.keep(connection, name), squad, captain, club)
    name = known.name
    if id and "name" in asked:
        name = texts.keep_if_new(connection, asked["name"].strip(), known.name)
    wanted = TeamEntered(id or namesake or "", name, squad, captain, club)
    # A new team may have an existing team's name only if it repeats the request that made it.
    if namesake not in (id, None) and (id or wanted != decide.as_entered(wanted.team, known)):
        raise StateConflict("name: another team in this competition has that name")
    return wanted


def _called(connection: Connection, host: Host, name: str) -> str | None:
    """A team that left before the start does not keep its name from another."""
    teams = {id: host.teams.by_id[id].name for id in (*host.teams.active(), *host.teams.seeding)}
    written = texts.read(connection, teams.values(), hidden_too=True)
    wanted = name.casefold().split()
    return next((id for id in teams if written[teams[id]].casefold().split() == wanted), None)


def _require_of_its_club(connection: Connection, host: Host, fact: TeamEntered) -> None:
    """Someone who has left the club since they were picked may play on."""
    if fact.club is None:
        return
    if (club := CLUBS.find(connection, fact.club)) is None:
        raise Invalid("club: there is no such club")
    known = host.teams.by_id.get(fact.team)
    picked = {known.captain, *known.players} if known and known.club == fact.club else set()
    new = {fact.captain, *fact.players} - picked
    if is_house(fact.captain):
        raise Invalid("captain: a club's team needs one of its members as captain")
    strangers = {p for p in new if not (club.state.has_member(p) or is_house(p))}
    consent.refuse(connection, strangers, "this is a club's team, so first bring {} into the club")


def _enter_people(
    transaction: Transaction, kind: Kind, host: Host, director: str, fact: TeamEntered
) -> None:
    """By the ordinary commands, so that all the rules of entry and consent hold for a squad."""
    connection, known = transaction.begin(), host.teams.by_id.get(fact.team)
    new = [player for player in fact.players if not (known and player in known.players)]
    after = competitions.enter_listed(transaction, kind, host.id, director, dict.fromkeys(new))
    have_left = set(new) - set(after.state.active())
    for name in sorted(players.names_of(connection, have_left).values()):
        try:
            competitions.admit(transaction, kind, host.id, director, None, name)
        except StateConflict as refusal:
            raise StateConflict(f"{name}: {refusal}") from None
    if fact.captain not in fact.players and not (known and known.captain == fact.captain):
        consent.require_no_block(connection, director, [fact.captain])


def _as_captain(
    transaction: Transaction,
    kind: Kind,
    id: str,
    caller: str,
    team: str,
    reason: str | None,
    decision: Decision,
) -> Replayed[Any]:
    """What a captain can do, and a director can do for any team."""

    def decided(host: Host) -> Sequence[SquadFact]:
        may_direct = caller in host.directors or roles.is_moderator(transaction.begin(), caller)
        if decide.is_captain(host, team, caller):
            try:
                return decision(host, team, caller, None)
            except NotAllowed:
                # What is beyond a captain may still be open to them as a director.
                if not may_direct:
                    raise
        act = competitions.act_in(transaction, host, caller, reason) if may_direct else None
        decide.require_captain(host, team, caller, act)
        return decision(host, team, caller, act)

    with _naming_players(transaction.begin()):
        return competitions.change(transaction, kind, id, decided)


def come_or_go(
    transaction: Transaction,
    kind: Kind,
    id: str,
    caller: str,
    team: str,
    reason: str | None,
    how: Decision,
) -> Replayed[Any]:
    def decision(host: Host, team: str, by: str, act: Act | None) -> Sequence[SquadFact]:
        facts = how(host, team, by, act)
        _require_own_teams(host)
        if any(isinstance(fact, TeamReturned) for fact in facts):
            _require_name_free(transaction.begin(), host, team)
        return facts

    return _as_captain(transaction, kind, id, caller, team, reason, decision)


def _require_name_free(connection: Connection, host: Host, team: str) -> None:
    digest = host.teams.by_id[team].name
    name = texts.read(connection, [digest], hidden_too=True)[digest]
    if _called(connection, host, name) not in (team, None):
        raise StateConflict("another team has taken its name: a director must rename that one")


def name_boards(
    transaction: Transaction, kind: Kind, id: str, caller: str, team: str, asked: Mapping[str, Any]
) -> Replayed[Any]:
    def decision(host: Host, team: str, by: str, act: Act | None) -> Sequence[SquadFact]:
        named = tuple(players.named_in(transaction.begin(), name) for name in asked["players"])
        return decide.name_boards(host, team, by, act, asked.get("round"), named)

    return _as_captain(transaction, kind, id, caller, team, asked.get("reason"), decision)


@contextmanager
def _naming_players(connection: Connection) -> Iterator[None]:
    try:
        yield
    except AboutPlayer as refusal:
        name = players.names_of(connection, [refusal.player])[refusal.player]
        raise StateConflict(refusal.words.format(name)) from None
