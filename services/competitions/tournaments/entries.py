"""Deciding who is in. Each function gives the facts to store, or none if that is so already."""

from collections.abc import Mapping

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.entry.decide import needs_no_approval, require_eligible
from wyps._services.competitions.tournaments import terms
from wyps._services.competitions.tournaments.arena import decide as arena
from wyps._services.competitions.tournaments.events import (
    PlayerCheckedIn,
    PlayerEntered,
    PlayerLeft,
    RoundSkipped,
    TournamentFact,
)
from wyps._services.competitions.tournaments.stages import declining
from wyps._services.competitions.tournaments.stages.rules import is_waiting, require_takes_entries
from wyps._services.competitions.tournaments.state import Entrant, Tournament
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.players.names import is_house

NO_SHOWS_ALLOWED = 1


def join(
    tournament: Tournament, player: str, rating: int, is_bot: bool = False
) -> list[TournamentFact]:
    if is_waiting(tournament):
        return declining.take_back(tournament, player, None)
    entrant = tournament.entrants.get(player)
    if entrant is None:
        require_takes_entries(tournament)
    if entrant and entrant.status in ("entered", "pending"):
        return arena.come_back(tournament, player)
    if entrant and entrant.status == "removed":
        raise NotAllowed("a director has removed you from this tournament")
    if is_bot and not (entrant or tournament.terms.allow_bots):
        raise NotAllowed("this tournament does not allow bots")
    if tournament.league and tournament.teams.seeding and not entrant:
        raise StateConflict("this is a division of teams: join its league, to be picked for one")
    require_eligible(tournament, "tournament", player, rating)
    _require_room(tournament, [player])
    pending = tournament.terms.approval and not (entrant and entrant.in_table)
    pending = pending and not needs_no_approval(tournament, player)
    return [PlayerEntered(player, entrant.rating if entrant else rating, pending)]


def admit(tournament: Tournament, act: Act, player: str) -> list[TournamentFact]:
    """Approve an entry, or take back someone whom a director or the rules put out."""
    if is_waiting(tournament):
        return declining.take_back(tournament, player, act)
    entrant = _entrant(tournament, player)
    if entrant.status == "entered":
        return []
    if entrant.status == "withdrew":
        raise StateConflict("this player has withdrawn, and only they can come back")
    _require_room(tournament, [player], by_director=True)
    return [PlayerEntered(player, entrant.rating, act=act)]


def enter_listed(
    tournament: Tournament, act: Act | None, listed: Mapping[str, Listed]
) -> list[TournamentFact]:
    """All or none. Someone who has left is not put back in."""
    tournament.require_not_over()
    facts: list[TournamentFact] = []
    new = []
    for player, entry in listed.items():
        entrant = tournament.entrants.get(player)
        if entrant is None or entrant.status == "pending":
            new.append(player)
        elif not (
            (tournament.status, entrant.status) == ("open", "entered")
            and entry.rating_was_given
            and entry.rating != entrant.rating
        ):
            continue
        facts.append(PlayerEntered(player, entry.rating, act=act))
    if new:
        _require_room(tournament, new)
    return facts


def withdraw(tournament: Tournament, player: str) -> list[TournamentFact]:
    if is_waiting(tournament):
        return declining.decline(tournament, player, None)
    entrant = tournament.entrants.get(player)
    if entrant is None or entrant.status not in ("entered", "pending"):
        return []
    tournament.require_not_over()
    return [PlayerLeft(player, "withdrew")]


def remove(tournament: Tournament, act: Act, player: str) -> list[TournamentFact]:
    if is_waiting(tournament):
        return declining.decline(tournament, player, act)
    if _entrant(tournament, player).status == "removed":
        return []
    tournament.require_not_over()
    return [PlayerLeft(player, "removed", act)]


def check_in(tournament: Tournament, player: str, act: Act | None) -> list[TournamentFact]:
    entrant = _entrant(tournament, player)
    if entrant.checked_in:
        return []
    if tournament.status != "open" or not tournament.terms.check_in:
        raise StateConflict("this tournament is not taking check-ins")
    if entrant.status not in ("entered", "pending"):
        raise StateConflict("join the tournament again first")
    return [PlayerCheckedIn(player, act)]


def skip(
    tournament: Tournament, player: str, act: Act | None, round: int, skipped: bool
) -> list[TournamentFact]:
    if (round in _entrant(tournament, player).skips) == skipped:
        return []
    tournament.require_not_over()
    if tournament.terms.format != "swiss" and not tournament.terms.boards:
        raise StateConflict("a round can be skipped only in a Swiss, or in a team")
    if round <= len(tournament.rounds):
        raise StateConflict(f"round {round} has been paired already")
    if round > (tournament.planned_rounds or tournament.terms.rounds or round):
        raise Invalid(f"round: this tournament has no round {round}")
    return [RoundSkipped(player, round, skipped, act)]


def withdraw_absentees(tournament: Tournament) -> list[TournamentFact]:
    """An arena pauses them instead."""
    return [
        PlayerLeft(player, "no-shows")
        for player in ([] if tournament.is_over or tournament.floor else tournament.active())
        if len(tournament.entrants[player].no_shows) > NO_SHOWS_ALLOWED
    ]


def _entrant(tournament: Tournament, player: str) -> Entrant:
    if player not in tournament.entrants:
        raise StateConflict("that player has not entered this tournament")
    return tournament.entrants[player]


def _require_room(tournament: Tournament, players: list[str], by_director: bool = False) -> None:
    tournament.require_not_over()
    if tournament.terms.over_the_board and any(map(is_house, players)):
        raise Invalid("a house bot cannot play at a real board")
    format, table = tournament.terms.format, tournament.by_rating()
    new = set(players) - set(table)
    if tournament.status == "playing" and format == "knockout":
        in_this_round = {
            p
            for round in tournament.rounds[-1:]
            for pair in round
            for p in (pair.black, pair.white)
        }
        if not (by_director and in_this_round.issuperset(players)):
            raise StateConflict(
                "the knockout has started: only a director can bring a player back, "
                "within the same round"
            )
    # A squad can grow at any time.
    is_closed = format == "round-robin" and not tournament.terms.boards
    if tournament.status == "playing" and is_closed and new:
        raise StateConflict("the tournament has started, and a round robin takes no late entries")
    most, cap = terms.largest_field(tournament.terms), tournament.terms.max_players
    if cap and len(tournament.active()) + len(players) > cap:
        raise StateConflict(f"there is no room: the tournament is limited to {cap} players")
    if len(table) + len(new) > most:
        raise StateConflict(
            f"there is no room: this {format} can be paired for at most {most} players"
        )
