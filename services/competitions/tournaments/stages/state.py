"""A tournament's place among others, as its own events leave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar, assert_never

from wyps._services.competitions.tournaments.stages import events
from wyps._services.competitions.tournaments.stages.events import (
    AnyStageFact,
    Assigned,
    FieldQualified,
    FormedSection,
    Qualifier,
)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Link:
    """To a playoff, as its source knows it."""

    takes: tuple[Qualifier, ...]
    takes_trophies: bool
    # It was made after the source had ended, so the players never signed up for it.
    is_late: bool
    # A director made it here, and it was not passed on by an entry list.
    is_its_own: bool = False
    # Those who went on, once the playoff has started.
    sent: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Stage:
    championship: str | None = None
    playoffs: Mapping[str, Link] = field(default_factory=dict)
    # Of a playoff.
    declined: Mapping[str, Literal["withdrew", "removed"]] = field(default_factory=dict)
    qualified: FieldQualified | None = None
    is_extra: bool = False
    # Of an entry list.
    moved: Mapping[str, int] = field(default_factory=dict)
    sections: tuple[FormedSection, ...] = ()
    # Of a section.
    entry_list: str | None = None

    @property
    def gives_trophies(self) -> bool:
        return not (self.is_extra or any(link.takes_trophies for link in self.playoffs.values()))

    @property
    def standing(self) -> events.ChampionshipSet:
        return events.ChampionshipSet(self.championship, self.is_extra)

    def section_of(self, player: str) -> FormedSection | None:
        return next((section for section in self.sections if player in section.players), None)


def evolve(stage: Stage, fact: AnyStageFact, *, is_over: bool, keeps_trophies: bool) -> Stage:
    match fact:
        case events.ChampionshipSet():
            return replace(stage, championship=fact.championship, is_extra=fact.is_extra)
        case events.PlayoffLinked():
            known = stage.playoffs.get(fact.playoff) or Link((), not keeps_trophies, is_over)
            changed = replace(known, takes=fact.takes, is_its_own=bool(fact.act))
            link = changed if fact.takes else None
            return replace(stage, playoffs=_with(stage.playoffs, fact.playoff, link))
        case events.TableTaken():
            link = replace(stage.playoffs[fact.playoff], sent=fact.players)
            return replace(stage, playoffs=_with(stage.playoffs, fact.playoff, link))
        case events.PlaceDeclined():
            cause: Literal["withdrew", "removed"] = "removed" if fact.act else "withdrew"
            declined = _with(stage.declined, fact.player, cause if fact.declined else None)
            return replace(stage, declined=declined)
        case events.FieldQualified():
            return replace(stage, qualified=fact)
        case events.PlayerMoved():
            return replace(stage, moved=_with(stage.moved, fact.player, fact.section))
        case events.SectionsFormed():
            return replace(stage, sections=fact.sections)
        case events.LateEntryPlaced():
            sections = tuple(
                replace(s, players=(*s.players, fact.player)) if s.number == fact.section else s
                for s in stage.sections
            )
            return replace(stage, sections=sections)
        case events.PlayersAssigned():
            return replace(stage, entry_list=fact.entry_list)
        case _:
            assert_never(fact)


def entered_by(fact: AnyStageFact) -> tuple[Assigned, ...]:
    if isinstance(fact, FieldQualified):
        return tuple(Assigned(each.player, each.rating) for each in fact.field)
    return fact.players if isinstance(fact, events.PlayersAssigned) else ()


def _with(items: Mapping[str, Value], key: str, value: Value | None) -> dict[str, Value]:
    """None takes the key out."""
    if value is None:
        return {other: kept for other, kept in items.items() if other != key}
    return {**items, key: value}
