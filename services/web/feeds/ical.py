"""A calendar as iCalendar (RFC 5545)."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from icalendar import Calendar, Event, Timezone, TimezoneStandard, vDuration, vText

from wyps._services.competitions.calendar.entries import Entry
from wyps._services.core.lines import one_line
from wyps._services.web.feeds.values import lasting_id, moment

MEDIA_TYPE = "text/calendar"
_REFRESH = timedelta(hours=1)


def page_of(entry: Entry) -> str:
    return f"/leagues/{entry.league}" if entry.league else f"/tournaments/{entry.tournament}"


def written(name: str, entries: Sequence[Entry], site: str) -> bytes:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//WYPS//Calendar//EN")
    # Each of these as RFC 7986 has it, and as older programs do.
    for field in ("name", "x-wr-calname"):
        calendar.add(field, _text(name))
    calendar.add("refresh-interval", vDuration(_REFRESH), {"value": "DURATION"})
    calendar.add("x-published-ttl", vDuration(_REFRESH))
    for entry in entries:
        calendar.add_component(_event(entry, site + page_of(entry)))
    if not entries:
        calendar.add_component(_utc())
    return bytes(calendar.to_ical())


def _event(entry: Entry, page: str) -> Event:
    event, start = Event(), moment(entry.starts_at)
    event.add("uid", str(lasting_id(entry.id)))
    event.add("summary", _text(entry.title))
    event.add("dtstart", start.date() if entry.all_day else start)
    if entry.ends_at:
        end = moment(entry.ends_at)
        event.add("dtend", end.date() + timedelta(days=1) if entry.all_day else end)
    event.add("status", entry.status.upper())
    event.add("sequence", entry.sequence)
    event.add("dtstamp", moment(entry.changed_at))
    event.add("url", page)
    # Some programs do not show the URL.
    event.add("description", page)
    return event


def _text(text: str) -> vText:
    # icalendar would read a backslash before N as a line break.
    return vText(one_line(text).replace("\\N", "\\\N{WORD JOINER}N"))


def _utc() -> Timezone:
    """A calendar must have a component, and this one shows as nothing."""
    zone, always = Timezone(), TimezoneStandard()
    zone.add("tzid", "UTC")
    always.add("dtstart", datetime(1970, 1, 1))
    always.add("tzoffsetfrom", timedelta())
    always.add("tzoffsetto", timedelta())
    zone.add_component(always)
    return zone
