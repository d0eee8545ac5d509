"""Putting the site into the Flask app."""

import operator
from collections.abc import Mapping
from pathlib import Path

from flask import Flask
from jinja2 import FileSystemLoader
from markupsafe import Markup

from wyps._services.web.http.fields import rfc3339
from wyps._services.web.schemas.games import TimeControlSchema
from wyps._services.web.site import assets, charts, drawing, errors, session, visitor, wording
from wyps._services.web.site.pages import (
    account,
    games,
    leagues,
    learning,
    lobby,
    players,
    study,
    tournaments,
)

_PARTS = (assets, session, lobby, games, tournaments, leagues, players, account, learning, study)


def install(app: Flask) -> None:
    for part in _PARTS:
        app.register_blueprint(part.pages)
    app.after_request(assets.compressed_page)
    app.after_request(errors.as_page)

    templates = app.jinja_env
    templates.loader = FileSystemLoader(Path(__file__).with_name("templates"))
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(wording.FILTERS)
    templates.filters.update(
        zip=zip,
        rfc3339=rfc3339,
        clock_for_api=TimeControlSchema().dump,
        data_attributes=_data_attributes,
    )
    templates.tests["holding"] = operator.contains
    templates.globals.update(
        asset=assets.address,
        imports_of=assets.imports_of,
        board=drawing.board,
        board_of_game=drawing.board_of_game,
        rating_chart=charts.rating_chart,
        visitor=visitor.current,
        words=wording,
    )


def _data_attributes(values: Mapping[str, object]) -> Markup:
    attribute = Markup(' data-{}="{}"')
    return Markup().join(attribute.format(name, value) for name, value in values.items() if value)
