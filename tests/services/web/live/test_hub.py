"""Streams and topics, with a topic that is just a list of lines."""

import threading

import pytest

from wyps._services.core.refusals import NotFound
from wyps._services.web.live.hub import Hub, Topic
from wyps._services.web.live.streams import EventStream


class Lines(Topic):
    def __init__(self, backend, name):
        super().__init__(backend, name)
        self.lines, self.is_over, self.polled_with = [], False, []

    @classmethod
    def poll(cls, backend, topics):
        for topic in topics:
            topic.polled_with.append([other.name for other in topics])
        return 60

    def add(self, line, is_last=False):
        self.lines.append(line)
        self.is_over = is_last
        self.wake_followers()


class Reader:
    KEEP_ALIVE_SECONDS = 60

    def __init__(self, topic):
        self.topic, self.seen = topic, 0

    @property
    def is_done(self):
        return self.topic.is_over and self.seen == len(self.topic.lines)

    def news(self):
        new, self.seen = self.topic.lines[self.seen :], len(self.topic.lines)
        return "".join(new)


@pytest.fixture
def hub():
    return Hub(backend=None)


def following(hub, *names):
    with EventStream(hub) as stream:
        topics = [stream.subscribe(Lines, name) for name in names]
        for topic in topics:
            stream.carry(Reader(topic))
        return stream.response(), *topics


def test_one_stream_carries_several_topics_until_the_last_is_over(hub):
    response, game, news = following(hub, "game", "news")
    frames = response.response
    assert next(frames) == ": up to date\n\n"
    game.add("won", is_last=True)
    assert next(frames) == "won"
    news.add("round 2", is_last=True)
    assert list(frames) == ["round 2"]


def test_a_topic_is_shared_and_is_dropped_with_its_last_follower(hub):
    (first, topic), (second, same) = following(hub, "game"), following(hub, "game")
    assert same is topic
    first.close()
    third, still = following(hub, "game")
    assert still is topic
    second.close()
    third.close()
    assert following(hub, "game")[1] is not topic


def test_a_refusal_lets_go_of_the_topics(hub):
    stream = EventStream(hub)
    topic = stream.subscribe(Lines, "game")
    with pytest.raises(NotFound), stream:
        raise NotFound("there is no such competition")
    assert following(hub, "game")[1] is not topic


def test_one_poll_serves_all_topics_of_a_kind_and_sets_its_own_pause(hub):
    (_, one), (_, other) = following(hub, "one"), following(hub, "other")
    hub.poll()
    hub.poll()
    assert one.polled_with == other.polled_with == [["one", "other"]]


def test_stopping_ends_a_stream_that_waits_for_news(hub):
    frames = following(hub, "game")[0].response
    next(frames)
    rest = []
    reading = threading.Thread(target=rest.extend, args=(frames,), daemon=True)
    reading.start()
    hub.stop()
    reading.join(20)
    assert (reading.is_alive(), rest) == (False, [])
