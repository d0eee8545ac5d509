"""The facts in a player's vacation stream. Stored for ever: see docs/formats.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VacationStarted:
    automatic: bool


@dataclass(frozen=True)
class VacationEnded:
    # How much of it the platform was down, which is not taken from the allowance.
    outage: int


@dataclass(frozen=True)
class AutomaticVacationChosen:
    allowed: bool


VacationFact = VacationStarted | VacationEnded | AutomaticVacationChosen

FACTS: dict[str, type[VacationFact]] = {
    "vacation-started": VacationStarted,
    "vacation-ended": VacationEnded,
    "automatic-vacation-chosen": AutomaticVacationChosen,
}
