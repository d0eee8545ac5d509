import pytest

from tests.support.client import ok, refused
from tests.support.organiser import Cup
from tests.support.stack import wyps


@pytest.mark.slow
def test_the_operator_names_a_moderator_who_overrules_any_director(stack, ada, tmp_path):
    cup = Cup(stack, "round-robin", field=2).start()
    ruling = f"{cup.path}/games/{cup.game_of(cup.players[0])['game']}/ruling"
    refused(ada.post(ruling, winner="black", reason="Seen"), 403)
    assert wyps("admin", "moderator", ada.name, "--data", stack.data).returncode == 0
    ok(ada.post(ruling, winner="black", reason="Seen"))
    last = ada.read(f"{cup.path}/log", order="newest")["items"][0]
    assert (last["by"], last["as_moderator"], last["reason"]) == (ada.name, True, "Seen")
    # A link would hand them somebody's account.
    refused(ada.post(f"{cup.path}/claims"), 403)

    assert wyps("admin", "moderator", ada.name, "--remove", "--data", stack.data).returncode == 0
    refused(ada.post(ruling, winner="white", reason="Seen again"), 403)
    stack.settle()
    record = tmp_path / "record.json"
    record.write_text(ada.get(f"{cup.path}/record").text)
    verified = wyps("verify", record)
    assert verified.returncode == 0, verified.stdout
    assert f"{ada.name}, as a moderator," in verified.stdout
