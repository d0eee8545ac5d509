"""The page that shows a championship's sections and playoffs as one."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from wyps._services.competitions.tournaments.stages import queries
from wyps._services.web.site import snapshots, visitor
from wyps._services.web.site.long_tables import LongTable
from wyps._services.web.site.tournament_tables import player_in

pages = Blueprint("championship_pages", __name__)


@pages.get("/championships/<id>")
def championship(id: str) -> str | Response:
    snapshot, me = snapshots.followed("championship", id), visitor.name()
    whole = snapshot.read(queries.read, id)
    if whole["id"] != id:
        # Only the id of its first tournament has a stamp that covers all the stages.
        return redirect(url_for(request.endpoint or "", id=whole["id"]))
    rankings = [
        snapshot.once(
            ("ranking", number),
            partial(LongTable, title["ranking"], player_in, parameter=f"title{number}"),
        ).page(me)
        for number, title in enumerate(whole["titles"], 1)
    ]
    stages = {stage["tournament"]: stage for stage in whole["stages"]}
    return render_template(
        "stages/championship.html",
        competition=whole,
        stages=stages,
        rankings=rankings,
        awaits=" ".join(stages),
    )
