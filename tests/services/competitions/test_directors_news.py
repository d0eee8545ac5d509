"""What directors are told, and how their log is read."""

from tests.support.client import ok
from tests.support.organiser import Cup


def told(player):
    return [notice["text"] for notice in player.read("/inbox")["items"]]


def test_directors_hear_of_their_office_once_and_of_each_entry_that_waits(stack, ada, bob):
    cup = Cup(stack, "swiss", approval=True)
    for names in ([ada.name], [ada.name, bob.name]):
        ok(cup.director.put(f"{cup.path}/co-directors", players=names))
    waiting = f"{cup.enter().name} has asked to enter Cup, and awaits your approval."
    assert told(cup.director) == [waiting]
    assert told(ada) == [waiting, f"{cup.director.name} has named you a co-director of Cup."]


def test_the_notice_of_an_entry_is_new_to_the_directors_only_while_it_waits(stack, ada):
    cup = Cup(stack, "swiss", approval=True)
    ok(cup.director.put(f"{cup.path}/co-directors", players=[ada.name]))
    admitted, refused, leaving, waiting = (cup.enter() for _ in range(4))

    def new():
        notices = ada.read("/inbox")["items"]
        return [n["text"].split()[0] for n in notices if "awaits" in n["text"] and not n["read"]]

    ok(cup.direct("admit", player=admitted.name))
    ok(cup.direct("remove", player=refused.name, reason="no member"))
    ok(leaving.post(f"{cup.path}/withdraw"))
    assert new() == [waiting.name]
    ok(cup.direct("cancel", reason="too few"))
    assert new() == []


def test_the_log_is_paged_in_either_order(stack):
    cup = Cup(stack, "swiss")
    for rounds in (3, None, 5, 6):
        assert ok(cup.director.patch(cup.path, rounds=rounds))["planned_rounds"] == rounds
    newest_first = cup.anyone.read_all(f"{cup.path}/log", limit=2, order="newest")
    assert newest_first == cup.log()[::-1]
    assert [line["what"] for line in newest_first[:4]] == ["changed “Rounds”"] * 4
