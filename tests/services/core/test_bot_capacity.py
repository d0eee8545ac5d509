import pytest

from wyps._events import demand, jobs
from wyps._events.demand import Line
from wyps._services.core import bot_capacity
from wyps._services.core.refusals import Busy

EMPTY = Line(0, 0)


@pytest.mark.parametrize(
    ("turns", "workers"),
    [(Line(500, 4000), 1), (Line(8, 60_000), 1), (Line(80, 9000), 10), (Line(500, 9000), 0)],
)
def test_a_game_starts_unless_many_turns_have_waited_long(turns, workers):
    assert bot_capacity.check_game(turns, workers) is None


def test_a_refused_game_is_told_the_wait_and_when_to_come_back():
    with pytest.raises(Busy, match="take 7 seconds to reply: try again in 14 seconds") as refusal:
        bot_capacity.check_game(Line(9, 6500), 1)
    assert refusal.value.retry_after == 14


@pytest.mark.parametrize(
    ("questions", "turns", "workers"),
    [
        (EMPTY, EMPTY, 0),
        (Line(64, 0), EMPTY, 1),
        (Line(8, 0), Line(9, 0), 1),
        (Line(1, 6000), EMPTY, 4),
    ],
)
def test_a_question_that_would_not_be_answered_in_time_is_refused(questions, turns, workers):
    with pytest.raises(Busy):
        bot_capacity.check_question(questions, turns, workers)


def test_a_question_is_taken_however_many_turns_are_waiting():
    assert bot_capacity.check_question(Line(7, 3000), Line(500, 60_000), 1) is None


def test_only_work_that_is_due_and_not_for_idle_moments_wants_workers(connection):
    assert bot_capacity.workers_wanted(connection) == 1
    kinds = [(0, 0)] * 5 + [(8, 0)] * 2 + [(9, 0)] * 20 + [(0, 2**60)] * 20
    requests = [jobs.Request("k", "bots", str(n), 0, *kind) for n, kind in enumerate(kinds)]
    jobs.enqueue(connection, requests)
    assert jobs.claim(connection, "bots", order=[8, 0]).priority == 8
    assert jobs.claim(connection, "bots").priority == 0
    assert bot_capacity.workers_wanted(connection) == 4
    assert demand.line_at(connection, "bots", 0).jobs == 4


def test_a_review_is_refused_once_fifty_wait_for_each_worker():
    assert bot_capacity.check_review(Line(99, 60_000), 2) is None
    with pytest.raises(Busy, match="waiting for a review"):
        bot_capacity.check_review(Line(100, 0), 2)
