"""What may happen in a club. Each function gives the facts to store, or none if that is so already.

An `Act` is taken on trust: `commands.act_in` and the audit check its author.
"""

from collections.abc import Collection, Sequence

from wyps._services.clubs import events
from wyps._services.clubs.events import ClubFact, ClubTerms, MemberAdmitted, PlayerParted
from wyps._services.clubs.state import Club
from wyps._services.core.act import Act
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.players.names import is_house

# With those who are invited, so that an invitation can always be accepted.
MOST_MEMBERS = 2000
MOST_REQUESTS = 500
MOST_OFFICERS = 20


def change_terms(club: Club, act: Act, terms: ClubTerms) -> list[ClubFact]:
    return [] if terms == club.terms else [events.ClubTermsChanged(terms, act)]


def join(club: Club, player: str, has_link: bool = False) -> list[ClubFact]:
    """One who is invited or has the link is in at once. Anyone else asks."""
    standing = club.standing_of(player)
    if standing == "member":
        return []
    club.require_open()
    if standing == "removed":
        raise NotAllowed("you were removed from this club: only an officer can invite you back")
    if standing == "invited":
        return [MemberAdmitted(player, "invitation")]
    if has_link:
        _require_room(club, 1)
        return [MemberAdmitted(player, "link")]
    if standing == "asked":
        return []
    if len(club.those("asked")) >= MOST_REQUESTS:
        raise StateConflict(f"{MOST_REQUESTS} requests are waiting for the officers: ask later")
    return [events.MembershipAsked(player)]


def admit(club: Club, act: Act, player: str) -> list[ClubFact]:
    if club.has_member(player):
        return []
    club.require_open()
    if club.standing_of(player) != "asked":
        raise StateConflict("that player has not asked to join: invite them instead")
    _require_room(club, 1)
    return [MemberAdmitted(player, "request", act)]


def invite(club: Club, act: Act, player: str) -> list[ClubFact]:
    """It admits one who has asked, and lets one who was removed come back."""
    if club.standing_of(player) in ("member", "asked"):
        return admit(club, act, player)
    if club.standing_of(player) == "invited":
        return []
    club.require_open()
    _require_no_house_bot([player])
    _require_room(club, 1)
    return [events.MemberInvited(player, act)]


def enrol(club: Club, act: Act, listed: Sequence[str], own: Collection[str]) -> list[ClubFact]:
    """A roster: all or none. Someone who has left or was put out is not asked again.

    Nobody can accept an invitation for the officers' `own` unclaimed accounts, so those are in.
    """
    club.require_open()
    _require_no_house_bot(listed)
    facts: list[ClubFact] = []
    for player in dict.fromkeys(listed):
        if club.standing_of(player) == "asked":
            facts.append(MemberAdmitted(player, "request", act))
        elif player in own and club.standing_of(player) is None:
            facts.append(MemberAdmitted(player, "roster", act))
        elif club.standing_of(player) is None:
            facts.append(events.MemberInvited(player, act))
    _require_room(club, len(facts))
    return facts


def leave(club: Club, player: str) -> list[ClubFact]:
    """It also withdraws a request, and declines an invitation."""
    if club.standing_of(player) not in ("member", "asked", "invited"):
        return []
    _require_another_officer(club, player)
    return [PlayerParted(player, "left")]


def refuse(club: Club, act: Act, player: str) -> list[ClubFact]:
    """A request, or the club's own invitation. The player may ask again."""
    if club.has_member(player):
        raise StateConflict("that player is a member by now: remove them instead")
    is_waiting = club.standing_of(player) in ("asked", "invited")
    return [PlayerParted(player, "refused", act)] if is_waiting else []


def remove(club: Club, act: Act, player: str) -> list[ClubFact]:
    """They can neither ask again nor use the link."""
    if club.standing_of(player) is None:
        raise StateConflict("that player has never been in this club, or asked to be")
    _require_another_officer(club, player)
    return [] if club.standing_of(player) == "removed" else [PlayerParted(player, "removed", act)]


def name_officer(club: Club, act: Act, player: str) -> list[ClubFact]:
    if player in club.officers:
        return []
    if not club.has_member(player):
        raise StateConflict("only a member can be an officer")
    if len(club.officers) >= MOST_OFFICERS:
        raise StateConflict(f"a club can have {MOST_OFFICERS} officers")
    return [events.OfficerNamed(player, act)]


def unname_officer(club: Club, act: Act, player: str) -> list[ClubFact]:
    _require_another_officer(club, player)
    return [events.OfficerUnnamed(player, act)] if player in club.officers else []


def leave_for_good(club: Club, player: str, unfit: Collection[str] = ()) -> list[ClubFact]:
    """On erasure, which cannot be refused. The longest-standing member follows a last officer."""
    if club.officers != (player,):
        return leave(club, player)
    successors = (member for member in club.active() if member != player and member not in unfit)
    return [events.OfficerSucceeded(player, next(successors, None))]


def close(club: Club, act: Act) -> list[ClubFact]:
    return [] if club.status == "closed" else [events.ClubClosed(act)]


def reopen(club: Club, act: Act) -> list[ClubFact]:
    return [] if club.status == "open" else [events.ClubReopened(act)]


def _require_another_officer(club: Club, player: str) -> None:
    if club.officers == (player,):
        raise StateConflict("a club cannot lose its last officer: name another first")


def _require_no_house_bot(players: Sequence[str]) -> None:
    if any(map(is_house, players)):
        raise Invalid("a house bot is no member of any club, and can play in its events anyway")


def _require_room(club: Club, more: int) -> None:
    if more and len(club.active()) + len(club.those("invited")) + more > MOST_MEMBERS:
        raise StateConflict(f"there is no room: a club has at most {MOST_MEMBERS:,} members")
