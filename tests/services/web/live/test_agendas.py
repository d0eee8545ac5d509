import pytest

from wyps._services.games.queries import Duty
from wyps._services.web.live.agendas import changes

INVITED, OFFERED = Duty("challenge", 0, has_begun=False), Duty("wait", 0, has_begun=False)


def playing(kind, ply):
    return {"g": Duty(kind, ply, has_begun=True)}


@pytest.mark.parametrize(
    ("told", "agenda", "names"),
    [
        ({}, playing("turn", 0), ["start", "turn"]),
        ({}, playing("wait", 0), ["start"]),
        ({}, playing("wait", 3), ["start"]),
        ({}, {"g": OFFERED}, []),
        ({"g": OFFERED}, playing("wait", 0), ["start"]),
        ({"g": INVITED}, playing("turn", 0), ["start", "turn"]),
        (playing("wait", 0), playing("turn", 1), ["turn"]),
        (playing("wait", 0), {}, ["end"]),
        (None, playing("wait", 0), ["start"]),
        (None, playing("turn", 1), ["start", "turn"]),
        (None, playing("wait", 1), []),
        (None, playing("turn", 8), ["turn"]),
    ],
)
def test_either_colour_is_told_once_that_a_game_has_begun(told, agenda, names):
    assert [name for name, _ in changes(told, agenda)] == names
