"""Leaderboards and profiles."""

from flask import Blueprint, render_template

from wyps._services.web.site.reads import asked, asked_id, asked_page, items, read

pages = Blueprint("player_pages", __name__)


@pages.get("/players")
def leaderboard() -> str:
    variant, prefix = asked_id("variant") or "standard", asked("name")
    if prefix:
        page = asked_page("/players", prefix=prefix)
    else:
        page = asked_page(f"/leaderboards/{variant}", provisional=not asked("established"))
    return render_template("players.html", page=page, variant=variant, prefix=prefix)


@pages.get("/players/<name>")
def profile(name: str) -> str:
    player = read(f"/players/{name}")
    ratings = player["ratings"]
    variant = asked_id("variant") or max(ratings, key=lambda variant: ratings[variant]["games"])
    filters = {name: asked(name) for name in ("opponent", "result", "variant")}
    return render_template(
        "profile.html",
        player=player,
        variant=variant,
        changes=items(f"/players/{name}/ratings/{variant}", limit=200),
        trophies=items(f"/players/{name}/trophies", limit=24),
        page=asked_page("/games", player=name, limit=12, **filters),
    )
