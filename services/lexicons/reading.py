"""Word files and counts of stones, as people really save them."""

import codecs
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from wyps._engine.errors import either, quoted
from wyps._engine.lexicons.lexicon import LONGEST_PATH, MOST_LETTERS, Lexicon, stones_from
from wyps._engine.lexicons.words import WordList, in_capitals
from wyps._services.core.decoding import MIB, decoded, file_bytes, is_utf8, text_of
from wyps._services.core.refusals import CannotRun
from wyps._services.lexicons import cache, entries

USUAL_STONES = 136
FEWEST_STONES, MOST_STONES = 28, 999
# Packed or unpacked.
LARGEST_FILE = 64 * MIB
# Of a list that is added: each bot worker holds it in memory.
MOST_WORDS, MOST_CHARACTERS = 1_000_000, 12_000_000

_CODE_PAGES = ("windows-1252", "windows-1250", "iso-8859-2")
_INVISIBLE = re.compile("[\x1a\xad\u200b\u200e\u200f\u2060\ufeff]")
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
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
    is_turkish: bool = False
    layout: entries.Layout = field(default_factory=entries.Layout)

    def leave_out(self, reason: str, number: int, line: str) -> None:
        tally = self.left_out.setdefault(reason, LeftOut(0, f"line {number}, {quoted(line)}"))
        tally.lines += 1

    def lexicon(self, stones: str | None = None) -> WordList:
        """Words with a letter that no stone has are dropped."""
        stones = stones or self.stones or self._usual_stones()
        alphabet = set(stones)
        if words := [word for word in self.words if alphabet.issuperset(word)]:
            return WordList.of(words, stones)
        raise CannotRun("no word in the list can be spelled with those stones")

    def rare_letters(self) -> set[str]:
        """Those that only a few foreign words have, whose stones could hardly be played."""
        uses = Counter(chain.from_iterable(map(set, self.words)))
        total, is_latin = len(self.words), 2 * sum(uses[c] for c in "AEIOU") > len(self.words)
        return {
            letter
            for letter, count in uses.items()
            if 2000 * count < total
            # In a short list even a Q may be in one word only.
            or (count <= 2 and 200 * count < total and not (is_latin and letter.isascii()))
        }

    def _usual_stones(self) -> str:
        rare = self.rare_letters()
        return stones_by_frequency([w for w in self.words if rare.isdisjoint(w)] or self.words)


def require_playable_size(words: Collection[str]) -> None:
    if len(words) > MOST_WORDS or sum(map(len, words)) > MOST_CHARACTERS:
        raise CannotRun(
            f"the list of {len(words):,} words is too large: the limit is {MOST_WORDS:,} words, "
            f"with {MOST_CHARACTERS:,} letters in all; leave out the longest"
        )


def lexicon_in(path: Path) -> Lexicon:
    """A plain word file, or a download."""
    lexicon = shipped_as(path) or word_file(path).lexicon()
    return cache.shipped(lexicon.digest) or lexicon


def shipped_as(path: Path) -> Lexicon | None:
    return cache.shipped(sha256(file_bytes(path, LARGEST_FILE)).hexdigest())


def word_file(
    path: Path, encoding: str | None = None, turkish: bool | None = None, first_word: bool = False
) -> WordFile:
    try:
        text = _text(file_bytes(path, LARGEST_FILE), encoding)
        lines = [line for _, line in _lines(text)]
        if entries.is_hunspell(lines):
            raise ValueError(
                "it is a Hunspell dictionary, which holds stems and not their forms: "
                "expand it first, with `unmunch FILE.dic FILE.aff`"
            )
        layout = entries.layout_of(lines)
        layout = replace(layout, has_definitions=True) if first_word else layout
        return _words(text, _is_turkish(lines, layout) if turkish is None else turkish, layout)
    except ValueError as error:
        raise CannotRun(f"{path} cannot be read as a word list: {error}") from error


def every_reading(path: Path) -> list[WordFile]:
    """For a record, whose hash says which is right. The first release read any file plainly."""
    readings, failure = [], None
    try:
        readings.append(word_file(path))
    except CannotRun as error:
        failure = error
    if failure or readings[0].is_turkish or readings[0].layout != entries.Layout():
        with suppress(ValueError):
            text = _text(file_bytes(path, LARGEST_FILE), None, _CODE_PAGES)
            readings.append(_words(text, False, entries.Layout()))
    if failure and not readings:
        raise failure
    return readings


def _text(
    data: bytes, encoding: str | None, pages: Sequence[str] = (*_CODE_PAGES, "windows-1254")
) -> str:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST_FILE + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError("it is a damaged gzip file") from error
        if len(data) > LARGEST_FILE:
            raise ValueError(f"it unpacks to more than the limit of {LARGEST_FILE // MIB} MiB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise ValueError("it is not plain text: save it as text, with one word a line")
    if encoding:
        return text_of(data, encoding).text
    data = data.rstrip(b"\0") if data.count(0) < len(data) // 8 else data
    if 0 in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return decoded(data)
    with suppress(UnicodeDecodeError):
        return data.decode()
    return "\n".join(_from_a_code_page(data.splitlines(), pages))


def _from_a_code_page(lines: list[bytes], known: Sequence[str]) -> Iterator[str]:
    """The lines that are not UTF-8 are read in the one code page that makes letters of them."""
    odd = {number: line for number, line in enumerate(lines, 1) if not is_utf8(line)}
    listed = {n: line for n, line in odd.items() if not line.lstrip().startswith(b"#")}
    high = bytes(byte for byte in set(b"".join(listed.values())) if byte > 127)
    readings = {page: high.decode(page, "replace") for page in known}
    fitting = [page for page, text in readings.items() if all(map(_is_in_words, text))]
    if len({readings[page] for page in fitting}) != 1:
        pages = fitting or known
        spelled = {n: {line.decode(p, "replace") for p in pages} for n, line in listed.items()}
        number = max(spelled, key=lambda number: len(spelled[number]) > 1)
        raise ValueError(
            f"it is not UTF-8, and line {number} could be "
            f"{either(map(quoted, sorted(spelled[number])))}: save it as UTF-8, or give "
            f"`wyps lexicon add` its --encoding, such as {either(pages)}"
        )
    for number, line in enumerate(lines, 1):
        yield line.decode(fitting[0] if number in odd else "utf-8", "replace")


def _is_in_words(character: str) -> bool:
    return character.isalpha() or character in "\xa0\xad\u2013\u2019"


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """With their numbers, and without comments and empty ones."""
    lines = _LINE_END.split(normalize("NFC", _INVISIBLE.sub("", text)))
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.strip(',;"') and not line.startswith("#"):
            yield number, line


def _is_turkish(lines: list[str], layout: entries.Layout) -> bool:
    """By more than a name or two, in a list of another language."""
    words = "".join(layout.word_in(line) or "" for line in lines[:: len(lines) // 5000 + 1])
    return 10 * (words.count("\u0131") + words.count("İ")) > words.count("i") > 0


def _words(text: str, turkish: bool, layout: entries.Layout) -> WordFile:
    found = WordFile(is_turkish=turkish, layout=layout)
    capitals = in_capitals(_INVISIBLE.sub("", text), turkish)
    lines = list(_lines(capitals))
    if len(lines) > 1 and lines[0][1] == "WORDS" and _is_a_bag(lines[1][1]):
        found.stones, lines = lines[1][1], lines[2:]
    for number, line in lines:
        if not (word := layout.word_in(line)):
            found.leave_out("that are not one word of letters", number, line)
        elif not 2 <= len(word) <= LONGEST_PATH:
            found.leave_out(f"of one letter, or of more than {LONGEST_PATH}", number, line)
        else:
            found.words.add(word)
    if 2 * sum(tally.lines for tally in found.left_out.values()) > len(lines):
        first = max(found.left_out.values(), key=lambda tally: tally.lines).first
        raise ValueError(
            f"most of its lines are not one word, such as {first}; if the first word of each "
            "is meant, give `wyps lexicon add` --first-word"
        )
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
    text = _INVISIBLE.sub("", re.sub("#.*", "", text))
    rest = in_capitals(text, turkish="\u0131" in text).lstrip(' \t\r\n,;"')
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
