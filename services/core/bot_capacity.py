"""How many bot workers the work calls for, and what they cannot take on."""

import math

from wyps._events import demand
from wyps._events.connection import Connection
from wyps._events.demand import Line
from wyps._services.core import presence
from wyps._services.core.job_kinds import URGENT, USUAL, WHEN_IDLE, JobKind
from wyps._services.core.refusals import Busy

QUEUE = JobKind.PLAY_BOT.queue
# After a turn against a person, and before games among bots.
QUESTION_PRIORITY = URGENT + 1
REVIEW_PRIORITY = WHEN_IDLE - 1
# By priority, the part of a worker's time that more urgent work cannot take away.
SHARES = {QUESTION_PRIORITY: 0.2, USUAL: 0.1, REVIEW_PRIORITY: 0.1}

# One running and one waiting: a reply then takes at most twice a bot's thinking.
_JOBS_FOR_A_WORKER = 2
_REASONABLE_WAIT_MS = 5_000
# A shorter line that is old means a worker has just been restarted, and will soon be gone.
_SHORT_LINE = 8
# What a worker's share gets through before the asker gives up.
_MOST_QUESTIONS, _MOST_QUESTIONS_UNDER_LOAD = 64, 8
_MOST_REVIEWS = 50


def workers_wanted(connection: Connection) -> int:
    """Work for idle moments wants none."""
    return max(1, math.ceil(demand.due_before(connection, QUEUE, WHEN_IDLE) / _JOBS_FOR_A_WORKER))


def require_room_for_a_game(connection: Connection) -> None:
    check_game(demand.line_at(connection, QUEUE, URGENT), workers(connection))


def require_room_for_a_question(connection: Connection) -> None:
    turns, questions = (demand.line_at(connection, QUEUE, p) for p in (URGENT, QUESTION_PRIORITY))
    check_question(questions, turns, workers(connection))


def require_room_for_a_review(connection: Connection) -> None:
    check_review(demand.line_at(connection, QUEUE, REVIEW_PRIORITY), workers(connection))


def check_game(turns: Line, workers: int) -> None:
    """With no worker at all a game waits, since its turn may be what starts one."""
    if workers and turns.jobs > _SHORT_LINE * workers and turns.oldest_ms > _REASONABLE_WAIT_MS:
        wait = math.ceil(turns.oldest_ms / 1000)
        retry = min(60, 2 * wait)
        raise Busy(
            f"the bots are too busy to play another game at full strength, and take {wait} seconds"
            f" to reply: try again in {retry} seconds, or play a person",
            retry,
        )


def check_question(questions: Line, turns: Line, workers: int) -> None:
    if not workers:
        raise Busy("the engine is not running: ask again later", 10)
    most = _MOST_QUESTIONS_UNDER_LOAD if turns.jobs > _SHORT_LINE * workers else _MOST_QUESTIONS
    if questions.jobs >= most * workers or questions.oldest_ms > _REASONABLE_WAIT_MS:
        raise Busy("the engine is busy: ask again in a moment", 5)


def check_review(reviews: Line, workers: int) -> None:
    """Reviews take turns a few plies at a time, so each further one delays them all."""
    if reviews.jobs >= _MOST_REVIEWS * max(1, workers):
        raise Busy("too many games are waiting for a review: ask again in a minute", 60)


def workers(connection: Connection) -> int:
    return presence.workers(connection).get(QUEUE, 0)
