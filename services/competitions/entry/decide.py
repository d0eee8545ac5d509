"""Who may enter by themselves, and who is invited. The verifier and the pages ask this too."""

from collections.abc import Sequence

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import Competition
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.entry.terms import ratings_in_words
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.players.names import is_house

MOST_INVITED = 1000


def require_eligible(competition: Competition, kind: str, player: str, rating: int) -> None:
    """For a player's own entry. `kind` is what the refusal calls the competition."""
    terms, invitation = competition.terms, competition.invitations.get(player)
    # A house bot never enters by itself: a director named it, for this edition or an earlier one.
    if invitation == "personal" or is_house(player):
        return
    if invitation != "taken-back" and player in competition.everyone():
        return
    if terms.invitation_only and invitation != "general" and player not in competition.directors:
        why = "yours was taken back" if invitation else "ask a director for one"
        raise NotAllowed(f"this {kind} is by invitation: {why}")
    if not terms.allows_rating(rating):
        limits = ratings_in_words(terms.min_rating, terms.max_rating)
        raise NotAllowed(f"this {kind} is for players rated {limits}, and your rating is {rating}")


def needs_no_approval(competition: Competition, player: str) -> bool:
    return player in competition.directors or competition.invitations.get(player) == "personal"


def invited(competition: Competition) -> list[str]:
    return [player for player, how in competition.invitations.items() if how != "taken-back"]


def awaited(competition: Competition) -> list[str]:
    """Those who are invited, and are not in it."""
    active = set(competition.active())
    return [p for p in invited(competition) if not (p in active or competition.was_removed(p))]


def insiders(competition: Competition) -> list[str]:
    """Those who find it in lists even if it is unlisted."""
    return sorted({*competition.directors, *competition.everyone(), *invited(competition)})


def invite(competition: Competition, act: Act, players: Sequence[str]) -> list[InvitationSet]:
    """All or none. Those who are in it need no invitation."""
    active = set(competition.active())
    new = [
        player
        for player in dict.fromkeys(players)
        if player not in active and competition.invitations.get(player) != "personal"
    ]
    if any(map(is_house, new)):
        raise Invalid("players: a house bot takes no invitation: put it on a roster")
    if any(map(competition.was_removed, new)):
        raise StateConflict("a player who was removed cannot be invited: take them back instead")
    if new:
        competition.require_not_over()
    if len({*invited(competition), *new}) > MOST_INVITED:
        raise StateConflict(f"at most {MOST_INVITED} players can be invited")
    return [InvitationSet(player, "personal", act) for player in new]


def invite_by_link(competition: Competition, player: str) -> list[InvitationSet]:
    is_needed = competition.terms.invitation_only and player not in competition.directors
    if not is_needed or player in invited(competition) or player in competition.active():
        return []
    competition.require_not_over()
    return [InvitationSet(player, "general")]


def take_back(competition: Competition, act: Act, player: str) -> list[InvitationSet]:
    if player not in invited(competition):
        return []
    competition.require_not_over()
    if player in competition.active():
        raise StateConflict("that player has entered already: remove them instead")
    return [InvitationSet(player, "taken-back", act)]
