import threading

from wyps._services.web.live.news import NewsTopic, _Reader


def test_a_new_stream_is_not_told_news_that_may_be_older_than_its_page():
    topic, waker = NewsTopic(None, "news/digest"), threading.Event()
    topic.take("no game", read_at=100)
    topic.wakers.add(waker)
    reader = _Reader(topic, opened=101)
    assert reader.news() == ""
    topic.take("no game", read_at=102)
    assert waker.is_set()
    assert reader.news() == "event: news\ndata: no game\n\n"
    assert reader.news() == ""
