from gacrux.trf2json import trf2json

from tests.support.client import ok
from tests.support.organiser import Cup
from wyps._services.competitions.tournaments.formats import dutch, trf


def exported(cup):
    text = cup.anyone.get(f"{cup.path}/export.trf").text
    reader = trf2json()
    reader.parse_file(text.replace("\r", ""), 0)
    assert reader.get_status() == 0
    return text


def decide_one_game(cup):
    game = cup.running()[0]["game"]
    ok(cup.direct(f"games/{game}/ruling", winner="black", reason="White left"))


def test_a_swiss_is_exported_as_it_stood_before_the_running_round(stack):
    cup = Cup(stack, "swiss", 6, rounds=3).start()
    cup.finish_round()
    decide_one_game(cup)
    text = exported(cup)
    assert "### Round 2 is being played" in text
    assert dutch.pair(trf.read(text)) == cup.seeds(2)


def test_a_round_robin_is_exported_with_the_games_that_have_a_result(stack):
    cup = Cup(stack, "round-robin", 4).start()
    decide_one_game(cup)
    rows = trf.read(exported(cup)).rows
    assert sum(bool(row.cell(1).opponent) for row in rows) == 2
