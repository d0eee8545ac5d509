"""How a director's acts on stages read in the public log."""

from wyps._services.competitions.tournaments.stages import events
from wyps._services.competitions.tournaments.stages.events import StageFact


def wording(fact: StageFact) -> tuple[str, tuple[str, ...]]:
    match fact:
        case events.PlayoffLinked():
            tops = (
                f"the top {each.top}" + (f" of section {each.section}" if each.section else "")
                for each in fact.takes
            )
            return f"had {' and '.join(tops) or 'nobody'} go on to a playoff", ()
        case events.PlaceDeclined():
            return "passed {} over" if fact.declined else "let {} qualify again", (fact.player,)
        case events.PlayerMoved(section=None):
            return "left the section of {} to their rating", (fact.player,)
        case events.PlayerMoved():
            return f"moved {{}} to section {fact.section}", (fact.player,)
    raise ValueError(f"{type(fact).__name__} is no act of a director in a tournament")
