"""A club's calendar."""

from flask import Blueprint

from wyps._events.connection import now
from wyps._services.competitions.calendar import queries
from wyps._services.competitions.calendar.entries import Entry
from wyps._services.web.feeds.ical import page_of
from wyps._services.web.site.pages import clubs

pages = Blueprint("calendar_pages", __name__)

# An evening's event is still to be found under "Coming up" while it goes on.
_STILL_TODAY = 6 * 3_600_000
_MOST_PAST = 30


def _is_past(entry: Entry, time: int) -> bool:
    # A date that was called off stays in view until it comes, so that members notice.
    if entry.is_over:
        return entry.starts_at <= time
    return (entry.ends_at or entry.starts_at) < time - _STILL_TODAY


@pages.get("/clubs/<id>/calendar")
def of_club(id: str) -> str:
    club, read = clubs.read(id), clubs.snapshot(id).read
    public = read(queries.of_club, id)
    entries = read(queries.of_club, id, True) if clubs.is_member(id) else public
    time = read(now)
    coming = [entry for entry in entries if not _is_past(entry, time)]
    past = [entry for entry in entries if _is_past(entry, time)]
    return clubs.club_page(
        "club/calendar.html",
        club,
        coming=coming,
        past=past[::-1][:_MOST_PAST],
        page_of=page_of,
        public={entry.id for entry in public},
    )
