"""Our feeds, as programs read them that share no code with their writers."""

from datetime import datetime

import feedparser
import requests
import vobject


def fetch(stack, path, **cookies):
    """A page, as a browser asks for it."""
    with requests.Session() as session:
        session.trust_env = False
        return session.get(stack.url + path, headers={"Accept": "text/html"}, cookies=cookies)


def calendar_in(content):
    assert all(len(line) <= 75 for line in content.split(b"\r\n"))
    return vobject.readOne(content.decode(), validate=True)


def events_of(client, path):
    response = client.get(f"{path}/calendar.ics")
    assert response.status_code == 200, response.text
    assert response.headers["Content-Type"] == "text/calendar; charset=utf-8"
    found = calendar_in(response.content).contents.get("vevent", [])
    assert len({event.uid.value for event in found}) == len(found)
    return found


def titles_in(client, path):
    return [event.summary.value for event in events_of(client, path)]


def to_the_second(time):
    return datetime.fromisoformat(time).replace(microsecond=0)


def atom_in(content):
    feed = feedparser.parse(content)
    assert (feed.version, feed.bozo) == ("atom10", False)
    return feed
