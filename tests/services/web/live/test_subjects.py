import threading

from wyps._services.web.live.subjects import SubjectTopic


def followed_by(crowd):
    topic = SubjectTopic(None, "subject/tournament/cup")
    topic.wakers = {threading.Event() for _ in range(crowd)}
    topic.take("first", read_at=100)
    return topic


def test_a_subject_that_has_not_changed_wakes_nobody():
    topic = followed_by(3)
    topic.take("first", read_at=101)
    assert not any(waker.is_set() for waker in topic.wakers)
    assert topic.is_due(101)


def test_a_larger_crowd_is_told_less_often_and_asks_at_the_same_rate():
    few, many, more = followed_by(3), followed_by(120), followed_by(240)
    for topic in (few, many, more):
        topic.take("second", read_at=101)
        assert all(waker.is_set() for waker in topic.wakers)
    assert [topic.is_due(102) for topic in (few, many, more)] == [True, False, False]
    assert [topic.is_due(111) for topic in (many, more)] == [True, False]
    assert 120 / many.spread == 240 / more.spread
