"""Why a challenge was declined, in words. The log holds only the cause."""

from wyps._services.games.events import DeclineCause

SENTENCES: dict[DeclineCause, str] = {
    "busy": "They are too busy for another game now. Try again later.",
    "variant": "They do not play under these rules.",
    "size": "They do not play on this size of board.",
    "lexicon": "They do not play with this word list.",
    "too-fast": "The clock is too fast for them.",
    "too-slow": "They want a faster clock.",
}
