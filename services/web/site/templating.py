"""The filters, tests and globals that templates can use."""

import operator
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, meta
from markupsafe import Markup

from wyps._services.competitions.entry.terms import ratings_in_words
from wyps._services.web.http.context import site
from wyps._services.web.http.fields import rfc3339
from wyps._services.web.schemas.games import TimeControlSchema
from wyps._services.web.site import (
    assets,
    charts,
    drawing,
    head,
    joining,
    offices,
    previews,
    sharing,
    snapshots,
    visitor,
    wording,
)

_FOLDER = Path(__file__).with_name("templates")


def configure(templates: Environment) -> None:
    templates.loader = FileSystemLoader(_FOLDER)
    # Jinja's own is a ChainMap, which every import in every page would go through slowly.
    templates.make_globals = lambda d: {**templates.globals, **(d or {})}  # type: ignore[method-assign]
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(wording.FILTERS | previews.FILTERS)
    templates.filters.update(
        zip=zip,
        rfc3339=rfc3339,
        clock_for_api=TimeControlSchema().dump,
        data_attributes=_data_attributes,
    )
    templates.tests["holding"] = operator.contains
    templates.globals.update(
        asset=assets.address,
        head_links=head.links,
        board=drawing.board,
        board_of_game=drawing.small_board,
        clubs_to_host=offices.clubs_to_host,
        invitation_link=offices.invitation_link,
        follows=snapshots.follows,
        layout=sharing.layout,
        offers=sharing.offers,
        site_address=site,
        obstacle_to_joining=joining.obstacle,
        ratings_in_words=ratings_in_words,
        rating_chart=charts.rating_chart,
        visitor=visitor.current,
        words=wording,
    )


@cache
def compile_ahead(templates: Environment, name: str) -> None:
    """With all that it uses. That takes a third of a second, which a round's start cannot spare."""
    templates.get_template(name)
    source = (_FOLDER / name).read_text(encoding="utf-8")
    for used in filter(None, meta.find_referenced_templates(templates.parse(source))):
        compile_ahead(templates, used)


def _data_attributes(values: Mapping[str, object]) -> Markup:
    attribute = Markup(' data-{}="{}"')
    return Markup().join(attribute.format(name, value) for name, value in values.items() if value)
