"""Playoffs, sections and championships on a real platform."""

import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy
from types import SimpleNamespace

import msgspec
import pytest

from tests.support.client import PASSWORD, Client, at_once, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.moderators import new_moderator, sanction
from tests.support.stack import eventually, wyps
from tests.support.stages import Championship
from tests.test_manual import examples, run
from wyps._events import store
from wyps._services.audit.verify import verify
from wyps._services.competitions.tournaments.stages.queries import final_places
from wyps._services.monitor import championships
from wyps._services.monitor.mirror import Mirror

TWO = [{"name": "Masters", "min_rating": 1800}, {"name": "Challengers"}]
RATINGS = [2000, 1900, 1800, 1700, 1600, 1500]


def seats(round):
    return [(pairing["black"], pairing["white"]) for pairing in round["pairings"]]


@pytest.fixture(scope="module")
def played(stack):
    """A Swiss of six, and a playoff of four with a match for third place."""
    event = Championship(stack, 6)
    swiss = event.create("swiss", event.players[::-1], rounds=2)
    playoff = event.playoff(swiss, top=4, third_place=True)
    refusal = refused(event.players[0].post(f"/tournaments/{playoff}/join"), 403)
    event.run(swiss)
    event.play_out(playoff)
    record = event.read(playoff, "/record")
    return SimpleNamespace(
        event=event, swiss=swiss, playoff=playoff, refusal=refusal, record=record
    )


def test_a_playoff_starts_by_itself_seeded_by_its_sources_table(played):
    swiss, playoff = map(played.event.read, (played.swiss, played.playoff))
    one, two, three, four, *_ = (row["player"] for row in swiss["standings"])
    assert seats(playoff["rounds"][0]) == [(one, four), (two, three)]
    assert {entrant["rating"] for entrant in playoff["entrants"]} == {1500}
    assert playoff["qualifiers"] == [{"tournament": played.swiss, "top": 4}]
    assert f"qualify from {played.swiss}" in played.refusal


def test_the_stages_show_as_one_championship_with_one_set_of_trophies(played):
    event = played.event
    whole = event.whole(played.playoff)
    (title,) = whole["titles"]
    assert (whole["id"], whole["name"], whole["status"]) == (played.swiss, "Open", "finished")
    assert [place["rank"] for place in title["ranking"]][:5] == [1, 2, 3, 4, 5]
    assert [p["tournament"] for p in title["ranking"]] == [played.playoff] * 4 + [played.swiss] * 2
    won = dict(zip(event.names, event.trophies(), strict=True))
    assert {name: shelf for name, shelf in won.items() if shelf} == {
        name: [(played.playoff, rank)] for rank, name in enumerate(title["podium"], 1)
    }
    assert len(title["podium"]) == 3

    def listed(**query):
        found = event.anyone.read("/tournaments", director=event.director.name, **query)
        return {tournament["id"] for tournament in found["items"]}

    assert (listed(), listed(format="knockout")) == ({played.swiss}, {played.playoff})
    assert listed(championship=played.swiss) == {played.swiss, played.playoff}


def test_either_stage_gives_the_final_places(stack, played):
    with stack.connect() as connection:
        first_stage, last = (final_places(connection, id) for id in (played.swiss, played.playoff))
    assert first_stage == last
    assert [(title.tournament, len(title.places)) for title in last] == [(played.playoff, 6)]


def swap_seeds(record):
    field = first(record, "field-qualified")["body"]["field"]
    field[0]["rank"] += 1


def drop_source(record):
    del record["tournaments"]


def take_an_earlier_table(record):
    first(record, "field-qualified")["body"]["tables"][0]["version"] -= 2


def promise_fewer_places(record):
    first(record["tournaments"][0], "playoff-linked")["body"]["takes"][0]["top"] = 2


def rewrite_what_was_sent(record):
    first(record["tournaments"][0], "table-taken")["body"]["players"].reverse()


def name_another_championship(record):
    first(record, "championship-set")["body"]["championship"] = "a" * 12


def disown_the_trophies(record):
    first(record, "championship-set")["body"]["is_extra"] = True


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (swap_seeds, "give another field"),
        (name_another_championship, "not in the championship that its ties give"),
        (disown_the_trophies, "whether it gives the trophies"),
        (drop_source, "which is missing"),
        (take_an_earlier_table, "has not finished"),
        (promise_fewer_places, "sent on that many"),
        (rewrite_what_was_sent, "does not say that its table was taken"),
    ],
)
def test_a_forged_field_does_not_verify(played, forge, words):
    record = deepcopy(played.record)
    forge(record)
    assert words in fault_in(signed_afresh(record))


def test_a_correction_before_the_start_changes_who_qualifies_and_one_after_it_warns(slow_stack):
    event = Championship(slow_stack, 3)
    a, b, c = event.names
    group = event.create("round-robin", event.players)
    playoff = event.playoff(group, starts_at=slow_stack.time_in(1800))
    event.run(group)
    assert (event.read(playoff)["status"], event.field(playoff)) == ("open", [a, b])
    assert event.overturn(group, c, b)["warnings"] == []
    assert event.field(playoff) == [a, c]
    told = [[n["kind"] for n in p.read_all("/inbox")] for p in event.players]
    assert [kinds.count("qualifying") for kinds in told] == [1, 0, 1]

    slow_stack.skip(hours=1)
    assert seats(event.read(playoff)["rounds"][0]) == [(a, c)]
    assert "can no longer change who qualified" in event.overturn(group, b, c)["warnings"][0]
    assert event.field(playoff) == [a, c]
    assert event.read(playoff, "/qualifiers")["corrected_since"]
    ok(event.direct(playoff, "cancel", reason="Wrong field"))
    assert event.trophies() == [[(group, 1)], [(group, 2)], []]
    again = event.playoff(group)
    assert seats(event.read(again)["rounds"][0]) == [(a, b)]
    event.play_out(again)
    assert event.trophies() == [[(again, 1)], [(again, 2)], []]


def test_only_its_director_can_link_to_a_tournament_and_never_in_a_circle(stack):
    event = Championship(stack, 1)
    swiss = event.create("swiss")

    def ask(id=swiss, top=4, by=None, **terms):
        return event.ask("knockout", by, qualifiers=[{"tournament": id, "top": top}], **terms)

    assert "only a director" in refused(ask(by=event.players[0]), 403)
    assert "no tournament" in refused(ask("a" * 12), 422)
    assert "from 2 to 512" in refused(ask(top=1), 422)
    assert "does not go with qualifiers" in refused(ask(check_in=True), 422)
    assert "teams" in refused(ask(event.create("swiss", boards=2)), 422)
    assert event.read(swiss)["playoffs"] == []
    last = swiss
    for _ in range(4):
        last = ok(ask(last), 201)["id"]
    assert "at most 5 stages" in refused(ask(last), 422)
    circle = [{"tournament": last, "top": 2}]
    assert "itself" in refused(
        event.director.patch(f"/tournaments/{swiss}", qualifiers=circle), 422
    )
    assert "has not finished" in refused(event.direct(last, "start"), 409)
    ok(event.direct(swiss, "cancel", reason="Snow"))
    assert event.read(last)["reason"] == "too few players: 0 qualified, and 2 are needed"
    assert event.read(swiss)["championship"] is None


@pytest.fixture(scope="module")
def split(stack):
    """Two sections at real boards, each with a playoff, and a late entry."""
    event = Championship(stack, 7)
    terms = {"rounds": 1, "over_the_board": True, "sections": TWO, "playoff": {"top": 2}}
    id = event.create("swiss", **terms)
    event.seed(id, RATINGS)
    ok(event.direct(id, "sections/move", player=event.names[3], section=1))
    preview = event.read(id, "/sections")
    ok(event.direct(id, "start"))
    sections = event.sections(id)
    tables = [[pairing["table"] for pairing in event.running(section)] for section in sections]
    refusal = refused(event.players[6].post(f"/tournaments/{sections[0]}/join"), 403)
    ok(event.players[6].post(f"/tournaments/{id}/join"))
    for stage in (*sections, *event.read(id)["playoffs"]):
        event.play_out(stage)
    return SimpleNamespace(
        event=event, id=id, preview=preview, sections=sections, tables=tables, refusal=refusal
    )


@pytest.mark.slow
def test_an_entry_list_splits_as_its_preview_said_and_takes_late_entries(split):
    event, names = split.event, split.event.names
    shown = [[p["name"] for p in section["players"]] for section in split.preview["sections"]]
    assert shown == [names[:4], names[4:6]]
    upper, lower = map(event.read, split.sections)
    assert [[e["name"] for e in s["entrants"]] for s in (upper, lower)] == [names[:4], names[4:]]
    assert (upper["name"], upper["entry_list"]) == ("Open, Masters", split.id)
    assert split.tables == [[1, 2], [3]]
    assert "enter through its entry list" in split.refusal
    assert event.read(split.id)["status"] == "finished"
    assert event.read(split.id, "/crosstable")["rows"] == []


@pytest.mark.slow
def test_each_section_with_a_playoff_has_a_title_of_its_own(split):
    event, names = split.event, split.event.names
    upper, lower = event.whole(split.id)["titles"]
    assert (upper["name"], upper["podium"]) == ("Open, Masters, playoff", names[:2])
    assert [place["player"] for place in lower["ranking"]] == names[4:]
    assert [len(shelf) for shelf in event.trophies()] == [1, 1, 0, 0, 1, 1, 0]


@pytest.mark.slow
def test_a_forged_split_does_not_verify(split):
    record = split.event.read(split.id, "/record")
    moved, changed = deepcopy(record), deepcopy(record)
    upper, lower = first(moved, "sections-formed")["body"]["sections"]
    lower["players"].append(upper["players"].pop())
    assert "other sections" in fault_in(signed_afresh(moved))
    first(changed["tournaments"][0], "tournament-created")["body"]["terms"]["first_table"] = 9
    assert "other players or terms" in fault_in(signed_afresh(changed))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"takes": [{"tournament": "a" * 12, "top": 3}]}, "what its entry list promised"),
        ({"playoff": "a" * 12}, "no director linked"),
    ],
)
def test_a_section_cannot_have_other_playoffs_than_its_entry_list(split, change, words):
    record = split.event.read(split.id, "/record")
    section = record["tournaments"][0]
    forged = deepcopy(first(section, "playoff-linked"))
    forged["body"] |= change
    section["events"].append(forged | {"time": section["events"][-1]["time"]})
    assert words in fault_in(signed_afresh(record))


def objection_to_ranking(stack, folder, id, meddle):
    def answer(shape, path):
        shown = Client(stack.url).read(path)
        shown["titles"][0]["ranking"] = [*meddle(shown["titles"][0]["ranking"])]
        return msgspec.convert(shown, shape)

    with closing(Mirror(folder)) as mirror:
        watch = SimpleNamespace(mirror=mirror, server=SimpleNamespace(json=answer))
        return championships.of_title(watch, id, afresh=False)()


@pytest.mark.slow
def test_it_all_survives_a_rebuild_the_audit_and_the_monitor(stack, played, split, tmp_path):
    def shown():
        return [(e.event.whole(id), e.event.trophies()) for e, id in events]

    events = [(played, played.swiss), (split, split.id)]
    before = shown()
    stack.sql("DELETE FROM tournaments WHERE championship IS NOT NULL")
    assert wyps("rebuild", "--data", stack.data).returncode == 0
    assert shown() == before
    for command in (
        ("audit", "--data", stack.data),
        ("monitor", stack.url, "--state", tmp_path / "mirror", "--once"),
        ("export", tmp_path / "tables", "--data", stack.data),
    ):
        done = wyps(*command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert objection_to_ranking(stack, tmp_path / "mirror", played.playoff, list) is None
    assert "ranking" in objection_to_ranking(stack, tmp_path / "mirror", played.playoff, reversed)
    wyps("export", tmp_path / "one", "--data", stack.data, "--competition", played.swiss)
    games = csv.DictReader((tmp_path / "one" / "games.csv").read_text("utf-8-sig").splitlines())
    assert [game["championship"] for game in games] == [played.swiss] * 10


@pytest.mark.slow
def test_the_next_steps_in_for_one_who_declines_cheats_is_erased_or_never_signed_up(stack):
    event = Championship(stack, 7)
    a, b, c, d, e, f, g = event.players
    group = event.create("round-robin", event.players, over_the_board=True)
    event.run(group)
    ok(d.request("PUT", f"/me/blocks/{event.director.name}"))
    playoff = event.playoff(group, start_by_hand=True)
    ok(a.post(f"/tournaments/{playoff}/withdraw"))
    assert event.field(playoff) == [b.name, c.name]
    ok(a.post(f"/tournaments/{playoff}/join"))
    ok(event.direct(playoff, "remove", player=b.name, reason="Away"))
    assert event.field(playoff) == [a.name, c.name]
    assert c.request("DELETE", "/me", json={"password": PASSWORD}).ok
    assert event.field(playoff) == [a.name, e.name]
    sanction(new_moderator(stack), e, "cheating")
    ok(event.direct(playoff, "start"))
    assert seats(event.read(playoff)["rounds"][0]) == [(a.name, f.name)]
    assert "qualify" in refused(g.post(f"/tournaments/{playoff}/join"), 403)


@pytest.mark.slow
def test_a_replay_in_a_section_holds_up_the_playoff_of_all_sections(slow_stack):
    event = Championship(slow_stack, 4)
    parts = [{"name": "A"}, {"name": "B"}]
    playoff = {"top": 2, "together": True, "rest": 1800}
    id = event.create("round-robin", event.players, sections=parts, playoff=playoff)
    (final,) = event.read(id)["playoffs"]
    ok(event.direct(id, "start"))
    upper, lower = event.sections(id)
    (game,) = event.play_round(upper)
    event.play_out(lower)
    assert event.read(final, "/qualifiers")["starts_at"]
    ok(event.direct(upper, f"games/{game['game']}/annul", replay=True, reason="Wrong board"))
    ok(event.direct(upper, "clocks/stop"))
    slow_stack.skip(hours=1)
    assert [event.read(each)["status"] for each in (id, final)] == ["playing", "open"]
    event.play_out(upper)
    slow_stack.skip(hours=1)
    a, b, c, d = event.names
    assert seats(event.read(final)["rounds"][0]) == [(a, d), (c, b)]
    ok(event.direct(final, "cancel", reason="Late"))
    assert event.trophies() == [[(upper, 1)], [], [(lower, 1)], []]


@pytest.mark.slow
def test_what_is_done_to_an_entry_list_reaches_its_sections_playoffs_and_next_edition(slow_stack):
    event = Championship(slow_stack, 6)
    terms = {"starts_at": slow_stack.time_in(1800), "repeat": "weekly", "over_the_board": True}
    terms |= {"unlisted": True, "description": "Bring a board"}
    id = event.create("swiss", sections=TWO, playoff={"top": 2}, **terms)
    event.seed(id, RATINGS)
    slow_stack.skip(hours=1)
    helper = event.players[0]
    ok(event.director.put(f"/tournaments/{id}/co-directors", players=[helper.name]))
    ok(event.players[5].post(f"/tournaments/{id}/withdraw"))
    stages = [*event.sections(id), *event.read(id)["playoffs"]]
    assert [event.read(stage)["co_directors"] for stage in stages] == [[helper.name]] * 4
    assert all(event.read(stage)["unlisted"] for stage in stages)
    lower = event.read(stages[1])
    assert (lower["players"], lower["description"]) == (2, "Bring a board")
    ok(event.director.patch(f"/tournaments/{id}", description="Bring a clock"))
    assert [event.read(stage)["description"] for stage in stages] == ["Bring a clock"] * 4
    assert "in each" in refused(event.director.patch(f"/tournaments/{id}", rounds=5), 409)
    ok(helper.post(f"/tournaments/{id}/cancel", reason="Flood"))
    assert [event.read(stage)["status"] for stage in stages] == ["cancelled"] * 4
    (coming,) = event.director.read("/tournaments", status="open", director=event.director.name)[
        "items"
    ]
    assert (coming["previous"], len(coming["playoffs"])) == (id, 2)
    assert [section["name"] for section in coming["sections"]] == ["Masters", "Challengers"]
    ok(event.direct(coming["id"], "cancel", reason="Flood"))


@pytest.mark.slow
def test_a_correction_that_races_the_start_is_wholly_before_it_or_after_it(stack):
    event = Championship(stack, 3)
    a, b, c = event.names
    for _ in range(4):
        group = event.create("round-robin", event.players, over_the_board=True)
        playoff = event.playoff(group, start_by_hand=True)
        event.run(group)
        at_once(
            lambda group=group: event.overturn(group, c, b),
            lambda playoff=playoff: (event.read(playoff), ok(event.direct(playoff, "start"))),
        )
        order = [e["type"] for e in event.read(group, "/record")["events"]]
        assert event.field(playoff) == [a, c if order[-1] == "table-taken" else b]
        ok(event.direct(playoff, "cancel", reason="Done"))


@pytest.mark.slow
def test_a_corrected_semi_final_reseats_the_final_and_the_third_place_or_neither(stack):
    event = Championship(stack, 4)
    a, b, c, d = event.names
    cup = event.create("knockout", event.players, third_place=True)
    ok(event.direct(cup, "start"))
    event.play_round(cup)
    event.overturn(cup, d, a)
    assert seats(event.read(cup)["rounds"][1]) == [(b, d), (a, c)]
    event.players[0].move(event.anyone.read(f"/games/{event.running(cup)[1]['game']}"))
    assert "Play has begun" in event.overturn(cup, c, b)["warnings"][0]
    assert seats(event.read(cup)["rounds"][1]) == [(b, d), (a, c)]
    event.play_out(cup)
    assert event.read(cup)["podium"] == [b, d, a]


@pytest.mark.slow
def test_an_arenas_best_go_on_without_the_house_bots_that_filled_in(slow_stack):
    event = Championship(slow_stack, 2)
    terms = {"duration": 1800, "players": ["bot-club"], "bot_wait": 600, "playoff": {"top": 4}}
    arena = event.create("arena", event.players[::-1], **terms)
    ok(event.direct(arena, "start"))
    slow_stack.skip(hours=0.002)
    event.play_round(arena)
    for player in event.players:
        ok(player.post(f"/tournaments/{arena}/sit-out", paused=True))
    slow_stack.skip(hours=1)
    (playoff,) = event.read(arena)["playoffs"]
    assert event.field(playoff) == event.names
    ok(event.direct(playoff, "cancel", reason="Done"))


@pytest.mark.slow
def test_the_example_in_the_manual(stack, tmp_path):
    (script,) = examples("docs/championships.md", "bash")
    said = run(["bash", "-euo", "pipefail", "-c"], script, stack, tmp_path)
    assert "'Nationals, Masters, playoff'" in said
    assert "'Nationals, Challengers, playoff'" in said


@pytest.mark.slow
def test_a_sanction_and_a_hidden_name_reach_the_sections(stack):
    event, moderator = Championship(stack, 6), new_moderator(stack)
    id = event.create("swiss", sections=TWO, playoff={"top": 2}, name="Rude")
    event.seed(id, RATINGS)
    ok(event.direct(id, "start"))
    upper, _ = event.sections(id)
    event.play_round(upper)
    lift = sanction(moderator, event.players[0], "cheating")
    assert [event.read(each)["players"] for each in (id, upper)] == [5, 2]
    ok(moderator.post(lift, reason="A mistake"))
    assert [event.read(each)["players"] for each in (id, upper)] == [6, 3]
    ok(moderator.post("/hide", tournament=id))
    shown = str([event.whole(id), event.read(id), event.read(id, "/sections")])
    assert "Rude" not in shown
    assert "Masters" not in shown
    ok(event.direct(id, "cancel", reason="Done"))


@pytest.mark.slow
def test_after_a_playoff_of_two_the_third_is_from_the_table_and_a_second_playoff_adds_none(stack):
    event = Championship(stack, 4)
    a, b, c, d = event.names
    group = event.create("round-robin", event.players, over_the_board=True)
    final, second = event.playoff(group), event.playoff(group, top=4)
    event.run(group)
    assert event.trophies() == [[]] * 4
    for playoff in (final, second):
        event.play_out(playoff)
    assert event.trophies() == [[(final, 1)], [(final, 2)], [(final, 3)], []]
    assert [title["podium"] for title in event.whole(group)["titles"]] == [[a, b, c], []]
    event.overturn(group, d, c)
    assert event.trophies()[2:] == [[], [(final, 3)]]
    for id in (group, final, second):
        verify(event.read(id, "/record"))


@pytest.mark.slow
def test_a_playoff_can_change_between_an_entry_list_and_its_section(stack):
    event = Championship(stack, 4)
    id = event.create("round-robin", event.players, sections=[{"name": "A"}, {"name": "B"}])
    playoff = event.playoff(id)
    ok(event.direct(id, "start"))
    upper, lower = event.sections(id)
    own = event.anyone.read("/tournaments", player=event.names[3], status="playing")["items"]
    assert [tournament["id"] for tournament in own] == [lower]
    for source, linked in ((upper, [upper]), (id, [id, upper, lower]), (lower, [lower])):
        wanted = [{"tournament": source, "top": 2}]
        ok(event.director.patch(f"/tournaments/{playoff}", qualifiers=wanted))
        assert [each for each in (id, upper, lower) if event.read(each)["playoffs"]] == linked
        verify(event.read(id, "/record"))
    event.play_out(lower)
    assert event.read(playoff)["status"] == "playing"
    ok(event.direct(playoff, "cancel", reason="Done"))
    ok(event.direct(id, "cancel", reason="Done"))


@pytest.mark.slow
def test_naming_co_directors_waits_for_the_playoff_before_it_locks_the_source(stack):
    event = Championship(stack, 1)
    swiss = event.create("swiss")
    playoff = event.playoff(swiss)
    stack.settle()
    waits = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with ThreadPoolExecutor() as pool, stack.connect() as worker:
        with worker.transaction():
            store.lock(worker, f"tournament/{playoff}")
            path = f"/tournaments/{swiss}/co-directors"
            asked = pool.submit(event.director.put, path, players=event.names)
            eventually(lambda: stack.sql(waits))
            worker.execute("SET LOCAL lock_timeout = '200ms'")
            store.lock(worker, f"tournament/{swiss}")
        ok(asked.result())
    assert event.read(playoff)["co_directors"] == event.names
