"""Where names travel between clubs, teams, stages and series, and where they must not."""

import io
import re

import pytest
from openpyxl import load_workbook

from tests.support.client import PASSWORD, ok
from tests.support.clubs import Club
from tests.support.feeds import fetch
from tests.support.moderators import new_moderator, notices, sanction
from tests.support.organiser import pairings
from tests.support.stack import wyps
from wyps._services.notices.commands import MOST_REPEATED

pytestmark = pytest.mark.slow

ODD = "=1+1 {0} %s <b>\n\x07\x1b[31m\uffff"
ON_PAPER = {"over_the_board": True}


@pytest.fixture
def members(api):
    return [api.sign_up() for _ in range(4)]


@pytest.fixture
def club(ada, bob, members):
    club = Club(ada, bob, *members)
    club.act("name-officer", bob)
    return club


def id_of(path):
    return path.rpartition("/")[2]


def start(stack, club, path, players):
    for player in players:
        ok(player.post(f"{path}/join"))
    ok(club.founder.post(f"{path}/start"))
    stack.settle()


def play(stack, club, path):
    while running := [p["game"] for p in pairings(club.anyone.read(path)) if not p["reason"]]:
        for game in running:
            ok(club.founder.post(f"{path}/games/{game}/report", winner="black"))
        stack.settle()


def sections(*names):
    return {"sections": [{"name": name} for name in names]}


def shown(stack, word):
    query = "SELECT text FROM texts WHERE hidden IS NULL AND strpos(text, %s) > 0"
    return [text for (text,) in stack.sql(query, word)]


@pytest.mark.parametrize("how", ["erasure", "abuse"])
def test_names_made_from_an_officers_words_go_with_them(stack, club, bob, members, how):
    word = f"x{bob.name[-8:]}"
    # Only a name of one word is struck out selectively.
    officer = bob.sign_up(word)
    club.take_in(officer)
    club.act("name-officer", officer)
    cup, league = club.host(format="round-robin", **ON_PAPER), club.host("leagues", **ON_PAPER)
    ok(officer.patch(cup, **sections("Masters", f"Friends of {word}")))
    ok(officer.patch(league, name=f"{word} league"))
    ok(club.founder.post(f"{cup}/playoff", top=2))
    for path in (cup, league):
        start(stack, club, path, members)
    assert len(shown(stack, word)) == 5
    if how == "abuse":
        sanction(new_moderator(stack), officer, "abuse")
    else:
        assert officer.request("DELETE", "/me", json={"password": PASSWORD}).ok
    assert shown(stack, word) == []


@pytest.mark.parametrize("hidden", ["section", "entry list"])
def test_hiding_reaches_every_edition(stack, club, members, hidden):
    word, moderator = f"Rude {club.id}", new_moderator(stack)
    terms = {"repeat": "weekly", "starts_at": stack.time_in(3600), "playoff": {"top": 2}}
    first = club.host(format="round-robin", **sections(word, "B"), **terms, **ON_PAPER)
    start(stack, club, first, members)
    coming = club.anyone.read_all("/tournaments", club=club.id, every_stage=True, status="open")
    (second,) = (f"/tournaments/{each['id']}" for each in coming if each["sections"])
    start(stack, club, second, members)
    before = shown(stack, word)
    assert before.count(f"Cup, {word}") == 2
    section = club.anyone.read(f"{first}/sections")["sections"][0]["tournament"]
    subject = section if hidden == "section" else id_of(first)
    ok(moderator.post("/hide", tournament=subject))
    assert shown(stack, word) == []
    ok(moderator.post("/hide", tournament=subject, hidden=False))
    assert sorted(shown(stack, word)) == sorted(before)


def test_what_is_listed_does_not_name_what_is_not(stack, club, members):
    def host(name, after=None, **terms):
        terms |= {"qualifiers": [{"tournament": id_of(after), "top": 2}]} if after else {}
        return club.host(name=name, format="knockout" if after else "round-robin", **terms)

    heat = host("Backroom heat", unlisted=True, **ON_PAPER)
    final = host("Final", heat, **ON_PAPER)
    opening = host("Opening", **ON_PAPER)
    host("Backroom final", opening, unlisted=True, **ON_PAPER)
    start(stack, club, heat, members[:2])
    play(stack, club, heat)
    play(stack, club, final)
    series = ok(club.founder.post("/series", name="Year", tournaments=[id_of(heat)]), 201)["id"]
    stack.settle()
    pages = [final, opening, club.path, f"/series/{series}", f"/series/{series}/log"]
    pages += [f"/championships/{id_of(opening)}", *(f"/players/{p.name}" for p in members[:2])]
    for path in (*pages, "/tournaments"):
        for answer in (club.anyone.get(path), fetch(stack, path)):
            assert answer.ok, path
            assert "Backroom" not in answer.text, path
    assert "Backroom" not in club.anyone.get(f"{final}/qualifiers").text
    assert club.anyone.read(heat)["championship_name"] == "Backroom heat"


def test_any_name_of_a_team_can_be_exported(club, members):
    path = club.host(name=ODD, boards=2, format="round-robin", **ON_PAPER)
    for number, squad in enumerate((members[:2], members[2:])):
        team = {"name": f"{ODD}{number}", "players": [player.name for player in squad]}
        ok(club.founder.post(f"{path}/teams", **team), 201)
    ok(club.founder.post(f"{path}/start"))
    cell = load_workbook(io.BytesIO(club.anyone.get(f"{path}/export.xlsx").content)).active["C2"]
    assert (cell.data_type, cell.value[:-1]) == ("s", "=1+1 {0} %s <b> [31m ")
    for kind in ("csv", "trf"):
        exported = club.anyone.get(f"{path}/export.{kind}").content.decode()
        assert "%s <b> [31m" in exported
        assert not re.search("[\x07\x1b]", exported)


def test_a_sections_name_cannot_steer_the_verifiers_terminal(stack, club, members, tmp_path):
    path = club.host(format="round-robin", **sections(ODD, "B"), **ON_PAPER)
    start(stack, club, path, members)
    (tmp_path / "record.json").write_bytes(club.anyone.get(f"{path}/record").content)
    verified = wyps("verify", tmp_path / "record.json")
    assert verified.returncode == 0
    assert "{0} %s <b>" in verified.stdout
    assert not re.search("[\x07\x1b]", verified.stdout)


def test_asking_again_and_again_does_not_flood_an_inbox(api, ada, bob):
    club = Club(ada)
    for _ in range(MOST_REPEATED + 2):
        club.act("invite", bob)
        ok(bob.post(f"{club.path}/leave"))
        ok(bob.post(f"{club.path}/join"))
        club.act("refuse", bob)
    assert len(notices(bob, "club-invitation")) == MOST_REPEATED
    ok(api.sign_up().post(f"{club.path}/join"))
    assert len(notices(ada, "club-request")) == MOST_REPEATED + 1
