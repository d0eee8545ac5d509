import secrets

import pytest

from tests.support.client import PASSWORD, at_once, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.organiser import Cup
from tests.support.stack import wyps
from wyps._services.audit.verify import verify


def send(who, data, tail="", **query):
    query = {"variant": "standard", "size": 7} | query
    return who.request("POST", f"/tournaments/import{tail}", data=data, params=query)


def results(one, two, three):
    return (
        f'date,black,white,result\n2019-03-14,"{one}","{two}",1-0\n'
        f'2019-03-14,"{three}","{one}",0-1\n2019-03-21,"{two}","{three}",1-0\n'
    ).encode()


def rating(player):
    return player.read(f"/players/{player.name}")["ratings"]["standard"]


def test_an_organiser_previews_imports_and_takes_back(stack, api, ada):
    tag = secrets.token_hex(4)
    zoe, pat = api.sign_up(f"Zoë M{tag}"), api.sign_up(f"Pat D{tag}")
    file = results(f"Zoe M{tag}", f"D{tag}, Pat", f"Kim {tag}")
    seen = ok(send(ada, file, "/preview"))
    assert [(p["player"], p["account"], p["similar"][:1]) for p in seen["players"]] == [
        (f"Zoe M{tag}", "new", [zoe.name]),
        (pat.name, "existing", [pat.name]),
        (f"Kim {tag}", "new", []),
    ]
    refused(api.get(f"/players/Kim {tag}"), 404)
    assert "number 1 too" in refused(send(ada, file, match=f"1:{pat.name}"), 422)

    answers = at_once(*[lambda: send(ada, file, match=f"1:{zoe.name}", name="Spring")] * 2)
    again, cup = (answer.json() for answer in sorted(answers, key=lambda a: a.status_code))
    assert sorted(answer.status_code for answer in answers) == [200, 201]
    assert (again["id"], again["claims"]) == (cup["id"], [])
    assert [claim["name"] for claim in cup["claims"]] == [f"Kim {tag}"]
    assert (cup["status"], cup["imported_by"], cup["rated"]) == ("finished", ada.name, False)
    assert (cup["created_at"][:10], cup["last_day"][:10]) == ("2019-03-14", "2019-03-21")
    assert [row["player"] for row in cup["standings"]] == [zoe.name, pat.name, f"Kim {tag}"]
    stack.settle()
    (trophy,) = api.read(f"/players/{zoe.name}/trophies")["items"]
    assert (trophy["rank"], trophy["imported_by"]) == (1, ada.name)
    assert trophy["created_at"] == cup["created_at"]
    assert (rating(zoe)["games"], zoe.read("/inbox")["items"][0]["kind"]) == (0, "imported")

    path = f"/tournaments/{cup['id']}"
    assert pat.request("DELETE", "/me", json={"password": PASSWORD}).ok
    record = api.read(f"{path}/record")
    assert any(f"{ada.name} imported it" in line for line in verify(record).established)
    assert pat.name not in str(record)
    first(record["games"][0], "result-imported")["body"]["winner"] = "white"
    assert "orders it" in fault_in(signed_afresh(record))

    ok(ada.post(f"{path}/cancel", reason="The wrong Zoë"))
    stack.settle()
    assert api.read(f"/players/{zoe.name}/trophies")["items"] == []
    assert ok(send(ada, file), 201)["id"] != cup["id"]


def test_a_draw_stores_nothing(api, ada):
    name = secrets.token_hex(6)
    assert "row 3" in refused(send(ada, results(name, "b", "c").replace(b"0-1", b"draw")), 422)
    refused(api.get(f"/players/{name}"), 404)


def test_each_export_of_a_real_tournament_imports_to_its_table(stack, api, ada):
    cup = Cup(stack, "swiss", 2, rounds=2)
    cup.enter(api.sign_up(f"=A name that is longer {secrets.token_hex(4)} than a TRF can hold"))
    played = cup.start().play_out()
    for format in ("trf", "csv", "xlsx"):
        again = send(ada, api.get(f"{cup.path}/export.{format}").content).json()
        assert again["standings"] == played["standings"]


@pytest.mark.slow
def test_an_operators_import_is_rated_once_and_passes_the_audit(stack, api, ada, bob, tmp_path):
    (tmp_path / "old.csv").write_bytes(results(ada.name, bob.name, secrets.token_hex(6)))
    command = ("import", tmp_path / "old.csv", "--variant", "standard", "--size", 7)
    for more, words in (["--preview"], "rank 1"), ([], "Imported as"), ([], "Nothing was added"):
        done = wyps(*command, *more, "--director", ada.name, "--data", stack.data)
        assert (done.returncode, words in done.stdout) == (0, True), done.stdout + done.stderr
    stack.settle()
    assert (rating(ada)["games"], rating(ada)["rating"] > 1500) == (2, True)
    for command in ("rebuild", "audit"):
        done = wyps(command, "--data", stack.data)
        assert done.returncode == 0, done.stdout + done.stderr
    (cup,) = api.read("/tournaments", director=ada.name)["items"]
    ok(ada.post(f"/tournaments/{cup['id']}/cancel", reason="A mistake"))
    stack.settle()
    assert (rating(ada)["games"], rating(bob)["games"]) == (0, 0)


def test_two_spellings_of_one_name_in_a_file_are_pointed_out(ada):
    seen = ok(send(ada, results("Jörg Maier", "Maier, Jorg", "Kim Lee"), "/preview"))
    assert sum("are taken to be two players" in warning for warning in seen["warnings"]) == 1
