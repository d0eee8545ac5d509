"""A club's results as an Atom feed (RFC 4287)."""

from collections.abc import Sequence
from datetime import datetime

from feedgenerator import Atom1Feed
from markupsafe import Markup

from wyps._services.competitions.finished import Finished
from wyps._services.core.lines import one_line
from wyps._services.moderation.reports import page_of_stream
from wyps._services.web.feeds.values import lasting_id, moment
from wyps._services.web.http.routes import API_ROOT

MEDIA_TYPE = "application/atom+xml"


class _Feed(Atom1Feed):  # type: ignore[misc]
    def latest_post_date(self) -> datetime:
        """The library's would be the present moment, for a feed without entries."""
        times: list[datetime] = [each["updateddate"] for each in (self.feed, *self.items)]
        return max(times)


def written(club: str, name: str, founded_at: int, results: Sequence[Finished], site: str) -> bytes:
    feed = _Feed(
        title=f"{one_line(name)}: results",
        link=f"{site}/clubs/{club}",
        description=None,
        language="en",
        author_name=one_line(name),
        feed_url=f"{site}{API_ROOT}/clubs/{club}/results.atom",
        feed_guid=lasting_id(f"club-{club}-results").urn,
        updateddate=moment(founded_at),
    )
    for result in results:
        feed.add_item(
            title=one_line(result.name),
            link=site + page_of_stream(result.stream),
            description=None,
            content=str(_table(result)),
            unique_id=lasting_id(f"{result.stream}/result").urn,
            pubdate=moment(result.ended_at),
            updateddate=moment(result.changed_at),
        )
    text: str = feed.writeString("utf-8")
    return text.encode()


def _table(result: Finished) -> Markup:
    row = Markup("<tr><td>{}</td><td><bdi>{}</bdi></td><td>{:g}</td></tr>")
    rows = Markup().join(row.format(r, one_line(name), points) for r, name, points in result.places)
    table = Markup("<table><tr><th>Rank</th><th>Name</th><th>Points</th></tr>{}</table>")
    others = Markup("<p>And {} more.</p>").format(result.others) if result.others else ""
    return table.format(rows) + others
