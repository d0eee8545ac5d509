"""Which dates a tournament has, and how they are written."""

from dataclasses import replace
from datetime import UTC, date, datetime
from xml.etree.ElementTree import fromstring

from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.competitions import entered, started
from tests.support.decisions import START
from tests.support.feeds import atom_in, calendar_in
from wyps._services.competitions.calendar import entries
from wyps._services.competitions.finished import Finished, Place
from wyps._services.competitions.tournaments import recurrence
from wyps._services.competitions.tournaments.events import TournamentEnded
from wyps._services.competitions.tournaments.projection import describe
from wyps._services.competitions.tournaments.state import begin
from wyps._services.core.lines import one_line
from wyps._services.web.feeds import atom, ical

HOUR = 3_600_000
MADE = [("tournament-created", START)]
SITE = "https://wyps.test"


def dates(state, changes=MADE):
    return list(entries.of_tournament(describe(state) | {"name": "Cup"}, changes))


def in_short(found):
    return [(entry.title, (entry.starts_at - START) / HOUR, entry.status) for entry in found]


def test_a_first_round_at_the_start_is_not_listed_twice():
    timetable = (START + HOUR, None, START + 5 * HOUR)
    past = entered("swiss", starts_at=START + HOUR, round_starts=timetable)
    assert in_short(dates(past.state)) == [
        ("Cup", 1, "confirmed"),
        ("Cup: round 3", 5, "confirmed"),
    ]


def test_a_tournament_without_a_time_gets_its_date_when_it_starts():
    assert dates(entered("swiss").state) == []
    (entry,) = dates(started("swiss").state, [*MADE, ("tournament-started", START + HOUR)])
    assert (entry.starts_at, entry.sequence) == (START + HOUR, 1)


def test_rounds_that_will_never_be_played_are_cancelled():
    timetable = tuple(START + n * HOUR for n in range(4))
    past = started("round-robin", starts_at=START, round_starts=timetable)
    assert [e.status for e in dates(past.state)] == ["confirmed"] * 3 + ["cancelled"]
    early = past.and_then(TournamentEnded("finished", None)).state
    found = dates(early, [*MADE, ("tournament-ended", START + HOUR + 1)])
    assert [e.status for e in found] == ["confirmed"] * 2 + ["cancelled"] * 2


def test_a_coming_edition_keeps_its_id_and_its_sequence_rises_when_it_opens():
    first = entered("swiss", starts_at=START, repeat="weekly", timezone="Europe/Prague").state
    moved_often = MADE + [("terms-changed", START)] * 9
    coming = list(entries.of_coming_editions(first, describe(first), moved_often))
    assert [entry.starts_at - START for entry in coming] == [n * 168 * HOUR for n in range(1, 7)]
    assert {(entry.status, entry.tournament) for entry in coming} == {("tentative", first.id)}
    second = begin(recurrence.next_id(first.id), recurrence.next_edition(first, START), START)
    (opened,) = dates(second)
    assert (opened.id, opened.starts_at) == (coming[0].id, coming[0].starts_at)
    assert opened.sequence > coming[0].sequence


def test_every_edition_of_an_arena_lasts_as_long():
    arena = entered("arena", starts_at=START, duration=HOUR, repeat="monthly").state
    found = [*dates(arena), *entries.of_coming_editions(arena, describe(arena), MADE)]
    assert [entry.ends_at - entry.starts_at for entry in found] == [HOUR] * 7


def test_an_empty_calendar_still_has_a_component():
    assert list(calendar_in(ical.written("Cup", [], SITE)).contents["vtimezone"])


def test_days_without_times_end_on_the_day_after_the_last():
    noon = int(datetime(2020, 5, 1, 12, tzinfo=UTC).timestamp() * 1000)
    (entry,) = dates(entered("swiss", starts_at=START).state)
    entry = replace(entry, all_day=True, starts_at=noon, ends_at=noon + 24 * HOUR)
    event = calendar_in(ical.written("Cup", [entry], SITE)).vevent
    assert (event.dtstart.value, event.dtend.value) == (date(2020, 5, 1), date(2020, 5, 3))


@given(st.text(min_size=1, max_size=100))
@example("a\r\nEND:VEVENT\r\nBEGIN:VEVENT")
@example('Zoë; "Cup", 1: \\n \\, C:\\New \x0b\x1b\uffff <b>&amp; ]]> ' + "🏆" * 40)
def test_any_name_stays_one_text_in_both_formats(name):
    name = f"[{name}]"
    (entry,) = dates(entered("swiss", starts_at=START).state)
    (event,) = calendar_in(ical.written(name, [replace(entry, title=name)], SITE)).vevent_list
    assert event.summary.value.replace("\\\N{WORD JOINER}", "\\") == one_line(name)
    result = Finished("tournament/id", name, START, START, [Place(1, name, 2)], 0)
    written = atom.written("club", name, START, [result], SITE)
    (item,) = atom_in(written).entries
    assert item.content[0].value.count("<") == 18
    assert fromstring(written).findtext("{*}entry/{*}title") == one_line(name)


def test_a_feed_without_results_is_as_old_as_its_club():
    feed = atom_in(atom.written("club", "Club", START, [], SITE))
    assert datetime.fromisoformat(feed.feed.updated).timestamp() == START / 1000
