"""The one event stream of a browser. assets/js/stream.js is its other end."""

import re
from contextlib import suppress

from flask import Blueprint, Response, request

from wyps._services.core.refusals import Malformed, NotSignedIn
from wyps._services.web.http.context import bearer_token, event_stream
from wyps._services.web.limits.declared import STREAMS, limited
from wyps._services.web.live import games, news, outages, subjects

pages = Blueprint("live", __name__)

MOST_FOLLOWED = 50

_GAME = re.compile(r"game/([\w-]{1,64}):([0-9]{1,9})", re.ASCII)
_SUBJECT = re.compile(rf"((?:{'|'.join(subjects.KINDS)})/[\w-]{{0,64}}):(\w{{0,32}})", re.ASCII)
# A script cannot see comments, and needs to know that the connection is alive.
_PING = "event: ping\ndata: 0\n\n"


@pages.get("/live")
@limited(STREAMS)
def stream_for_tabs() -> Response:
    """The visitor's news, and each `follow=NAME:STAMP`. A game's stamp is its version.

    Opening it asks nothing of Postgres: the hub's next polls serve all newcomers together.
    """
    followed = dict.fromkeys(request.args.getlist("follow"))
    if len(followed) > MOST_FOLLOWED:
        raise Malformed(f"follow: a stream can follow {MOST_FOLLOWED} things at most")
    with event_stream() as stream:
        for wanted in followed:
            if game := _GAME.fullmatch(wanted):
                games.follow_latest(stream, game[1], int(game[2]))
            elif subject := _SUBJECT.fullmatch(wanted):
                subjects.follow(stream, subject[1], subject[2])
            else:
                raise Malformed(f"follow: {wanted[:80]!r} is not a known KIND/ID:STAMP")
        if any(map(_GAME.fullmatch, followed)):
            outages.follow(stream)
        with suppress(NotSignedIn):
            news.follow(stream, bearer_token())
        return stream.response(keep_alive=_PING)
