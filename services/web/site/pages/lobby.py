"""The front page, and setting up a game."""

from flask import Blueprint, render_template

from wyps._services.core.projection import Document
from wyps._services.web.site import lessons, visitor
from wyps._services.web.site.reads import asked, if_there, items

pages = Blueprint("lobby", __name__)


@pages.get("/")
def lobby() -> str:
    me = visitor.name()
    mine = _my_games(me) if me else []
    is_mine = {game["id"] for game in mine}
    challenges = items("/games", player=me, status="invited", limit=12) if me else []
    challenges += [g for g in items("/games", open=True, limit=8) if g["creator"] != me]
    running = [g for g in items("/games", status="playing", limit=12) if g["id"] not in is_mine]
    return render_template(
        "lobby.html",
        mine=mine,
        challenges=challenges,
        running=sorted(running, key=lambda game: game["ply"] == 0)[:4],
        events=[
            *items("/tournaments", status="open", limit=5),
            *items("/leagues", status="open", limit=2),
            *[t for t in items("/tournaments", status="playing", limit=8) if not t["league"]][:3],
            *items("/leagues", status="playing", limit=2),
        ],
        leaders=items("/leaderboards/standard", provisional=True, limit=5),
        bots={bot["name"]: bot for bot in items("/players", prefix="bot-", house=True)},
        problem=if_there("/problems/daily"),
        showcase=lessons.diagrams()["showcase"],
    )


def _my_games(me: str) -> list[Document]:
    """Those in which it is my turn come first."""
    waiting = items("/games", to_move=me, limit=48)
    running = items("/games", player=me, status="playing", limit=24)
    return list({game["id"]: game for game in (*waiting, *running)}.values())


@pages.get("/play")
def new_game() -> str:
    return render_template("play.html", opponent=asked("opponent"), lexicons=items("/lexicons"))
