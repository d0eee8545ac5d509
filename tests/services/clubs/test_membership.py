"""Clubs through the API: coming and going, links, rosters, and what is shown."""

import secrets

from tests.support.client import PASSWORD, at_once, ok, refused
from tests.support.clubs import Club
from tests.support.moderators import new_moderator, notices, sanction, upload
from tests.support.stack import eventually


def test_a_request_is_told_to_the_officers_and_its_answer_to_the_player(ada, bob):
    club = Club(ada)
    for _ in range(2):
        assert ok(bob.post(f"{club.path}/join"))["pending"][0]["name"] == bob.name
    (asked,) = notices(ada, "club-request")
    assert (asked["club"], asked["read"]) == (club.id, False)
    assert "officer" in refused(bob.post(f"{club.path}/admit", player=bob.name), 403)
    club.act("refuse", bob)
    assert notices(bob, "club-refused")
    assert notices(ada, "club-request")[0]["read"]
    assert club.take_in(bob)["officers"] == [ada.name]
    assert club.names() == [ada.name, bob.name]
    assert notices(bob, "club-admitted")
    ok(ada.post(f"{club.path}/announcements", text="Thursday is off."), 201)
    assert notices(bob, "announcement")[0]["club"] == club.id
    assert [line["what"] for line in bob.read_all(f"{club.path}/log")] == [
        "founded the club",
        f"refused the request of {bob.name}",
        f"admitted {bob.name}",
    ]


def test_two_officers_who_unname_each_other_at_once_leave_one(ada, bob):
    club = Club(ada, bob)
    club.act("name-officer", bob)
    path = f"{club.path}/unname-officer"
    answers = at_once(
        lambda: ada.post(path, player=bob.name), lambda: bob.post(path, player=ada.name)
    )
    assert sorted(answer.status_code for answer in answers) == [200, 403]
    assert len(ada.read(club.path)["officers"]) == 1


def test_a_link_lets_in_until_it_is_replaced_or_revoked_and_is_in_no_event(stack, api, ada, bob):
    club, late = Club(ada), api.sign_up()
    path = f"{club.path}/invitation-link"
    assert ada.read(path) == {"link": None, "code": None}
    first = ok(ada.post(path))
    assert first == ok(ada.post(path)) == ada.read(path)
    assert first["link"].endswith(f"/invitation#{first['code']}")
    seen = ok(api.post("/invitations/preview", code=first["code"]))
    assert seen == {"kind": "club", "id": club.id, "name": "Riverside"}
    ok(bob.post(f"{club.path}/join", code=first["code"]))
    assert club.names() == [ada.name, bob.name]
    refused(bob.get(path), 403)
    refused(late.post(f"{Club(bob).path}/join", code=first["code"]), 403)
    second = ok(ada.post(path, renew=True))
    assert "replaced" in refused(late.post(f"{club.path}/join", code=first["code"]), 403)
    ok(ada.request("DELETE", path))
    refused(late.post(f"{club.path}/join", code=second["code"]), 403)
    refused(api.post("/invitations/preview", code=second["code"]), 422)
    club.act("invite", late)
    assert ok(late.post(f"{club.path}/join", code=second["code"]))["players"] == 3
    assert not stack.sql("SELECT FROM events WHERE strpos(canonical, %s) > 0", first["code"])


def test_a_roster_makes_new_accounts_members_and_only_invites_the_others(api, ada, bob):
    club, new, wary = Club(ada), f"Zoë {secrets.token_hex(3)}", api.sign_up()
    ok(wary.patch("/me/preferences", entries="nobody"))
    assert wary.name in refused(upload(ada, club.path, new, wary.name), 403)
    file = f"Name;Rating\n{new};none yet\n{bob.name};1500\n".encode()
    rows = ok(ada.request("POST", f"{club.path}/roster/preview", data=file))["rows"]
    assert [row["account"] for row in rows] == ["new", "existing"]
    refused(api.get(f"/players/{new}"), 404)
    (claim,) = ok(ada.request("POST", f"{club.path}/roster", data=file))["claims"]
    assert (club.names(), club.names("invited")) == ([ada.name, new], [bob.name])
    assert ok(ada.request("POST", f"{club.path}/roster", data=file))["claims"] == []
    assert len(notices(bob, "club-invitation")) == 1
    assert ok(api.post("/claim/preview", code=claim["code"]))["club"] == club.id
    assert "claimed" in refused(ada.post(f"{club.path}/name-officer", player=new), 409)

    cup = club.host()
    ok(upload(ada, cup, new))
    ok(ada.post(f"{cup}/cancel", reason="Snow"))
    assert new in club.names()
    ok(ada.post(f"{club.path}/remove", player=new))
    refused(api.get(f"/players/{new}"), 404)


def test_the_accounts_that_a_club_made_are_handed_out_by_its_officers_of_today(stack, ada, bob):
    club, new = Club(ada, bob), f"Pat {secrets.token_hex(3)}"
    ok(upload(ada, club.path, new))
    club.act("name-officer", bob)
    club.act("unname-officer", ada)
    own = club.host(by=ada, club=None)
    ok(upload(ada, own, new))
    refused(ada.post(f"{own}/claims", player=new), 409)
    assert len(ok(bob.post(f"{club.path}/claims", player=new))["claims"]) == 1
    assert new_moderator(stack).post(f"/players/{new}/free-name").status_code == 204
    assert club.names() == [ada.name, bob.name]


def test_the_leaderboard_has_the_rated_members_but_no_cheat(stack, api, ada, bob):
    club, stranger = Club(ada, bob), api.sign_up()
    for winner in (ada, bob):
        game = stranger.move(winner.move(winner.start_game(stranger)))
        ok(stranger.post(f"/games/{game['id']}/resign"))
    stack.settle()

    def listed(**query):
        rows = api.read_all(f"{club.path}/leaderboards/standard", limit=1, **query)
        return [(row["rank"], row["name"]) for row in rows]

    assert listed(provisional=True) == [(1, ada.name), (2, bob.name)]
    assert listed() == []
    sanction(new_moderator(stack), ada, "cheating")
    assert listed(provisional=True) == [(1, bob.name)]


def test_a_club_is_found_by_its_new_name_until_a_moderator_hides_it(stack, api, ada, bob):
    club, word, moderator = Club(ada), secrets.token_hex(4), new_moderator(stack)
    ok(ada.patch(club.path, name=f"Échiquier {word}", description="Rude words"))
    found = eventually(lambda: api.read_all("/clubs", contains=f"{word} ECHI"))
    assert [each["id"] for each in found] == [club.id]
    assert [each["id"] for each in api.read_all("/clubs", member=ada.name)] == [club.id]
    report = ok(bob.post("/reports", club=club.id, reason="Look"), 201)
    assert (report["player"], report["page"]) == (ada.name, club.path)
    assert report["quote"].endswith("Rude words")
    ok(moderator.post("/hide", club=club.id))
    ok(ada.patch(club.path, description="Rude words"))
    shown = api.read(club.path)
    assert shown["name"] == shown["description"] == "[hidden by a moderator]"
    assert word not in api.get(f"{club.path}/log").text
    assert api.read_all("/clubs", contains=word) == []
    assert ok(ada.patch(club.path, description=None))["description"] is None


def test_a_moderator_replaces_an_abusive_officer(stack, ada, bob):
    club, moderator = Club(ada, bob), new_moderator(stack)
    sanction(moderator, ada, "abuse")
    assert bob.read(club.path)["name"] == "[hidden by a moderator]"
    refused(ada.post(f"{club.path}/remove", player=bob.name), 403)
    club.act("name-officer", bob, by=moderator)
    assert club.act("remove", ada, by=moderator)["officers"] == [bob.name]


def test_erasing_the_last_officer_hands_the_club_and_its_events_on(api, bob):
    founder = api.sign_up(f"Ann Abel {secrets.token_hex(3)}")
    club = Club(founder, bob, description=f"Ring {founder.name}.")
    cup = club.host()
    assert founder.read("/me/data")["clubs"] == [club.id]
    assert founder.request("DELETE", "/me", json={"password": PASSWORD}).ok
    assert (bob.read(club.path)["officers"], club.names()) == ([bob.name], [bob.name])
    assert founder.name not in api.get(club.path).text
    assert ok(bob.patch(cup, name="Still on"))["status"] == "open"


def test_a_club_closes_once_its_competitions_are_over_and_can_open_again(ada, bob):
    club = Club(ada)
    cup = club.host()
    assert "not over" in refused(ada.post(f"{club.path}/close"), 409)
    ok(ada.post(f"{cup}/cancel", reason="Closing"))
    assert ok(ada.post(f"{club.path}/close"))["status"] == "closed"
    refused(bob.post(f"{club.path}/join"), 409)
    refused(ada.post("/leagues", name="L", variant="standard", size=7, club=club.id), 409)
    ok(ada.post(f"{club.path}/reopen"))
    ok(bob.post(f"{club.path}/join"))
