"""A tournament's terms: their defaults, and which go together."""

from dataclasses import fields
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from wyps._engine.errors import either
from wyps._services.competitions.entry import terms as entry_terms
from wyps._services.competitions.teams.limits import MOST_TEAMS
from wyps._services.competitions.tournaments.events import Format, Terms, TieBreak
from wyps._services.competitions.tournaments.formats.catalogue import FORMATS, rules_of
from wyps._services.competitions.tournaments.stages import rules as stages
from wyps._services.core.refusals import Invalid
from wyps._services.games.clock import SLOW
from wyps._services.games.events import TimeControl
from wyps._services.lexicons.boards import checked_board

DEFAULT_CLOCK = TimeControl(initial=15 * 60_000, increment=10_000)
DEFAULT_FIRST_MOVE = 5 * 60_000

MOST_GAMES_AT_ONCE = 1000

TIEBREAKS: dict[Format, tuple[TieBreak, ...]] = {
    name: rules.tiebreaks for name, rules in FORMATS.items()
}

_ONLY_FOR = {
    term: [name for name in FORMATS if term in FORMATS[name].own_terms]
    for rules in FORMATS.values()
    for term in rules.own_terms
}
_DEFAULTS = {field.name: field.default for field in fields(Terms)}


def with_defaults(**given: Any) -> Terms:
    given = {name: value for name, value in given.items() if value is not None}
    clock = given.setdefault("clock", DEFAULT_CLOCK)
    given.setdefault("first_move_within", usual_first_move_limit(clock))
    # Teams that are level on match points and board points share a rank, unless more is asked for.
    given.setdefault("tiebreaks", () if "boards" in given else TIEBREAKS[given["format"]])
    given.setdefault("lexicon", checked_board(given["variant"], given["size"]).lexicon.digest)
    return checked(Terms(**given))


def usual_first_move_limit(clock: TimeControl) -> int:
    # A slow game that still has time is never ended unless the organiser asks for that.
    return clock.initial if clock.initial >= SLOW else min(clock.initial, DEFAULT_FIRST_MOVE)


def checked(terms: Terms) -> Terms:
    checked_board(terms.variant, terms.size)
    entry_terms.check(terms)
    stages.check(terms)
    for name, formats in _ONLY_FOR.items():
        if name not in rules_of(terms).own_terms and getattr(terms, name) != _DEFAULTS[name]:
            raise Invalid(f"{name}: this is for {_a(either(formats))} only")
    for name in rules_of(terms).needed_terms:
        if getattr(terms, name) is None:
            raise Invalid(f"{name}: {_a(terms.format)} needs this")
    for name in rules_of(terms).unfit_terms:
        if getattr(terms, name) != _DEFAULTS[name]:
            raise Invalid(f"{name}: this does not apply to {_a(terms.format)}")
    for name in ("review_pairings", "round_starts", "rest"):
        if terms.all_at_once and getattr(terms, name):
            raise Invalid(f"{name}: with all_at_once there is nothing between the rounds")
    for name in ("first_table", "round_length"):
        if not terms.over_the_board and getattr(terms, name) != _DEFAULTS[name]:
            raise Invalid(f"{name}: this needs over_the_board")
    if unfit := [name for name in terms.tiebreaks if name not in rules_of(terms).tiebreaks]:
        raise Invalid(f"tiebreaks: {unfit[0]} does not apply to {_a(terms.format)}")
    if len(set(terms.tiebreaks)) < len(terms.tiebreaks):
        raise Invalid("tiebreaks: each can be named only once")
    if terms.best_of % 2 == 0:
        raise Invalid("best_of: the number must be odd, so that a match has a winner")
    if terms.first_move_within > terms.clock.initial:
        raise Invalid("first_move_within: this cannot be more than the clock's initial time")
    if terms.repeat and terms.starts_at is None:
        raise Invalid("repeat: a tournament that recurs needs starts_at")
    if terms.timezone != "UTC" and terms.timezone not in _timezones():
        raise Invalid(f"timezone: this is not the name of a time zone{_meant(terms.timezone)}")
    times = [time for time in (terms.starts_at, *terms.round_starts) if time is not None]
    if times != sorted(times):
        raise Invalid("round_starts: the times must be in order, and none before starts_at")
    most = largest_field(terms)
    if max(terms.min_players, terms.max_players or 0) > most:
        raise Invalid(f"this {terms.format} can take at most {most} players")
    if terms.min_players > (terms.max_players or most):
        raise Invalid("min_players: this cannot be more than max_players")
    return terms


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _meant(given: str) -> str:
    city = given.strip().rpartition("/")[2].replace(" ", "_").casefold()
    alike = sorted(zone for zone in _timezones() if zone.rpartition("/")[2].casefold() == city)
    return f". Did you mean {' or '.join(alike)}?" if alike else ", such as Europe/London"


@cache
def _timezones() -> set[str]:
    # That one would mean whatever each worker's machine is set to.
    return available_timezones() - {"localtime"}


def largest_field(terms: Terms) -> int:
    most = rules_of(terms).largest_field
    most = most if terms.boards else _within_games_at_once(terms, most)
    return min(most * len(terms.sections), stages.LARGEST_ENTRY_LIST) if terms.sections else most


def most_teams(terms: Terms) -> int:
    return _within_games_at_once(terms, MOST_TEAMS)


def _within_games_at_once(terms: Terms, most: int) -> int:
    games_of_two = terms.cycles * (terms.boards or 1)
    while terms.all_at_once and games_of_two * most * (most - 1) // 2 > MOST_GAMES_AT_ONCE:
        most -= 1
    return most
