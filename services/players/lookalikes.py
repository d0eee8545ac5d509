"""Accounts that may belong to someone whose name is written a little differently."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from wyps._events.connection import Connection
from wyps._services.core.threads import off_the_event_loop

_MOST_ACCOUNTS = 100_000
# A word that more names share, such as a common first name, points at nobody.
_MOST_SHARING_A_WORD = 50
_MOST_SUGGESTED = 3


def of(connection: Connection, wanted: Sequence[str]) -> dict[str, list[str]]:
    """For each name, the likeliest first. Only the newest accounts are looked at."""
    if not wanted:
        return {}
    rows = connection.execute(
        "SELECT name FROM players WHERE erased IS NULL AND NOT is_guest"
        " ORDER BY created DESC LIMIT %s",
        (_MOST_ACCOUNTS,),
    ).fetchall()
    return off_the_event_loop(lambda: among([name for (name,) in rows], wanted))


def among(accounts: Sequence[str], wanted: Sequence[str]) -> dict[str, list[str]]:
    by_word = defaultdict(list)
    for account in accounts:
        for word in set(_words(account)):
            by_word[word].append(account)
    found = {}
    for name in wanted:
        words = _words(name)
        groups = (by_word.get(word, []) for word in words)
        near = {account for g in groups if len(g) <= _MOST_SHARING_A_WORD for account in g}
        ranked = sorted((-_likeness(words, _words(account)), account) for account in near)
        found[name] = [account for score, account in ranked[:_MOST_SUGGESTED] if -score >= 0.85]
    return found


def plain(name: str) -> str:
    """Without case or accents."""
    parts = unicodedata.normalize("NFKD", name.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def spelling(name: str) -> str:
    """The same for names that differ only in case, accents, punctuation or the order of words."""
    return " ".join(_words(name)) or name


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"[^\W_]+", plain(name[:200])))


def _likeness(one: list[str], other: list[str]) -> float:
    are_initials = len(one) == len(other) and all(
        a.startswith(b) or b.startswith(a) for a, b in zip(one, other, strict=True)
    )
    return max(0.9 * are_initials, SequenceMatcher(None, " ".join(one), " ".join(other)).ratio())
