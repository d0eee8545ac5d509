import json

import pytest
from marshmallow import Schema

from services.games import decide
from services.games.events import TimeControl
from services.games.projection import describe
from services.games.schemas import GameWithReceiptSchema
from services.http.quick_schema import QuickSchema
from tests.support.filling import played


class Quick(GameWithReceiptSchema, QuickSchema):
    pass


@pytest.mark.parametrize("clock", [None, TimeControl(90_500, 1_000)])
def test_a_game_is_written_as_marshmallow_writes_it(clock):
    _, game = played("id", decide.create("standard", 7, "a", "b", rated=True, clock=clock), 0)
    document = describe(game) | {"not in the schema": 1}
    assert json.dumps(Quick().dump(document)) == json.dumps(Schema.dump(Quick(), document))
