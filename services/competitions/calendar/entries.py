"""The dates that a competition's terms and past give. Times are milliseconds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from wyps._services.competitions.tournaments import recurrence
from wyps._services.competitions.tournaments.state import Tournament, begin

Kind = Literal["start", "round", "season", "deadline"]
Status = Literal["confirmed", "tentative", "cancelled"]
Fields = Mapping[str, Any]

# The types of event that can add, move or cancel a date.
TOURNAMENT_CHANGES = (
    "tournament-created",
    "terms-changed",
    "tournament-started",
    "sections-formed",
    "tournament-ended",
    "tournament-reopened",
)
LEAGUE_CHANGES = (
    "league-created",
    "terms-changed",
    "season-started",
    "season-ended",
    "league-ended",
)
COMING_EDITIONS = 6
# An edition is in the calendar before it has a stream. Its sequence must rise when it gets one.
_SEQUENCES_FOR_AN_EDITION = 1000


@dataclass(frozen=True)
class Entry:
    # It stays the same when the entry moves, and in every calendar that has it.
    id: str
    kind: Kind
    title: str
    starts_at: int
    ends_at: int | None
    # Of results from elsewhere only the days are known.
    all_day: bool
    status: Status
    # Its tournament or season has finished, or was cancelled.
    is_over: bool
    # It rises whenever the entry may have changed, which it last did at `changed_at`.
    sequence: int
    changed_at: int
    # One of these is its page.
    tournament: str | None
    league: str | None


def of_tournament(tournament: Fields, changes: Sequence[tuple[str, int]]) -> Iterator[Entry]:
    """From its summary, and the type and time of each of its `TOURNAMENT_CHANGES`."""
    id, name, status = tournament["id"], tournament["name"] or "Unnamed", tournament["status"]
    times, length = dict(changes), tournament["round_length"]
    over_at = times.get("tournament-ended") if status in ("finished", "cancelled") else None

    def entry(part: str, kind: Kind, title: str, time: int, lasting: int | None = None) -> Entry:
        is_off = status == "cancelled" or (kind != "start" and time > (over_at or time))
        return Entry(
            id=f"tournament-{id}{part}",
            kind=kind,
            title=title,
            starts_at=time,
            ends_at=time + lasting if lasting else None,
            all_day=bool(tournament["imported_at"]),
            status="cancelled" if is_off else "confirmed",
            is_over=over_at is not None,
            sequence=(tournament["edition"] - 1) * _SEQUENCES_FOR_AN_EDITION + len(changes) - 1,
            changed_at=changes[-1][1],
            tournament=id,
            league=None,
        )

    start = tournament["starts_at"]
    if tournament["imported_at"]:
        if start:
            yield entry("", "start", name, start, (tournament["last_day"] or start) - start)
        return
    # A director may start it before its time, or it may never have had one.
    started_at = times.get("tournament-started") or times.get("sections-formed")
    start = min(filter(None, (start, started_at)), default=None)
    timetable = dict(enumerate(tournament["round_starts"], 1))
    # An entry list has the start for its sections. Once they are formed, they have the rest.
    if start and not tournament["entry_list"]:
        is_first_round = timetable.get(1) == start
        ends_at = tournament["ends_at"]
        lasting = ends_at - start if ends_at else length if is_first_round else None
        yield entry("", "start", name, start, lasting)
    if tournament["sections"] and started_at:
        return
    for round, time in timetable.items():
        if time and (round, time) != (1, start):
            timed = entry(f"-round-{round}", "round", f"{name}: round {round}", time, length)
            is_beyond = round > (tournament["planned_rounds"] or round)
            yield replace(timed, status="cancelled") if is_beyond else timed
    if tournament["deadline"]:
        yield entry("-deadline", "deadline", f"{name}: deadline", tournament["deadline"])


def of_coming_editions(
    tournament: Tournament, summary: Fields, changes: Sequence[tuple[str, int]]
) -> Iterator[Entry]:
    """Those after an open edition, with the ids that they will have. Their page is that one's."""
    for _ in range(COMING_EDITIONS):
        if not (created := recurrence.next_edition(tournament, 0)):
            return
        tournament = begin(recurrence.next_id(tournament.id), created, 0)
        dates = {term: getattr(created.terms, term) for term in ("starts_at", "round_starts")}
        if created.terms.duration:
            dates["ends_at"] = dates["starts_at"] + created.terms.duration
        for entry in of_tournament({**summary, **dates, "id": tournament.id}, changes):
            yield replace(entry, status="tentative", tournament=summary["id"])


def of_league(
    league: Fields, changes: Sequence[tuple[str, int]], expected: Sequence[int | None]
) -> Iterator[Entry]:
    """From its document, its `LEAGUE_CHANGES`, and the dates of its next season's rounds."""
    id, name, seasons = league["id"], league["name"] or "Unnamed", league["seasons"]
    is_cancelled = league["status"] == "cancelled"
    ended = {season["number"] for season in seasons if season["ended_at"]}

    def entry(season: int, kind: Kind, time: int, status: Status, round: int = 0) -> Entry:
        part = f"round {round}" if round else "deadline" if kind == "deadline" else "start"
        return Entry(
            id=f"league-{id}-season-{season}-{part.replace(' ', '-')}",
            kind=kind,
            title=f"{name}: season {season}, {part}",
            starts_at=time,
            ends_at=None,
            all_day=False,
            status=status,
            is_over=is_cancelled or season in ended,
            sequence=len(changes) - 1,
            changed_at=changes[-1][1],
            tournament=None,
            league=id,
        )

    def unless_over(time: int, over_at: int | None) -> Status:
        return "cancelled" if over_at and time > over_at else "confirmed"

    for season in seasons:
        number, deadline = season["number"], season["deadline"]
        over_at = season["ended_at"] or (changes[-1][1] if is_cancelled else None)
        yield entry(number, "season", season["started_at"], "confirmed")
        for round, time in enumerate(season["round_starts"], 1):
            if time:
                yield entry(number, "round", time, unless_over(time, over_at), round)
        yield entry(number, "deadline", deadline, unless_over(deadline, over_at))

    number, coming = len(seasons) + 1, league["next_season_at"]
    if is_cancelled and not seasons:
        # What was announced is called off, and does not just vanish.
        coming = league["starts_at"]
    elif is_cancelled and seasons[-1]["ended_at"]:
        coming = seasons[-1]["ended_at"] + league["season_break"]
    if coming:
        yield entry(number, "season", coming, "cancelled" if is_cancelled else "confirmed")
    for round, time in enumerate(expected, 1):
        if time:
            # How many rounds there are depends on who is in it at the start.
            yield entry(number, "round", time, "tentative", round)
