import re
import secrets

from playwright.sync_api import expect

from tests.support.client import PASSWORD, Client, legal_moves, longest_move, ok
from tests.support.stack import eventually
from tests.support.visitor import PHONE
from wyps import Move, Position


def widest(game):
    """A move that ends the game soon: it gains the most stones, or wins."""
    position = Position.from_json(game["position"])
    longest = sorted(position.moves(), key=lambda move: -len(move.word))[:400]
    return max(
        longest,
        key=lambda m: (bool((p := position.play(m)).winner), len(p.stones(position.to_move))),
    )


def game_with_a_word(ada, bob, **terms):
    """Three stones may spell nothing."""
    return eventually(lambda: len(longest_move(g := ada.start_game(bob, **terms)).word) > 2 and g)


def test_a_guest_plays_a_bot_to_the_end_by_clicks_and_keeps_the_account(visit, stack, api):
    guest = visit()
    page = guest.open("/")
    guest.press("Play a bot now")
    expect(guest.status).to_contain_text("Your move")
    game = api.read(page.url.removeprefix(stack.url))
    assert (game["white"], game["black"][:6]) == ("bot-novice", "Guest ")
    watcher = Client(stack.url, name=game["black"])
    while (game := watcher.await_turn(game))["status"] == "playing":
        guest.play(game, widest(game))
    expect(guest.status).to_contain_text("You won" if game["winner"] == "black" else "You lost")
    expect(guest.status).to_contain_text("joined all three sides")
    expect(page.locator(".board .chain")).to_be_visible()

    name = f"<b>Zoë {secrets.token_hex(3)}"
    page.locator("#keep a").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    guest.press("Keep the account")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Hello, {name}")
    assert api.game(game)["black"] == name
    ok(api.post("/tokens", name=name, password=PASSWORD), 201)


def test_two_play_each_other_while_a_third_watches(visit, stack, api, ada, bob):
    black, white, watcher = visit(ada), visit(bob), visit()
    page = black.open(f"/play?opponent={bob.name}")
    page.get_by_role("radio", name="Quick").check()
    page.get_by_label("Black", exact=True).check()
    page.get_by_label("Clock", exact=False).first.select_option(index=2)
    black.press("Start")
    expect(black.status).to_contain_text(f"Waiting for {bob.name}")
    path = page.url.removeprefix(stack.url)
    stack.settle()
    white.open("/")
    white.press("Accept", white.page.get_by_role("listitem").filter(has_text=ada.name))
    expect(black.status).to_contain_text("Your move")
    watcher.open(path)

    for player in (black, white, black):
        game = api.read(path)
        player.play(game, longest_move(game))
    position = api.read(path)["position"]
    for each in (black, white, watcher):
        for colour in ("black", "white"):
            expect(each.page.locator(f".stone.{colour}")).to_have_count(len(position[colour]))
        expect(each.page.locator("#seat-white .clock.running")).to_have_text(re.compile(r"1[45]:"))
    expect(watcher.page.locator("#composer")).to_be_hidden()

    white.confirm("Resign")
    expect(watcher.status).to_have_text(f"{ada.name} won{bob.name} resigned.")
    white.press("Rematch")
    expect(white.status).to_contain_text("Waiting for")
    black.press("Accept the rematch")
    expect(white.status).to_contain_text("Your move")
    rematch = api.read(white.page.url.removeprefix(stack.url))
    assert (rematch["black"], rematch["size"], rematch["clock"]["increment"]) == (bob.name, 7, 10)


def test_a_half_made_move_survives_a_reload_a_refusal_and_a_dropped_connection(visit, ada, bob):
    game, black = game_with_a_word(ada, bob), visit(ada)
    move, position = longest_move(game), game["position"]
    page = black.open(f"/games/{game['id']}")
    black.cell(move.path[0]).hover()
    page.mouse.down()
    for cell in move.path[1:]:
        black.cell(cell).hover()
    page.mouse.up()
    page.keyboard.type(move.word.lower())
    page.reload()
    expect(page.locator("#verdict")).to_have_text(f"✓ {move.word} is valid.")
    expect(page.locator("#leaving .tiles")).to_have_text(position["pool"])

    black.context.set_offline(True)
    expect(black.status).to_contain_text("Reconnecting")
    black.press("Play")
    expect(page.locator("#verdict")).to_contain_text("The server did not answer")
    expect(page.locator(".stone.draft")).to_have_count(3)
    black.press("Undo a step")
    expect(page.locator(".stone.draft.blank")).to_have_count(1)
    game = bob.move(ok(ada.send(game, move), 201))
    black.context.set_offline(False)
    expect(black.status).to_contain_text(f"{bob.name} played {Move(game['moves'][-1]).word}")


def test_a_whole_game_by_keyboard_alone(visit, ada, bob):
    game, black = game_with_a_word(ada, bob), visit(ada)
    page = black.open(f"/games/{game['id']}")
    keys, word = page.keyboard, longest_move(game).word
    expect(black.status).to_contain_text("Your move")
    keys.type(word.lower())
    keys.press("ArrowDown")
    keys.press("ArrowDown")
    expect(page.locator("#places")).to_contain_text("Place 2 of")
    shown = {stone.get_attribute("data-stone") for stone in page.locator(".stone.draft").all()}
    keys.press("Enter")
    game = bob.await_turn(game)
    assert (Move(game["moves"][0]).word, set(game["position"]["black"])) == (word, shown)

    single = next(m for m in legal_moves(game) if m.path == ("a7",))
    game = ok(bob.send(game, single), 201)
    expect(black.status).to_contain_text("Your move")
    while not page.evaluate("document.activeElement.matches('.board')"):
        keys.press("Shift+Tab")
    for key in (*["ArrowUp"] * 6, " ", game["position"]["rack"][0], "Enter"):
        keys.press(key)
    game = bob.await_turn(game)
    assert Move(game["moves"][-1]).path == ("a1",)

    keys.press("Tab")
    while game["status"] == "playing":
        game = ok(bob.send(game, next(m for m in legal_moves(game) if len(m.path) == 1)), 201)
        if game["status"] == "playing":
            expect(page.locator("#moves li")).to_have_count(game["ply"])
            move = widest(game)
            keys.type(move.lower().replace(":", " ").replace("-", " "))
            keys.press("Enter")
            game = bob.await_turn(game)
            assert game["moves"][-1] == move
    expect(black.status).to_contain_text("joined all three sides")


def test_size_16_is_played_by_touch_on_a_phone_and_the_page_is_light(visit, ada, bob):
    game = ada.start_game(bob, size=16, clock={"initial": 900, "increment": 0})
    phone = visit(ada, **PHONE)
    page = phone.page
    assert 50_000 < phone.weigh(f"/games/{game['id']}", "#play") < 150_000
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    phone.play(game, longest_move(game), "tap")
    game = bob.move(ada.game(game))
    page.get_by_label("Enlarge the board").tap()
    assert phone.cell("a1").bounding_box()["width"] > 40
    phone.play(game, longest_move(game), "tap")


def test_the_little_golem_preset_and_the_moves_of_the_modern_rules(visit, stack, api, ada, bob):
    white = visit(ada)
    page = white.open(f"/play?opponent={bob.name}")
    expect(page.get_by_label("The 2009 rules")).to_be_checked()
    page.get_by_label("Epic").check()
    white.press("Little Golem preset")
    page.get_by_label("White", exact=True).check()
    white.press("Start")
    expect(white.status).to_contain_text("Waiting")
    game = ok(bob.post(f"{page.url.removeprefix(stack.url)}/accept"))
    assert (game["variant"], game["size"], game["position"]["exchange"]) == ("modern", 13, False)
    assert [game["clock"][part] / 3600 for part in ("initial", "increment", "cap")] == [
        240,
        36,
        240,
    ]

    white.press("Swap the racks")
    theirs = game["position"]["racks"]["black"]
    expect(page.get_by_label("White's rack").locator(".tiles")).to_have_text(theirs)
    ok(bob.send(api.game(game), "pass"), 201)
    expect(white.status).to_contain_text("A pass cannot answer a pass")
    expect(page.locator("#actions button")).to_have_count(0)


def test_a_player_is_warned_before_the_idle_turn_that_lets_the_opponent_win(api, visit, ada, bob):
    game = ada.start_game(bob, variant="modern")
    for mover, move in [(bob, "keep"), *[(ada, "pass"), (bob, "exchange")] * 2]:
        game = ok(mover.send(game, move), 201)
    black = visit(ada)
    page = black.open(f"/games/{game['id']}")
    expect(black.status).to_contain_text("That is 4 turns without a stone")
    black.press("Pass")
    expect(page.get_by_role("dialog")).to_contain_text("Your opponent could then win at once")
    black.press("Not now")
    black.press("Pass")
    black.press("Pass anyway")
    expect(black.status).to_contain_text("That is 5 turns without a stone")
    ok(bob.send(api.game(game), "exchange"), 201)
    expect(black.status).to_contain_text(f"You lost{ada.name} began six passes and exchanges")


def test_atari_tells_each_player_what_is_at_stake_and_the_end_says_why(visit, ada, bob):
    game = ok(bob.send(ada.start_game(bob, variant="modern"), "keep"), 201)
    for row in range(1, 8):
        game = ok(ada.send(game, f"{game['position']['racks']['black'][0]}:a{row}"), 201)
        if row < 7:
            game = ok(bob.send(game, "exchange"), 201)
    threatened, connected = visit(bob), visit(ada)
    for each in (threatened, connected):
        expect(each.open(f"/games/{game['id']}").locator(".board .threat")).to_be_visible()
    expect(threatened.status).to_contain_text("Atari! Break the chain")
    expect(connected.status).to_contain_text("Atari: not won yet")
    threatened.press("Exchange")
    expect(threatened.page.get_by_role("dialog")).to_contain_text("you would lose the game")
    threatened.press("Exchange anyway")
    expect(connected.status).to_contain_text(f"{bob.name} did not break the chain")


def test_a_game_is_replayed_linked_verified_and_downloaded(visit, stack, ada, bob):
    games = [ada.start_game(bob)]
    for player in (ada, bob, ada):
        games.append(player.move(games[-1]))
    ok(bob.post(f"/games/{games[0]['id']}/resign"))
    reader = visit()
    page = reader.open(f"/games/{games[0]['id']}?ply=1")

    def shows(ply):
        position = games[ply]["position"]
        expect(page.get_by_label("Rack").locator(".tiles")).to_have_text(position["rack"])
        for colour in ("black", "white"):
            expect(page.locator(f".stone.{colour}")).to_have_count(len(position[colour]))

    shows(1)
    page.get_by_role("slider").fill("0")
    shows(0)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    shows(2)
    assert page.url.endswith("?ply=2")
    page.get_by_text("Record and sharing").click()
    expect(page.locator("#verification")).to_contain_text("The record verifies")
    expect(page.locator("#events pre")).to_contain_text(games[2]["moves"][1])
    with page.expect_download() as download:
        page.get_by_role("link", name="Signed record").click()
    assert games[3]["moves"][2] in download.value.path().read_text()
    page.goto(page.get_by_label("to embed").input_value())
    expect(page.locator(".stone.white")).to_have_count(len(games[2]["position"]["white"]))


def test_next_game_is_the_one_whose_clock_runs_out_first(visit, stack, ada, bob):
    here, _, urgent, _ = (
        ada.start_game(bob, clock={"initial": seconds, "increment": 0})
        for seconds in (300, 9000, 600, 5000)
    )
    stack.settle()
    page = visit(ada).open(f"/games/{here['id']}")
    page.get_by_role("link", name="Next game").click()
    expect(page).to_have_url(f"/games/{urgent['id']}")
