import json

from tests.support.stack import wyps
from wyps import Game

START = Game.new("standard", 10, seed=0).position


def test_think_reads_the_clock_and_ignores_what_it_does_not_know():
    more = [{"clock": {"remaining": 0, "increment": 0}, "game": "g", "new": 1}, {"clock": "soon"}]
    lines = "".join(json.dumps(START.to_json() | fields) + "\n" for fields in more)
    done = wyps("think", "--seconds", 10**6, input=lines)
    move, error = done.stdout.splitlines()
    assert (START.check(move), done.returncode) == (move, 2)
    assert "remaining" in json.loads(error)["error"]
