"""Judging what ties a tournament to others: its field against their tables, and its sections."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, assert_never

from wyps._events.event import Event
from wyps._services.audit.findings import Fault, Report, blaming, require
from wyps._services.competitions.tournaments.events import (
    TournamentCreated,
    TournamentEnded,
    TournamentFact,
    TournamentStarted,
)
from wyps._services.competitions.tournaments.stages import (
    championship,
    declining,
    events,
    qualifying,
    rules,
    splitting,
)
from wyps._services.competitions.tournaments.stages.events import AnyStageFact, FormedSection
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.streams import Replayed


class Moment(NamedTuple):
    event: Event
    fact: TournamentFact
    after: Tournament


# Gives another tournament's events. There are none if it is missing.
FindEvents = Callable[[str], Sequence[Event]]


def judge(state: Tournament, fact: AnyStageFact) -> None:
    """All that the tournament's own stream can settle."""
    match fact:
        case events.PlayoffLinked():
            is_passed_on = state.stage.entry_list or not fact.takes
            require(fact.act or is_passed_on, "no director linked that playoff")
        case events.TableTaken():
            link = state.stage.playoffs.get(fact.playoff)
            require(link and link.sent is None, "that playoff was not waiting for it")
            require(state.is_over, "it had not ended")
        case events.PlaceDeclined():
            decide = declining.decline if fact.declined else declining.take_back
            is_right = rules.is_waiting(state) and decide(state, fact.player, fact.act) == [fact]
            require(is_right, "that place could not be given up or taken back")
        case events.FieldQualified():
            require(rules.is_waiting(state), "it was not waiting for a field")
        case events.PlayerMoved():
            allowed = splitting.move(state, fact.act, fact.player, fact.section)
            require(allowed == [fact], "that player was in that section already")
        case events.SectionsFormed() | events.LateEntryPlaced():
            is_right = fact in splitting.place_players(state)
            require(is_right, "the entries and the rules give other sections")
        case events.PlayersAssigned():
            is_new = state.status == "open" and not (state.entrants or state.terms.qualifiers)
            require(is_new or state.stage.entry_list == fact.entry_list, "it is not that section")
        case events.ChampionshipSet():
            require(state.terms.qualifiers or not fact.is_extra, "it is no playoff")
        case _:
            assert_never(fact)


def needed_by(tournament: Tournament) -> list[str]:
    """The tournaments that `judge_ties` asks for. A section is asked for through its entry list."""
    sources = tournament.terms.qualifiers if tournament.stage.qualified else ()
    sections = tournament.stage.sections
    return [*(each.tournament for each in sources), *(each.tournament for each in sections)]


def judge_ties(id: str, find: FindEvents) -> None:
    """Its ties to other tournaments. Its own stream must have passed `judge` first."""
    known: dict[str, list[Moment]] = {}

    def history(id: str) -> list[Moment]:
        if id not in known:
            known[id] = list(_moments(find(id)))
        if not known[id]:
            raise Fault(f"it depends on {TOURNAMENTS.stream(id)}, which is missing")
        return known[id]

    moments = history(id)
    for (_, _, before), (event, fact, after) in pairwise(moments):
        with blaming(event):
            match fact:
                case events.FieldQualified():
                    _judge_field(before, fact, moments[event.version :], event.time, history)
                case events.SectionsFormed():
                    for section in fact.sections:
                        _judge_section(after, section, history(section.tournament))
                case TournamentEnded(status="finished"):
                    for section in after.stage.sections:
                        has_ended = any(m.after.is_over for m in history(section.tournament))
                        require(has_ended, f"section {section.number} had not ended")
    for section in moments[-1].after.stage.sections:
        require(
            set(history(section.tournament)[-1].after.entrants) == set(section.players),
            f"{TOURNAMENTS.stream(section.tournament)} has other players than its entry list sent",
        )


def judge_together(tournaments: Sequence[Tournament]) -> None:
    """Those of one record, which shows them all at one moment. It may lack some of their ties."""
    held = {each.id: each for each in tournaments}

    def load(ids: list[str]) -> championship.Members:
        return {id: held[id] for id in ids if id in held}

    for each in tournaments:
        _judge_standing(each, championship.connected(each.id, load))
        for section in (s for s in each.stage.sections if s.tournament in held):
            _judge_links(each, section, held[section.tournament])


def _judge_standing(tournament: Tournament, members: championship.Members) -> None:
    stream, said = TOURNAMENTS.stream(tournament.id), tournament.stage.standing
    lacking = {n for each in members.values() for n in championship.neighbours(each)} - {*members}
    due = championship.standing_of(members)[tournament.id]
    if lacking:
        heads = {each.stage.championship for each in members.values()}
        is_right = len(heads) == 1 and said.championship is not None
        # It is extra only beside an older playoff, to which its sources would be linked too.
        sources = (members.get(each.tournament) for each in tournament.terms.qualifiers)
        may_be_extra = not any(s and s.stage.playoffs.keys() == {tournament.id} for s in sources)
    else:
        is_right, may_be_extra = said.championship == due.championship, due.is_extra
    require(is_right, f"{stream} is not in the championship that its ties give")
    require(
        may_be_extra if said.is_extra else not due.is_extra,
        f"{stream} is wrong about whether it gives the trophies",
    )


def _judge_links(entry_list: Tournament, formed: FormedSection, section: Tournament) -> None:
    for playoff, link in entry_list.stage.playoffs.items():
        own = section.stage.playoffs.get(playoff)
        require(
            (own.takes if own else ()) == splitting.share_of(formed, link.takes),
            f"{TOURNAMENTS.stream(section.id)} does not send on what its entry list promised",
        )
    for playoff, link in section.stage.playoffs.items():
        require(
            link.is_its_own or playoff in entry_list.stage.playoffs,
            f"no director linked {TOURNAMENTS.stream(section.id)} to {playoff}",
        )


def add_to(report: Report, state: Tournament, name: Callable[[str], str], of: str) -> None:
    """What a record's ties establish."""
    stage = state.stage
    if stage.qualified:
        report.established.append(
            f"The field and the seeding{of} follow from the tables of its sources, as they stood "
            "when it started."
        )
        if missed := ", ".join(map(name, stage.qualified.unavailable)):
            report.unchecked.append(f"That {missed} could not be entered: the server's word.")
    if stage.is_extra:
        report.unchecked.append(f"That an older playoff gives the trophies{of}: the server's word.")
    if stage.sections:
        report.established.append(
            f"The sections{of} follow from the entries, the ratings and the directors' moves."
        )
    if stage.entry_list and not of:
        report.unchecked.append(
            f"Who was put in this section: verify the record of tournament {stage.entry_list}."
        )
    for playoff in () if of else stage.playoffs:
        report.unchecked.append(f"Who went on from it: verify the record of tournament {playoff}.")


def _moments(stream: Sequence[Event]) -> Iterator[Moment]:
    return (Moment(*step) for step in TOURNAMENTS.replay(stream))


def _judge_field(
    playoff: Tournament,
    fact: events.FieldQualified,
    later: Sequence[Moment],
    time: int,
    history: Callable[[str], list[Moment]],
) -> None:
    versions = {table.tournament: table.version for table in fact.tables}

    def as_it_was(id: str) -> Replayed[Tournament]:
        event, _, state = history(id)[: versions.get(id)][-1]
        return Replayed(event.head, state)

    sources = qualifying.sources_of(playoff, as_it_was)
    due = qualifying.qualify(playoff, sources, fact.unavailable)
    require(fact == due, "the tables of its sources give another field")
    for source in sources:
        link = source.tournament.stage.playoffs.get(playoff.id)
        require(
            link and source.top in (each.top for each in link.takes),
            f"no director of {TOURNAMENTS.stream(source.tournament.id)} sent on that many",
        )
    for table in fact.tables:
        stream, past = TOURNAMENTS.stream(table.tournament), history(table.tournament)
        sent = tuple(each.player for each in fact.field if each.tournament == table.tournament)
        taken = [moment.fact for moment in past[table.version :][:1]]
        require(
            taken == [events.TableTaken(playoff.id, sent)],
            f"{stream} does not say that its table was taken at event {table.version}",
        )
        is_cancelled = any(moment.after.status == "cancelled" for moment in later)
        is_linked = playoff.id in past[-1].after.stage.playoffs
        require(is_linked or is_cancelled, f"{stream} has let go of a playoff that stands")
    following = later[0].fact if later else None
    require(isinstance(following, TournamentStarted | TournamentEnded), "it did not start then")
    if not getattr(following, "act", None):
        require((qualifying.due_at(playoff, sources) or time + 1) <= time, "its start was not due")


def _judge_section(entry_list: Tournament, section: FormedSection, past: list[Moment]) -> None:
    created, *rest = (moment.fact for moment in past)
    assert isinstance(created, TournamentCreated)
    start = next((m for m in past if isinstance(m.fact, TournamentStarted)), None)
    require(
        created == splitting.creation(entry_list, section, created.terms.name)
        and rest[:1] == [splitting.assignment(entry_list, section.players)]
        and start
        and start.after.seeding == section.players,
        f"{TOURNAMENTS.stream(section.tournament)} has other players or terms than its entry list",
    )
