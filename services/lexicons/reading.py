"""Word files and counts of stones, as people really save them."""

import codecs
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from wyps._engine.errors import either, quoted
from wyps._engine.lexicons.lexicon import LONGEST_PATH, MOST_LETTERS, Lexicon, stones_from
from wyps._engine.lexicons.words import WordList, in_capitals
from wyps._services.core.decoding import decoded, file_bytes
from wyps._services.core.refusals import CannotRun
from wyps._services.lexicons import cache

USUAL_STONES = 136
FEWEST_STONES, MOST_STONES = 28, 999

_CODE_PAGES = ("windows-1252", "windows-1250", "iso-8859-2")
_INVISIBLE = re.compile("[\x1a\xad\u200b\u200e\u200f\u2060\ufeff]")
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
# A word in quotes, or with empty cells, a count, a comment, or anything behind a tab.
_DECORATED = re.compile(
    r"""[,;\s]*(["']?)\s*([^\W\d_]+)\s*\1(?:[,;\s]["\d.,;\s]*|\s*\t.*|\s+#.*)?"""
)
_COUNT = re.compile(r'((?:[^\W\d_][ \t\xa0,;:="]*)+)(\d{1,9})[\s,;."]*')


@dataclass
class LeftOut:
    lines: int = 0
    first: str = ""


@dataclass
class WordFile:
    words: set[str] = field(default_factory=set)
    # Those that a download names.
    stones: str | None = None
    # By the reason.
    left_out: dict[str, LeftOut] = field(default_factory=dict)

    def leave_out(self, reason: str, number: int, line: str) -> None:
        tally = self.left_out.setdefault(reason, LeftOut(0, f"line {number}, {quoted(line)}"))
        tally.lines += 1

    def lexicon(self, stones: str | None = None) -> WordList:
        """Words with a letter that no stone has are dropped."""
        stones = stones or self.stones or stones_by_frequency(self.words)
        alphabet = set(stones)
        if words := [word for word in self.words if alphabet.issuperset(word)]:
            return WordList.of(words, stones)
        raise CannotRun("no word in the list can be spelled with those stones")


def lexicon_in(path: Path) -> Lexicon:
    """A plain word file, or a download."""
    lexicon = shipped_as(path) or word_file(path).lexicon()
    return cache.shipped(lexicon.digest) or lexicon


def shipped_as(path: Path) -> Lexicon | None:
    return cache.shipped(sha256(file_bytes(path)).hexdigest())


def word_file(path: Path, encoding: str | None = None) -> WordFile:
    try:
        return _words(_text(file_bytes(path), encoding))
    except ValueError as error:
        raise CannotRun(f"{path} cannot be read as a word list: {error}") from error


def _text(data: bytes, encoding: str | None) -> str:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError("it is a damaged gzip file") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise ValueError("it is not plain text: save it as text, with one word a line")
    if encoding:
        try:
            return data.decode(encoding)
        except LookupError:
            raise ValueError(f"there is no encoding {quoted(encoding)}") from None
        except UnicodeError:
            raise ValueError(f"it is not in {encoding}") from None
    data = data.rstrip(b"\0") if data.count(0) < len(data) // 8 else data
    if 0 in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return decoded(data)
    with suppress(UnicodeDecodeError):
        return data.decode()
    return "\n".join(_from_a_code_page(data.splitlines()))


def _from_a_code_page(lines: list[bytes]) -> Iterator[str]:
    """The lines that are not UTF-8 are read in the one code page that makes letters of them."""
    odd = {number: line for number, line in enumerate(lines, 1) if not _is_utf8(line)}
    entries = {n: line for n, line in odd.items() if not line.lstrip().startswith(b"#")}
    high = bytes(byte for byte in set(b"".join(entries.values())) if byte > 127)
    readings = {page: high.decode(page, "replace") for page in _CODE_PAGES}
    fitting = [page for page, text in readings.items() if all(map(_is_in_words, text))]
    if len({readings[page] for page in fitting}) != 1:
        pages = fitting or _CODE_PAGES
        spelled = {n: {line.decode(p, "replace") for p in pages} for n, line in entries.items()}
        number = max(spelled, key=lambda number: len(spelled[number]) > 1)
        raise ValueError(
            f"it is not UTF-8, and line {number} could be "
            f"{either(map(quoted, sorted(spelled[number])))}: save it as UTF-8, or give "
            f"`wyps lexicon add` its --encoding, such as {either(pages)}"
        )
    for number, line in enumerate(lines, 1):
        yield line.decode(fitting[0] if number in odd else "utf-8", "replace")


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _is_in_words(character: str) -> bool:
    return character.isalpha() or character in "\xa0\xad\u2013\u2019"


def _words(text: str) -> WordFile:
    found = WordFile()
    capitals = in_capitals(_INVISIBLE.sub("", text))
    lines = [
        (number, line)
        for number, line in enumerate(map(str.strip, _LINE_END.split(capitals)), 1)
        if line.strip(',;"') and not line.startswith("#")
    ]
    if len(lines) > 1 and lines[0][1] == "WORDS" and _is_a_bag(lines[1][1]):
        found.stones, lines = lines[1][1], lines[2:]
    for number, line in lines:
        word = line if line.isalpha() else (match := _DECORATED.fullmatch(line)) and match[2]
        if not (word and word.isalpha()):
            found.leave_out("that are not one word of letters", number, line)
        elif not 2 <= len(word) <= LONGEST_PATH:
            found.leave_out(f"of one letter, or of more than {LONGEST_PATH}", number, line)
        else:
            found.words.add(word)
    if 2 * sum(tally.lines for tally in found.left_out.values()) > len(lines):
        first = max(found.left_out.values(), key=lambda tally: tally.lines).first
        raise ValueError(f"most of its lines are not one word, such as {first}")
    if not found.words:
        raise ValueError("it has no words")
    return found


def _is_a_bag(line: str) -> bool:
    return len(line) >= FEWEST_STONES and line.isalpha() and list(line) == sorted(line)


def stones_by_frequency(words: Collection[str]) -> str:
    """One of each letter, and the rest by Sainte-Laguë's method. Fixed, as hashes depend on it."""
    uses = Counter("".join(words))
    if len(uses) > MOST_LETTERS:
        rarest = " ".join(letter for letter, _ in uses.most_common()[:-9:-1])
        raise CannotRun(
            f"the words use {len(uses)} letters, the rarest being {rarest}, and a game can have "
            f"{MOST_LETTERS}: choose them with `wyps lexicon add --stones`"
        )
    counts = dict.fromkeys(sorted(uses), 1)
    for _ in range(USUAL_STONES - len(counts)):
        counts[max(counts, key=lambda letter: uses[letter] / (2 * counts[letter] + 1))] += 1
    return stones_from(counts)


def stones_in(text: str) -> str:
    """From letters and their counts, such as `E 17, A 11, I R S 10`."""
    if "ß" in text or "ẞ" in text:
        raise CannotRun("there can be no stone ß: in capitals it is SS")
    rest = in_capitals(_INVISIBLE.sub("", re.sub("#.*", "", text))).lstrip(' \t\r\n,;"')
    counts: dict[str, int] = {}
    while rest:
        if not (match := _COUNT.match(rest)):
            raise CannotRun(
                f"write each stone's letter and then its count, as in 'E 17, A 11', "
                f"not {quoted(rest)}"
            )
        if joined := re.search(r"[^\W\d_]{2,}", match[1]):
            raise CannotRun(f"a stone has one letter, so {quoted(joined[0])} cannot be one")
        for letter in filter(str.isalpha, match[1]):
            if letter in counts:
                raise CannotRun(f"the stones name {letter} twice")
            counts[letter] = int(match[2])
        rest = rest[match.end() :]
    if not FEWEST_STONES <= (total := sum(counts.values())) <= MOST_STONES:
        raise CannotRun(f"a bag needs {FEWEST_STONES} to {MOST_STONES} stones, not {total}")
    if (letters := sum(map(bool, counts.values()))) > MOST_LETTERS:
        raise CannotRun(f"a bag can have {MOST_LETTERS} different letters, not {letters}")
    return stones_from(counts)
