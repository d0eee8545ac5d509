"""What the site calls things."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from wyps._engine import variants
from wyps._engine.bots.levels import LEVELS
from wyps._services.competitions.leagues import timetable

_VARIANT_NAMES = {
    "standard": ("The 2009 rules", "One shared rack. The first connection wins."),
    "modern": ("Modern rules", "A rack each, straight words turn all, and atari."),
    "full-board": ("Full board", "Play on until no cell is empty."),
    "arithmetic": ("Arithmetic", "Digits in a constant step, such as 147."),
    "prime": ("Primes", "Digits that make a prime, such as 3533."),
}


class Variant(NamedTuple):
    name: str
    summary: str
    sizes: tuple[int, ...]


VARIANTS = {
    id: Variant(*_VARIANT_NAMES.get(id, (id, "")), variants.VARIANTS[id].sizes)
    for id in (*_VARIANT_NAMES, *variants.VARIANTS)
}
VARIANT_NAMES = [(id, variant.name) for id, variant in VARIANTS.items()]
BOTS = dict(
    zip(
        LEVELS,
        (
            "Short words, and misses a lot",
            "Everyday words, a fair fight",
            "Knows the short odd words",
            "Weighs your best replies",
            "Reads the whole board, quickly",
            "Looks as far as time allows",
        ),
        strict=True,
    )
)
FORMATS = {"swiss": "Swiss", "round-robin": "Round robin", "knockout": "Knockout", "arena": "Arena"}
WEEKDAYS = timetable.WEEKDAYS
STATUSES = {
    "open": "Open",
    "playing": "In play",
    "between-seasons": "Between seasons",
    "finished": "Finished",
    "cancelled": "Cancelled",
}
ABSENCES = {
    "pending": "awaiting approval",
    "no-shows": "did not turn up",
    "not-checked-in": "did not check in",
    "not-admitted": "not admitted",
    "no-team": "in no team",
    "unavailable": "cannot be entered",
    "idle": "no move, not confirmed",
}
# Each one's name, its column's heading, and its meaning.
TIEBREAKS = {
    "buchholz-cut-1": ("Buchholz cut 1", "BH−1", "The opponents' points, less the lowest."),  # noqa: RUF001
    "buchholz": ("Buchholz", "BH", "The sum of the opponents' points."),
    "sonneborn-berger": ("Sonneborn-Berger", "SB", "The points of the opponents beaten."),
    "head-to-head": ("head-to-head", "H2H", "Place among the tied, by their own games; 1 is best."),
    "wins": ("wins", "Wins", "Games won by playing, so without byes and forfeits."),
    "round-reached": ("round reached", "Reached", "How far the player came."),
}
GOALS = {"win-in-1": "Win in one", "win-in-2": "Win in two"}
GRADES = {1: "First steps", 2: "Easy", 3: "Middling", 4: "Hard", 5: "Fiendish"}

# Durations are in milliseconds, here as everywhere but in the API.
_SECOND, _MINUTE, _HOUR, _DAY = 1000, 60_000, 3_600_000, 86_400_000
LITTLE_GOLEM_CLOCK = {"initial": 240 * _HOUR, "increment": 36 * _HOUR, "cap": 240 * _HOUR}
CLOCKS = (
    {"initial": 5 * _MINUTE, "increment": 10 * _SECOND},
    {"initial": 15 * _MINUTE, "increment": 10 * _SECOND},
    {"initial": 30 * _MINUTE, "increment": 30 * _SECOND},
    {"initial": 72 * _HOUR, "increment": 24 * _HOUR, "cap": 168 * _HOUR},
    LITTLE_GOLEM_CLOCK,
)

_ENDINGS = {
    "connection": "by connection",
    "resignation": "by resignation",
    "time": "on time",
    "reported": "at a real board",
    "forfeit": "by forfeit",
    "passing": "on passes",
    "ruling": "by a ruling",
    "deadline": "at the deadline",
}


def in_largest_unit(time: int) -> tuple[float, int]:
    """A duration as a number and the length of its unit."""
    unit = next((unit for unit in (_DAY, _HOUR, _MINUTE) if time and time % unit == 0), _SECOND)
    return time / unit if time % unit else time // unit, unit


def duration(time: int, *, days: bool = True) -> str:
    number, unit = in_largest_unit(time)
    if unit == _DAY:
        return counted(number, "day") if days else f"{number * 24} h"
    return f"{number} { {_HOUR: 'h', _MINUTE: 'min', _SECOND: 's'}[unit] }"


def clock(control: Mapping[str, Any] | None) -> str:
    if not control:
        return "No clock"
    text = duration(control["initial"], days=False)
    if control["increment"]:
        text += f" + {duration(control['increment'], days=False)}"
    cap = control.get("cap") and f"up to {duration(control['cap'], days=False)}"
    return ", ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in (text, cap) if part)


def counted(number: float, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def outcome(game: Mapping[str, Any]) -> str:
    """Of a game or a pairing that is over."""
    if not game["winner"]:
        return f"No result: {game['reason']}"
    return f"{game[game['winner']]} won {_ENDINGS.get(game['reason'], '')}".strip()


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"


FILTERS: dict[str, Callable[..., str]] = {
    "variant": lambda id: VARIANTS[id].name,
    "profile": lambda name: f"/players/{quote(name, safe='')}",
    "sentence": lambda text: f"{text[:1].upper()}{text[1:].rstrip('.')}.",
    "number": lambda value: f"{value:g}",
    "prefixed": lambda value, prefix: f"{prefix}{value}",
    "longest": lambda lists: max(lists, key=len),
    "clock": clock,
    "counted": counted,
    "duration": duration,
    "ordinal": ordinal,
    "outcome": outcome,
}
