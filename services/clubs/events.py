"""The facts in a club's stream. Stored for ever: see docs/formats.md before changing one."""

from dataclasses import dataclass
from typing import Literal

from wyps._services.core.act import Act

# An officer admits by `request` or `roster`. A player comes by `invitation` or `link`.
Way = Literal["request", "roster", "invitation", "link"]
Parting = Literal["left", "refused", "removed"]


@dataclass(frozen=True)
class ClubTerms:
    """Both are salted hashes of texts."""

    name: str
    description: str | None = None


@dataclass(frozen=True)
class ClubCreated:
    terms: ClubTerms
    act: Act


@dataclass(frozen=True)
class ClubTermsChanged:
    terms: ClubTerms
    act: Act


@dataclass(frozen=True)
class MembershipAsked:
    player: str


@dataclass(frozen=True)
class MemberInvited:
    player: str
    act: Act


@dataclass(frozen=True)
class MemberAdmitted:
    player: str
    way: Way
    act: Act | None = None


@dataclass(frozen=True)
class PlayerParted:
    """It ends a membership, a request or an invitation, and any office."""

    player: str
    cause: Parting
    act: Act | None = None


@dataclass(frozen=True)
class OfficerNamed:
    player: str
    act: Act


@dataclass(frozen=True)
class OfficerUnnamed:
    player: str
    act: Act


@dataclass(frozen=True)
class OfficerSucceeded:
    """The last officer erased their account. With no `successor`, the club closes."""

    player: str
    successor: str | None


@dataclass(frozen=True)
class ClubClosed:
    act: Act


@dataclass(frozen=True)
class ClubReopened:
    act: Act


ClubFact = (
    ClubCreated
    | ClubTermsChanged
    | MembershipAsked
    | MemberInvited
    | MemberAdmitted
    | PlayerParted
    | OfficerNamed
    | OfficerUnnamed
    | OfficerSucceeded
    | ClubClosed
    | ClubReopened
)

FACTS: dict[str, type[ClubFact]] = {
    "club-created": ClubCreated,
    "terms-changed": ClubTermsChanged,
    "membership-asked": MembershipAsked,
    "member-invited": MemberInvited,
    "member-admitted": MemberAdmitted,
    "player-parted": PlayerParted,
    "officer-named": OfficerNamed,
    "officer-unnamed": OfficerUnnamed,
    "officer-succeeded": OfficerSucceeded,
    "club-closed": ClubClosed,
    "club-reopened": ClubReopened,
}
