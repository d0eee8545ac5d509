"""The fact that tournaments and leagues both store. See docs/formats.md before changing it."""

from dataclasses import dataclass
from typing import Literal

from wyps._services.competitions.acts import Act

# `personal`: a director chose this player, so neither rating limits nor approval apply to them.
# `general`: they came by a link or were in the edition before, and every other term applies.
Invitation = Literal["personal", "general", "taken-back"]


@dataclass(frozen=True)
class InvitationSet:
    player: str
    invitation: Invitation
    # None if they came by the link, or if it is carried over from the edition before.
    act: Act | None = None
