import json

import pytest
from marshmallow import Schema

from tests.support.filling import played
from wyps._services.games import decide
from wyps._services.games.events import TimeControl
from wyps._services.games.projection import describe
from wyps._services.web.http.quick_schema import QuickSchema
from wyps._services.web.schemas.games import GameWithReceiptSchema


class Quick(GameWithReceiptSchema, QuickSchema):
    pass


@pytest.mark.parametrize("clock", [None, TimeControl(90_500, 1_000)])
def test_a_game_is_written_as_marshmallow_writes_it(clock):
    _, game = played("id", decide.create("standard", 7, "a", "b", rated=True, clock=clock), 0)
    document = describe(game) | {"not in the schema": 1}
    assert json.dumps(Quick().dump(document)) == json.dumps(Schema.dump(Quick(), document))
