"""Finding the word in each line of a word file, by the layout that its lines share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# A word in quotes, or with empty cells, a count, a comment, or anything behind a tab.
_DECORATED = re.compile(
    r"""[,;\s]*(["']?)\s*([^\W\d_]+)\s*\1(?:[,;\s]["\d.,;\s]*|\s*\t.*|\s+#.*)?"""
)
_COUNT_FIRST = re.compile(r'"?\d[\d.,;:)|"\s]*[,;|\s]')
_DEFINED = re.compile(r'("?)([^\W\d_]+)\1([\s,;:=|].*)')
_BEGINS_A_DEFINITION = re.compile(r"\s*[,;:=|(\[<{]|\s+[-\u2013\u2014/]")
_STEM = re.compile(r"[^\s/]+/[^\s/]+(?:\s|$)")
_SAMPLE = 5000


@dataclass(frozen=True)
class Layout:
    has_counts_first: bool = False
    has_definitions: bool = False

    def word_in(self, line: str) -> str | None:
        if self.has_counts_first:
            line = _without_count(line)
        if line.isalpha():
            return line
        found = _DECORATED.fullmatch(line) or (self.has_definitions and _DEFINED.fullmatch(line))
        return found[2] if found and found[2].isalpha() else None


def layout_of(lines: Sequence[str]) -> Layout:
    """Judged by the whole file, since one `24 hours` or `ice cream` among words is neither."""
    sample = lines[:: len(lines) // _SAMPLE + 1]
    has_counts_first = 2 * sum(bool(_COUNT_FIRST.match(line)) for line in sample) > len(sample)
    plain = Layout(has_counts_first)
    others = [line for line in sample if not plain.word_in(line)]
    found = (_DEFINED.fullmatch(_without_count(line)) for line in others)
    defined = [(entry[2], entry[3]) for entry in found if entry]
    is_common = 10 * len(defined) > len(sample) and len(defined) > (len(sample) > 1)
    return Layout(has_counts_first, is_common and _are_definitions(defined))


def _without_count(line: str) -> str:
    return line[count.end() :] if (count := _COUNT_FIRST.match(line)) else line


def _are_definitions(entries: list[tuple[str, str]]) -> bool:
    """As against phrases, or several words of the list on one line."""

    def is_marked(word: str, rest: str) -> bool:
        is_a_row_of_words = re.fullmatch(r"(?:\s*[,;]\s*\w+){2,}[\s,;]*", rest)
        has_sign = _BEGINS_A_DEFINITION.match(rest) and not is_a_row_of_words
        return bool(has_sign) or (word.isupper() and not rest.isupper())

    def is_a_sentence(word: str, rest: str) -> bool:
        words = [word, *rest.split()]
        return len(words) > 2 and words != sorted(words)

    if 2 * sum(is_marked(*entry) for entry in entries) > len(entries):
        return True
    heads = [word.casefold() for word, _ in entries]
    is_a_dictionary = len(heads) > 2 and heads == sorted(heads)
    return is_a_dictionary and 2 * sum(is_a_sentence(*entry) for entry in entries) > len(entries)


def is_hunspell(lines: Sequence[str]) -> bool:
    """Its first line is a count, and a stem that has other forms is written `stem/FLAGS`."""
    stems = sum("/" in line and bool(_STEM.match(line)) for line in lines)
    return bool(stems) and (lines[0].isdigit() or (stems > 1 and 20 * stems > len(lines)))
