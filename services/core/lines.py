"""Fitting people's text into one line of a file."""

import re

# Feeds, spreadsheets and reports cannot hold control characters, nor XML the last two.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _UNFIT.sub(" ", text).strip()
