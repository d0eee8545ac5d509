import csv
import io
import json
import secrets

import openpyxl
import pytest

from tests.support.client import ok, refused
from tests.support.organiser import Cup, pairings
from tests.support.stack import eventually, wyps


def test_nobody_else_can_direct_and_trying_changes_nothing(stack, api):
    """test_write_permissions.py has every route."""
    cup, elsewhere = Cup(stack, "swiss", 4).start(), Cup(stack, "swiss")
    game, names = cup.running()[0]["game"], [player.name for player in cup.players]
    why = {"reason": "because"}
    acts = {
        "PATCH ": {"rounds": 3},
        "PUT /co-directors": {"players": names},
        "PUT /pairings": {"pairings": [{"black": names[0]}]},
        "POST /pairings/approve": {"round": 1},
        "POST /admit": {"player": names[0]},
        "POST /remove": {"player": names[0], **why},
        "POST /check-in": {"player": names[1]},
        "POST /skip": {"player": names[1], "round": 2},
        "POST /forbid": {"players": names[:2]},
        "POST /games/{game}/time": {"seconds": 60, **why},
        "POST /games/{game}/ruling": {"winner": "black", **why},
        "POST /games/{game}/annul": why,
        "POST /games/{game}/over-the-board": why,
        "POST /rounds/{round}/replay": why,
        "POST /cancel": why,
        "POST /roster/preview": {},
        "POST /announcements": {"text": "Lunch"},
    }
    plain = "start final pairings/redo pause resume clocks/stop clocks/restart roster claims"
    acts |= {f"POST /{name}": {} for name in plain.split()}

    before = cup.now()
    for act, body in acts.items():
        method, path = act.format(game=game, round=1).split(" ")
        for who, status in ((api, 401), (cup.players[0], 403), (elsewhere.director, 403)):
            refused(who.request(method, cup.path + path, json=body), status)
    refused(elsewhere.direct(f"games/{game}/ruling", winner="black", **why), 404)
    assert cup.now() == before


def test_entries_can_be_capped_approved_and_need_a_check_in(stack):
    cup = Cup(stack, "swiss", 4, approval=True, max_players=3, check_in=True)
    *admitted, waiting = cup.players
    assert (cup.now()["entrants"], len(cup.now()["pending"])) == ([], 4)
    for player in admitted:
        ok(cup.direct("admit", player=player.name))
    assert "limited to 3 players" in refused(cup.direct("admit", player=waiting.name), 409)
    ok(admitted[0].post(f"{cup.path}/check-in"))
    assert "1 checked in" in refused(cup.direct("start"), 409)
    ok(cup.direct("check-in", player=admitted[1].name))
    assert cup.start().seeds(1) == [(1, 2)]
    assert "not checked in" in admitted[2].read("/inbox")["items"][0]["text"]


def test_the_start_and_each_round_keep_to_their_schedule(slow_stack):
    hour = 3600
    starts = {
        "starts_at": slow_stack.time_in(hour),
        "round_starts": [None, slow_stack.time_in(3 * hour)],
    }
    cup = Cup(slow_stack, "round-robin", 4, rest=hour, **starts)

    def rounds_after(hours):
        slow_stack.skip(hours=hours)
        return len(cup.now()["rounds"])

    assert [rounds_after(0.9), rounds_after(0.2)] == [0, 1]
    cup.finish_round()
    assert cup.now()["next_round_at"] == cup.now()["round_starts"][1]
    assert [rounds_after(1.5), rounds_after(0.5)] == [1, 2]
    cup.finish_round()
    assert [rounds_after(0.9), rounds_after(0.2)] == [2, 3]
    ok(cup.direct("cancel", reason="done"))


def test_a_cup_recurs_until_a_director_cancels_the_next_edition(slow_stack):
    bots = ["bot-novice", "bot-club"]
    cup = Cup(
        slow_stack, "knockout", players=bots, starts_at=slow_stack.time_in(60), repeat="weekly"
    )

    def editions():
        slow_stack.settle()
        return cup.anyone.read_all("/tournaments", director=cup.director.name)

    slow_stack.skip(hours=1)
    slow_stack.skip(days=7)
    found = editions()
    assert [(t["edition"], t["status"], t["players"]) for t in found] == [
        (3, "open", 2),
        (2, "finished", 2),
        (1, "finished", 2),
    ]
    assert found[1]["previous"] == cup.id
    ok(cup.director.post(f"/tournaments/{found[0]['id']}/cancel", reason="enough"))
    slow_stack.skip(days=7)
    assert len(editions()) == 3


def test_pairings_can_be_reviewed_changed_and_forbidden_before_games_start(stack, api):
    cup = Cup(stack, "swiss", 4, review_pairings=True, rounds=3).start()
    a, b, c, d = (player.name for player in cup.players)

    def proposed():
        return [(p["black"], p["white"]) for p in cup.now()["proposal"]["pairings"]]

    def change(*pairs):
        return cup.director.put(
            f"{cup.path}/pairings", pairings=[{"black": x, "white": y} for x, y in pairs]
        )

    assert proposed() == [(a, c), (d, b)]
    assert api.read_all("/games", tournament=cup.id) == []
    ok(cup.direct("forbid", players=[a, c], reason="siblings"))
    assert proposed() == [(a, d), (c, b)]
    assert "forbidden" in refused(change((a, c), (b, d)), 422)
    assert "only once" in refused(change((a, b), (b, d)), 422)
    ok(change((b, a), (c, d)))
    ok(cup.direct("pairings/approve", round=1))
    assert cup.seeds(1) == [(2, 1), (3, 4)]
    cup.finish_round()
    second = proposed()
    assert ok(cup.direct("pairings/approve", round=1))["proposal"]["approved"] is False
    assert "met already" in refused(change((a, b), (d, c)), 422)
    ok(change(*(pair[::-1] for pair in second)))
    ok(cup.direct("pairings/redo"))
    assert proposed() == second


def test_the_number_of_rounds_can_change_but_not_below_those_paired(stack):
    cup = Cup(stack, "swiss", 6, rounds=1).start()
    ok(cup.director.patch(cup.path, rounds=3, tiebreaks=["wins"], name="Longer cup"))
    cup.finish_round()
    assert len(cup.now()["rounds"]) == 2
    assert "2 rounds have been paired" in refused(cup.director.patch(cup.path, rounds=1), 409)
    ok(cup.director.patch(cup.path, rounds=2))
    final = cup.play_out()
    assert (final["name"], len(final["rounds"]), final["reason"]) == ("Longer cup", 2, None)
    assert list(final["standings"][0]["tiebreaks"]) == ["wins"]


def test_stopped_clocks_lose_nothing_and_extra_time_is_given_once(slow_stack):
    cup = Cup(slow_stack, "round-robin", 2, clock={"initial": 300, "cap": 300}).start()
    (pairing,) = cup.running()
    for _ in range(2):
        assert ok(cup.direct("clocks/stop", reason="fire alarm"))["rounds"][0]["clocks_stopped"]
    stopped = cup.game(pairing)["clock"]
    assert (stopped["running_since"], stopped["held_by"]) == (None, ["director"])
    slow_stack.skip(hours=2)
    body = {"seconds": 120, "colour": "black", "reason": "late bus"}
    for _ in range(2):
        ok(
            cup.director.request(
                "POST",
                f"{cup.path}/games/{pairing['game']}/time",
                {"Idempotency-Key": "k"},
                json=body,
            )
        )
    ok(cup.direct("clocks/restart"))
    game = cup.game(pairing)
    assert game["clock"]["running_since"]
    assert (game["clock"]["black"], game["clock"]["white"]) == (
        pytest.approx(stopped["black"] + 120),
        300,
    )
    assert cup.players[0].move(game)["clock"]["black"] > 300
    slow_stack.skip(hours=1)
    assert cup.now()["status"] == "finished"


def test_an_annulled_game_loses_its_rating_change_and_can_be_replayed(stack):
    cup = Cup(stack, "round-robin", 2).start()
    first, second = cup.players
    (original,) = pairings(cup.play_out())
    for _ in range(2):
        ok(cup.direct(f"games/{original['game']}/annul", replay=True, reason="wrong word list"))
    (replay,) = cup.running()
    assert (replay["replaces"], cup.now()["status"], cup.points()) == (
        original["game"],
        "playing",
        [0, 0],
    )
    assert (cup.game(original)["status"], cup.game(original)["reason"]) == ("aborted", "annulled")
    assert first.read("/me")["ratings"]["standard"] == first.read("/me")["ratings"]["prime"]
    cup.finish(replay, winner=second)
    assert (cup.now()["status"], cup.points()) == ("finished", [0, 1])
    assert second.read("/me")["ratings"]["standard"]["rating"] == 1662.31
    ok(cup.direct(f"games/{replay['game']}/annul", reason="again"))
    assert (cup.now()["status"], cup.points()) == ("finished", [0, 0])


def test_every_act_is_in_the_public_log_and_own_games_are_marked(stack, api):
    cup = Cup(stack, "swiss", 4).start()
    deputy, other = cup.players[:2]
    own, others = cup.game_of(deputy), cup.game_of(other)
    ok(cup.director.put(f"{cup.path}/co-directors", players=[deputy.name]))
    refused(deputy.put(f"{cup.path}/co-directors", players=[]), 403)
    assert "reason" in refused(
        deputy.post(f"{cup.path}/games/{own['game']}/ruling", winner="black"), 422
    )
    ok(deputy.post(f"{cup.path}/pause"))
    for pairing in (own, others):
        ok(
            deputy.post(
                f"{cup.path}/games/{pairing['game']}/ruling", winner="black", reason="{0} <b>"
            )
        )
    ok(cup.direct("resume"))
    (running, _) = cup.running()
    assert ok(cup.direct("cancel", reason="flood"))["reason"] == "a director cancelled it: flood"
    assert (cup.game(running)["status"], cup.game(running)["reason"]) == ("aborted", "cancelled")
    chief = cup.director.name
    assert [(e["by"], e["what"], e["reason"], e["own_game"]) for e in cup.log()] == [
        (chief, "created the tournament", None, False),
        (chief, "started the tournament", None, False),
        (chief, f"named as co-directors: {deputy.name}", None, False),
        (deputy.name, "paused the tournament", None, False),
        (
            deputy.name,
            f"ruled: black wins, in {deputy.name} against {own['white']}",
            "{0} <b>",
            True,
        ),
        (
            deputy.name,
            f"ruled: black wins, in {others['black']} against {other.name}",
            "{0} <b>",
            False,
        ),
        (chief, "resumed the tournament", None, False),
        (chief, "cancelled the tournament", "flood", True),
    ]
    stored = json.dumps(
        stack.sql("SELECT canonical FROM events WHERE stream = %s", f"tournament/{cup.id}")
    )
    assert not any(text in stored for text in ("flood", "Cup", deputy.name))

    def answers():
        return [
            api.get(cup.path + tail).text for tail in ("", "/log", "/crosstable", "/export.trf")
        ]

    cup.now()
    before = answers()
    stack.sql("UPDATE tournaments SET document = '{}' WHERE stream = %s", f"tournament/{cup.id}")
    assert wyps("rebuild", "--data", stack.data).returncode == 0
    assert answers() == before


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"format": "knockout", "best_of": 2}, "must be odd"),
        ({"format": "swiss", "cycles": 2}, "cycles: this is for a round-robin only"),
        ({"tiebreaks": ["buchholz"]}, "buchholz does not apply to a round-robin"),
        ({"repeat": "monthly"}, "needs starts_at"),
        ({"starts_at": "2020-01-01T00:00:00Z"}, "that time has passed"),
        ({"starts_at": "2999-01-01T00:00:00"}, "starts_at: not a valid aware datetime"),
        ({"max_players": 100}, "at most 64 players"),
        ({"all_at_once": True, "review_pairings": True}, "nothing between the rounds"),
        ({"name": "  "}, "name: must not be empty"),
    ],
)
def test_terms_that_do_not_fit_are_refused(ada, terms, cause):
    usual = {"name": "Cup", "format": "round-robin", "variant": "standard", "size": 7}
    assert cause in refused(ada.post("/tournaments", **usual | terms), 422)


def test_exports_hold_the_cross_table_and_keep_names_as_text(stack, api):
    cup = Cup(stack, "swiss", name="Cup\n001 not a player\x07")
    names = [f"{start}+{secrets.token_hex(3)}" for start in ("=1", "Zoë;=2", '@"x",')]
    for name in names:
        cup.enter(api.sign_up(name))
    cup.start().play_out()
    heading = [
        "line",
        "rank",
        "player",
        "rating",
        "points",
        "buchholz-cut-1",
        "buchholz",
        "sonneborn-berger",
        "head-to-head",
        "wins",
    ]
    results = [["2b1", "3w1"], ["1w0", "bye"], ["bye", "1b0"]]

    rows = list(
        csv.reader(io.StringIO(api.get(f"{cup.path}/export.csv").content.decode("utf-8-sig")))
    )
    assert rows[0] == [*heading, "round 1", "round 2"]
    assert [row[2] for row in rows[1:]] == [f"'{names[0]}", names[1], f"'{names[2]}"]
    assert [row[-2:] for row in rows[1:]] == results

    sheet = openpyxl.load_workbook(io.BytesIO(api.get(f"{cup.path}/export.xlsx").content)).active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [
        (name, "s") for name in names
    ]
    assert [cell.value for cell in sheet["E"][1:]] == [2, 1, 1]

    lines = [
        line for line in api.get(f"{cup.path}/export.trf").text.splitlines() if line[:3] == "001"
    ]
    assert [(line[14:47].strip(), line[80:84], line[91:]) for line in lines] == [
        (names[0], " 2.0", "   2 w 1     3 b 1"),
        (names[1], " 1.0", "   1 b 0  0000 - U"),
        (names[2], " 1.0", "0000 - U     1 w 0"),
    ]
    top = api.read(f"{cup.path}/crosstable")["rows"][0]
    assert [(r["opponent"], r["colour"], r["points"]) for r in top["results"]] == [
        (names[1], "black", 1),
        (names[2], "white", 1),
    ]


@pytest.mark.parametrize("kind", ["tournaments", "leagues"])
def test_any_term_can_be_sent_as_null_or_empty_without_harm(stack, ada, kind):
    terms = {"name": "Cup", "variant": "standard", "size": 7, "players": ["bot-novice", "bot-club"]}
    terms |= {"format": "swiss"} if kind == "tournaments" else {"seasons": 1}
    path = f"/{kind}/{ok(ada.post(f'/{kind}', **terms), 201)['id']}"
    schemas = ada.read("/openapi.json")["components"]["schemas"]
    for field in schemas["TermsChange" if kind == "tournaments" else "LeagueChange"]["properties"]:
        for value in (None, [], [None], "", False) if field != "seasons" else ():
            assert ada.patch(path, **{field: value}).status_code in (200, 422), (field, value)
    ok(ada.post(f"{path}/start"))
    eventually(lambda: ada.read(path)["status"] == "finished")
