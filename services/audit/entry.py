"""Judging a player's own entry to a tournament or a league."""

from collections.abc import Sequence
from typing import Protocol

from wyps._services.audit.findings import require
from wyps._services.competitions.competition import Competition
from wyps._services.competitions.entry.decide import invite_by_link
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.players.names import is_house


class Entered(Protocol):
    @property
    def player(self) -> str: ...

    @property
    def pending(self) -> bool: ...


def judge_own_entry(fact: Entered, due: Sequence[object]) -> None:
    """`due` is what joining gives. It has refused already whoever the terms keep out."""
    needs_approval = any(getattr(each, "pending", False) for each in due)
    # A next edition takes its house bots from the one before.
    is_approved = is_house(fact.player) or not needs_approval
    require(fact.pending or is_approved, "no director approved that entry")


def judge_invitation(competition: Competition, fact: InvitationSet) -> None:
    """One without an act came by the link. That the player had it is the server's word."""
    is_by_link = [fact] == invite_by_link(competition, fact.player)
    require(fact.act or is_by_link, "no director gave that invitation")
