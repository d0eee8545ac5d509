from collections import Counter

import pytest

from wyps._services.core.bot_capacity import SHARES
from wyps._workers.shares import Shares


def time_by_priority(seconds_a_job):
    """Each of these priorities always has a job waiting."""
    shares, spent = Shares(SHARES), Counter()
    while spent.total() < 600:
        priority = next(each for each in shares.order() if each in seconds_a_job)
        shares.charge(priority, seconds_a_job[priority])
        spent[priority] += seconds_a_job[priority]
    return {priority: seconds / spent.total() for priority, seconds in spent.items()}


def test_under_full_load_each_kind_gets_its_share_and_idle_work_none():
    spent = time_by_priority({0: 0.1, 1: 0.3, 5: 0.1, 8: 0.03, 9: 0.1})
    assert spent == pytest.approx({0: 0.6, 1: 0.2, 5: 0.1, 8: 0.1}, abs=0.01)


def test_a_share_that_is_not_used_goes_to_the_most_urgent():
    assert time_by_priority({5: 0.1, 8: 0.03}) == pytest.approx({5: 0.9, 8: 0.1}, abs=0.01)


def test_with_no_shares_the_order_is_by_priority():
    shares = Shares({})
    shares.charge(0, 5)
    assert shares.order() == list(range(10))
