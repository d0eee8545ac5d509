"""The kinds of job. A feature asks for one by name, and need not know who does it."""

from enum import Enum

QUEUES = ("projections", "deadlines", "pairings", "bots", "mail")

URGENT, USUAL, WHEN_IDLE = 0, 5, 9


class JobKind(Enum):
    PROJECT = "project", "projections"
    REBUILD = "rebuild", "projections"
    REBUILD_ONE = "rebuild-one", "projections"
    RATE_GAME = "rate-game", "projections"
    NOTIFY_PLAYERS = "notify-players", "projections"
    CLEAR = "clear", "projections"
    WATCH_CLOCK = "watch-clock", "deadlines"
    WATCH_VACATION = "watch-vacation", "deadlines"
    REPORT_RESULT = "report-result", "pairings"
    ADVANCE_TOURNAMENT = "advance-tournament", "pairings"
    ADVANCE_LEAGUE = "advance-league", "pairings"
    ADVANCE_SERIES = "advance-series", "projections"
    COUNT_IN_SERIES = "count-in-series", "projections"
    PAIR_LADDER = "pair-ladder", "pairings"
    SETTLE_SANCTION = "settle-sanction", "pairings"
    PLAY_BOT = "play-bot", "bots"
    ANSWER = "answer", "bots"
    REVIEW_GAME = "review-game", "bots"
    MEASURE_MOVES = "measure-moves", "bots"
    STOCK_PROBLEMS = "stock-problems", "bots"
    MAIL_NOTICES = "mail-notices", "mail"
    MAIL_DIGEST = "mail-digest", "mail"
    MAIL_CONFIRMATION = "mail-confirmation", "mail"
    MAIL_RESET = "mail-reset", "mail"

    def __init__(self, kind: str, queue: str) -> None:
        self.kind = kind
        self.queue = queue


def ping_kind(queue: str) -> str:
    """A job that does nothing. Its completion proves that the queue is being served."""
    return f"ping-{queue}"
