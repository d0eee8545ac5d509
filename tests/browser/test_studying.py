import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from wyps import Move, Position


def type_move(page, move):
    page.get_by_label("Word", exact=True).fill(move)
    page.keyboard.press("Enter")


@pytest.mark.slow
def test_the_tutorial_is_played_on_the_board_and_says_when_a_move_misses_the_point(visit):
    pupil = visit()
    page = pupil.open("/learn")
    type_move(page, "c a1")
    expect(pupil.status).to_contain_text("Not quite")
    pupil.press("Try again")
    page.get_by_label("Word", exact=True).fill("tca")
    expect(page.locator("#verdict")).to_contain_text("TCA is not in the word list")
    expect(page.locator("#play")).to_be_disabled()
    for title in ("Spell a word", "Turn a stone", "Join the three sides", "Answer an atari"):
        expect(pupil.status).to_contain_text(title)
        pupil.press("Show me")
        pupil.press("Play")
        expect(pupil.status).to_contain_text("Well played")
        page.locator("#onward").click()
    expect(page).to_have_url("/play?opponent=bot-novice")


def test_a_win_in_two_is_solved_with_hints_against_the_best_defence(visit, api):
    problem = next(p for p in api.read_all("/problems") if p["goal"] == "win-in-2")
    solver = visit()
    page = solver.open(f"/problems/{problem['id']}")

    def follow_the_hints():
        hints = page.locator("#hints li")
        while page.locator("#hint").is_visible():
            given = hints.count()
            solver.press("Hint")
            expect(hints).to_have_count(given + 1)
        assert len(set(hints.all_inner_texts())) == hints.count()
        word, _, cells = hints.last.inner_text().removeprefix("Play ").strip(".").partition(" on ")
        expect(page.locator(".hinted")).to_have_count(len(word))
        turned = [hint.split()[-1][:-1] for hint in hints.all_inner_texts() if "It turns" in hint]
        type_move(page, " ".join([word, *(c + "*" * (c in turned) for c in cells.split(", "))]))

    page.locator("#hint").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator("#hints li")).to_have_count(1)
    follow_the_hints()
    expect(solver.status).to_contain_text("That is the best defence")
    follow_the_hints()
    expect(solver.status).to_contain_text("Solved")
    page.goto(f"/problems?grade={problem['grade']}")
    expect(page.locator(f".cards [data-problem='{problem['id']}'] .solved")).to_be_visible()


@pytest.mark.slow
def test_a_review_draws_the_win_that_was_missed_and_analysis_branches_there(visit, ada, bob):
    game = ada.start_game(bob)
    for cell in ("a1", "c7", "a2", "d7", "a3", "e7", "a4", "f7", "a5", "g7", "a6", "c5", "b2"):
        mover = bob if game["ply"] % 2 else ada
        game = ok(mover.send(game, f"{game['position']['rack'][0]}:{cell}"), 201)
    ok(ada.post(f"/games/{game['id']}/resign"))
    student = visit(ada)
    page = student.page
    assert student.weigh(f"/games/{game['id']}", "#ask-review:visible") < 150_000
    student.press("Review the game")
    page.wait_for_selector("#review .chances", timeout=120_000)
    moment = [m for m in ada.read(f"/games/{game['id']}/review")["moments"] if "win" in m["kind"]][
        -1
    ]
    # It may be folded away, among those that cost nothing.
    page.locator("#review button", has_text=re.compile(rf"^{moment['ply'] + 1}\. ")).dispatch_event(
        "click"
    )
    better = Move(moment["better"])
    expect(student.status).to_contain_text(f"Better: {better.word}")
    drawn = page.locator(".stone.draft")
    assert {stone.get_attribute("data-stone") for stone in drawn.all()} == set(better.path)

    page.get_by_role("link", name="Analyse from here").click()
    expect(page.locator("#moves li")).to_have_count(moment["ply"])
    assert {stone.get_attribute("data-stone") for stone in drawn.all()} == set(better.path)
    student.press("Ask the engine")
    page.locator("#advice button").first.click()
    student.press("Play")
    expect(student.status).to_contain_text("joined all three sides")
    page.get_by_label("One move back").click()
    rack = ada.read(f"/games/{game['id']}", ply=moment["ply"])["position"]["rack"]
    type_move(page, f"{rack[0]} d5")
    expect(page.locator("#moves button").last).to_have_attribute("title", f"{rack[0]}:d5")


def test_a_position_is_set_up_by_hand_but_not_a_running_rated_games(visit, ada, bob):
    game = ada.start_game(bob)
    letter = game["position"]["rack"][0]
    ok(ada.send(game, f"{letter}:b5"), 201)
    analyst = visit()
    page = analyst.open("/analysis")
    page.get_by_text("Set up a position").click()
    page.get_by_label("Letter").select_option(letter)
    page.get_by_label("To move").select_option("white")
    page.locator("[name=rack]").fill("tees")
    page.locator("[name=pool]").fill("rain")
    analyst.cell("d5").click()
    analyst.press("Use this position")
    expect(analyst.status).to_contain_text("White to move")
    page.reload()
    expect(page.locator("[data-stone=d5]")).to_have_text(letter)
    analyst.press("Ask the engine")
    expect(page.locator("#advice")).to_contain_text("A rated game stands at this position")


@pytest.mark.slow
def test_the_board_turns_and_places_words_as_the_engine_does(visit):
    """The page has its own copy of some rules, to show a move before it is sent."""
    page = visit().open("/learn")
    stones = {
        "black": {"b3": "A", "c5": "S"},
        "white": {"b4": "T", "c4": "E", "d4": "A", "a3": "E"},
    }
    supply = {"rack": "SEAT", "pool": "", "racks": {"black": "SEAT", "white": "X"}, "idle": []}
    for variant, unused in (("standard", "racks"), ("modern", "rack")):
        fields = {"variant": variant, "size": 7, "to_move": "black"} | stones | supply
        del fields[unused]
        legal = Position.from_json(fields).moves()
        shown, placed = page.evaluate(
            """async ([position, moves, words]) => {
              const folder = new URL("board/", document.querySelector("script[type=module]").src);
              const [{ BLANK, reading }, { notate }] = await Promise.all(
                ["draft.js", "moves.js"].map((name) => import(new URL(name, folder))));
              const read = (text) => reading(position, { ...BLANK, text });
              return [
                moves.map(read).map((move) => move.isWhole && !move.fault && notate(move)),
                words.map((word) => read(word).places.paths.map((path) => [word, ...path])).flat(),
              ];
            }""",
            [fields, [move for move in legal if move.path], sorted({m.word for m in legal} - {""})],
        )
        assert shown == [move for move in legal if move.path]
        assert {tuple(place) for place in placed} <= {(m.word, *m.path) for m in legal}
        assert {place[0] for place in placed} == {move.word for move in legal if move.path}
