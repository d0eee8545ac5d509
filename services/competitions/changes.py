"""What an act changed, from what to what. The log and `wyps verify` word it alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from wyps._services.competitions.labels import label_of
from wyps._services.games.past import seconds, written_time

_TIMES = ("starts_at", "round_starts", "deadline", "until")
_DURATIONS = (
    "first_move_within",
    "rest",
    "countdown",
    "round_length",
    "duration",
    "bot_wait",
    "season_length",
    "season_break",
)
_UNITS = {"day": 86_400_000, "hour": 3_600_000, "minute": 60_000}


@dataclass(frozen=True)
class Value:
    """Words with a `{}` for each of `players`, or else the hash of a text."""

    words: str = ""
    players: tuple[str, ...] = ()
    text: str | None = None

    def worded(self, name_of: Callable[[str], str], text_of: Callable[[str], str]) -> str:
        if self.text:
            return text_of(self.text)
        return self.words.format(*map(name_of, self.players)) if self.players else self.words


class ChangeView(TypedDict):
    field: str
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class Change:
    field: str
    old: Value
    new: Value

    def view(self, name_of: Callable[[str], str], text_of: Callable[[str], str]) -> ChangeView:
        old, new = (value.worded(name_of, text_of) for value in (self.old, self.new))
        label = "Co-directors" if self.field == "co_directors" else label_of(self.field)
        return ChangeView(field=self.field, label=label, old=old, new=new)


def change_of(field: str, old: object, new: object) -> tuple[Change, ...]:
    """Of a term, or of any other plain value. Nothing if it has stayed the same."""
    return () if old == new else (Change(field, _value(field, old), _value(field, new)),)


def changes_of_terms(before: object, after: object) -> tuple[Change, ...]:
    old, new = vars(before), vars(after)
    return tuple(change for term in new for change in change_of(term, old[term], new[term]))


def change_of_players(
    field: str, old: Sequence[str], new: Sequence[str], if_none: str = "nobody"
) -> tuple[Change, ...]:
    def listed(players: Sequence[str]) -> Value:
        return Value(", ".join(["{}"] * len(players)) or if_none, tuple(players))

    return (Change(field, listed(old), listed(new)),)


def _value(field: str, value: Any) -> Value:
    is_text = field in ("name", "description") and value
    return Value(text=value) if is_text else Value(_in_words(field, value))


def _in_words(field: str, value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(_in_words(field, item) for item in value) or "none"
    if value is None:
        return "not set"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field in _TIMES:
        return written_time(value)
    return _duration(value) if field in _DURATIONS else str(value)


def _duration(milliseconds: int) -> str:
    for unit, length in _UNITS.items():
        count, rest = divmod(milliseconds, length)
        if count and not rest:
            return f"{count} {unit}{'' if count == 1 else 's'}"
    return seconds(milliseconds)
