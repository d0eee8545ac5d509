"""The next edition of a tournament that recurs."""

from calendar import monthrange
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from wyps._services.competitions.entry.decide import invited
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.tournaments.events import Period, Recurrence, TournamentCreated
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.ids import derived_id
from wyps._services.players.names import is_house


def next_id(edition: str) -> str:
    return derived_id(edition, "next edition")


def next_edition(tournament: Tournament, now: int) -> TournamentCreated | None:
    """At the first of its times that is still to come."""
    terms = tournament.terms
    if terms.repeat is None or terms.starts_at is None:
        return None
    this = tournament.recurrence or Recurrence(None, 1, terms.starts_at)
    zone = ZoneInfo(terms.timezone)
    # If a director moved this edition, the later ones move with it.
    scheduled = _first_after(this.anchor, terms.repeat, zone, terms.starts_at - 1)
    anchor = this.anchor if scheduled == terms.starts_at else terms.starts_at
    starts_at = _first_after(anchor, terms.repeat, zone, max(now, terms.starts_at))
    days = _local(starts_at, zone).date() - _local(terms.starts_at, zone).date()
    round_starts, earliest = [], starts_at
    for time in terms.round_starts:
        # An hour that the clocks skip must not put the rounds out of order.
        earliest = max(earliest, _shifted(time, zone, days) if time else 0)
        round_starts.append(time and earliest)
    return TournamentCreated(
        tournament.director,
        replace(terms, starts_at=starts_at, round_starts=tuple(round_starts)),
        tournament.co_directors,
        Recurrence(tournament.id, this.edition + 1, anchor),
    )


def invitations_for_next(tournament: Tournament) -> list[InvitationSet]:
    """Those who play in this edition or were invited to it, unless a director removed them."""
    if not (tournament.terms.invitation_only or tournament.terms.unlisted):
        return []
    chosen = {player for player, how in tournament.invitations.items() if how == "personal"}
    return [
        InvitationSet(player, "personal" if player in chosen else "general")
        for player in dict.fromkeys((*invited(tournament), *tournament.active()))
        if not (tournament.was_removed(player) or is_house(player))
    ]


def _first_after(anchor: int, period: Period, zone: ZoneInfo, time: int) -> int:
    return next(start for n in count() if (start := _later(anchor, period, zone, n)) > time)


def _later(anchor: int, period: Period, zone: ZoneInfo, times: int) -> int:
    if period != "monthly":
        return _shifted(anchor, zone, timedelta(days=times * (7 if period == "weekly" else 1)))
    first = _local(anchor, zone).date()
    year, month = divmod(first.year * 12 + first.month - 1 + times, 12)
    day = min(first.day, monthrange(year, month + 1)[1])
    return _shifted(anchor, zone, first.replace(year, month + 1, day) - first)


def _shifted(time: int, zone: ZoneInfo, days: timedelta) -> int:
    """The same time of day by the zone's clocks."""
    return int((_local(time, zone) + days).timestamp()) * 1000 + time % 1000 if days else time


def _local(time: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(time // 1000, zone)
