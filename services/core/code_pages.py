"""Which code page a list of names was saved in, when it is not in Unicode.

Statistical detectors such as charset-normalizer need running text, and misread a few names. So each
reading is judged by spelling: the wrong code page puts letters where no language has them.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

WESTERN = "windows-1252"
_COMMON = (WESTERN, "windows-1250", "windows-1251", "macintosh")
# Offered, but never taken unasked.
_RARER = (
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1257",
    "iso-8859-2",
    "koi8-r",
    "cp850",
)

_MOST_WORDS = 2000
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_VOWEL = "[aeiouyáéíóúýäöüěů]"
_CONSONANT = "[b-df-hj-np-tv-xz]"
_PUNCTUATION = "\xa0\xad\u2013\u2014\u2019\xb4"
_BEFORE, _AFTER = "\u2018\u201a“„«»¿¡€£§•©" + _PUNCTUATION, "”“«»…°ºª®™€²" + _PUNCTUATION
_MISPLACED = re.compile(
    "|".join(
        [
            # Central European consonants, read as Western vowels.
            f"{_VOWEL}[øæå]|[aeo][èò]|{_VOWEL}è$|è{_VOWEL}|[øæò][aáíéý]|^ø[eií]|øe[jhzp]|^pø",
            f"ñ(?!{_VOWEL})|[ìù].|õ$|û$|ê(?:[bdkp]|c[kz])|œ(?![uibhn])|ã[^oesni]|^ï",
            # Turkish, read as Icelandic.
            "þ(?![óoöúrv])|yý|ý.*ý|oð|ðl|^ð",
            # Western vowels, read as Central European or Baltic consonants.
            f"(?![rl]){_CONSONANT}[řčćňďš]{_CONSONANT}|[rl][řćňď]{_CONSONANT}|ń{_VOWEL}|[ĺŕ]",
            "^[^aeiouy]*r?š[^aeiouyáéíóúýěů]*$|hrš|ų.|.į.|^ğ",
            # Greek and Cyrillic, read as one another.
            "ς.|[ΐΰ]|[άέήίόύώ].*[άέήίόύώ]|^[ъыь]|[ƒµˆˇ]",
        ]
    )
)


@dataclass(frozen=True)
class Guess:
    code_page: str
    # False if the text should not be used before someone has chosen.
    is_likely: bool
    # One word, as each code page that fits about as well spells it. The guess is first.
    spellings: dict[str, str]


def guess(lines: Iterable[bytes]) -> Guess:
    """Windows-1252 wins a tie, being by far the commonest."""
    found = (word for line in lines for word in _WORD.findall(line) if not word.isascii())
    words = [word[:60] for word in list(dict.fromkeys(found))[:_MOST_WORDS]]
    readings: dict[tuple[str, ...], str] = {}
    for page in _COMMON + _RARER:
        readings.setdefault(tuple(word.decode(page, "replace") for word in words), page)
    faults = {page: sum(map(_is_misspelt, reading)) for reading, page in readings.items()}
    fewest = min(faults.values())
    best = [page for page in faults if faults[page] == fewest]
    if best[0] == WESTERN:
        is_likely = 4 * fewest <= len(words)
    else:
        is_likely = len(best) == 1 and best[0] in _COMMON and 10 * fewest <= len(words)
    shown = best if is_likely or len(best) > 1 else sorted(faults, key=faults.__getitem__)
    shown = shown[:4]
    telling = max(words, key=lambda w: len({w.decode(p, "replace") for p in shown}), default=b"")
    return Guess(best[0], is_likely, {page: telling.decode(page, "replace") for page in shown})


def _is_misspelt(word: str) -> bool:
    word = word.lstrip(_BEFORE).rstrip(_AFTER)
    # Mac Roman has í, ñ and ó where Windows has an apostrophe and dashes.
    if re.search(r"\w{3}\u2019(?!s$)[a-z]|\w[\xa0\u2013\u2014][a-z]", word):
        return True
    return any(map(_is_no_word, re.split(f"[{_PUNCTUATION}·]", word)))


def _is_no_word(word: str) -> bool:
    if word.isascii():
        return False
    if not word.isalpha():
        return True
    scripts = {unicodedata.name(letter).split()[0] for letter in word}
    if len(scripts) > 1:
        return True
    if scripts == {"LATIN"} and re.search(r"^[^A-Za-z]{2,}$|[^A-Za-z]{5}", word):
        return True
    if scripts == {"GREEK"} and word[1:].islower() and len(word) > 4:
        return not re.search("[άέήίόύώ]", word.lower()) or bool(_MISPLACED.search(word.lower()))
    # McDonald has a capital inside, but not one with an accent.
    if not word.replace("ß", "").isupper() and any(c.isupper() and c > "z" for c in word[1:]):
        return True
    if word[0] > "z" and word[0].islower() and word[1:2].isupper():
        return True
    return bool(_MISPLACED.search(word.lower()))
