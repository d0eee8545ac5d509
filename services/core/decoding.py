"""Text files as people really save them."""

import codecs
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from wyps._engine.errors import quoted
from wyps._services.core import code_pages
from wyps._services.core.refusals import CannotRun

MIB = 1024 * 1024


def file_bytes(path: Path, limit: int) -> bytes:
    """A larger file is refused unread. A pipe has no size, so it is read up to the limit."""
    try:
        with path.open("rb") as file:
            is_too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if is_too_large else _at_most(file, limit + 1)
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
    if is_too_large or len(data) > limit:
        raise CannotRun(f"{path} is too large: the limit is {limit // MIB} MiB")
    return data


def _at_most(file: IO[bytes], size: int) -> bytes:
    # In pieces, since one read would set all of `size` aside first.
    data = io.BytesIO()
    while piece := file.read(min(MIB, size - data.tell())):
        data.write(piece)
    return data.getvalue()


@dataclass(frozen=True)
class Text:
    text: str
    encoding: str
    # Set if the bytes do not say what their encoding is.
    guess: code_pages.Guess | None = None


def decoded(data: bytes) -> str:
    return text_of(data).text


def text_of(data: bytes, encoding: str | None = None) -> Text:
    """UTF-8, UTF-16 or UTF-32, with or without a mark for the first two; else a code page.

    Raises ValueError if an encoding is given, and is unknown or does not fit.
    """
    if encoding:
        return Text(_in_encoding(data, encoding), encoding)
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return Text(data.decode("utf-32", errors="replace"), "utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Text(data.decode("utf-16", errors="replace"), "utf-16")
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 8:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
        return Text(data.decode(encoding, errors="replace"), encoding)
    try:
        return Text(data.decode("utf-8-sig"), "utf-8")
    except UnicodeDecodeError:
        # Line by line, since rows that were pasted together may each have their own encoding.
        lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    guess = code_pages.guess(line for line in lines if not is_utf8(line))
    page = guess.code_page
    text = "".join(line.decode("utf-8" if is_utf8(line) else page, "replace") for line in lines)
    return Text(text, page, guess)


def is_utf8(line: bytes) -> bool:
    return line.isascii() or line.decode(errors="ignore").encode() == line


def _in_encoding(data: bytes, encoding: str) -> str:
    try:
        # These are Python's own, and some take minutes or make text that cannot be stored.
        if codecs.lookup(encoding).name.endswith(("escape", "punycode", "idna", "utf-7")):
            raise LookupError(encoding)
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(f"it is not in {encoding}") from None
    except (LookupError, ValueError):
        raise ValueError(f"there is no encoding {quoted(encoding)}") from None
