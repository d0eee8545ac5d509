"""The stones of the variants that are played with numbers."""

from wyps._engine.lexicons.lexicon import stones_from

DIGITS = stones_from({"123579": 14, "0468": 13})
