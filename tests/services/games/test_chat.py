from tests.support.client import ok, refused
from tests.support.moderators import notices
from wyps._services.games.chat.commands import is_closed

DAY = 24 * 3_600_000


def test_only_the_two_players_write_and_read(stack, api, ada, bob):
    game = ada.challenge(bob.name)
    chat = f"/games/{game['id']}/messages"
    assert "started" in refused(ada.post(chat, text="Play me"), 409)
    ok(bob.post(f"/games/{game['id']}/accept"))
    for _ in range(2):
        sent = ada.request("POST", chat, {"Idempotency-Key": "one"}, json={"text": "Good luck"})
        ok(sent, 201)
    ok(ada.post(chat, text="Have fun"), 201)
    assert len(notices(bob, "message")) == 1
    ok(ada.post(f"/games/{game['id']}/resign"))
    ok(bob.post(chat, text="Thanks"), 201)
    said = [(message["by"], message["text"]) for message in ada.read(chat)["items"]]
    assert said == [(ada.name, "Good luck"), (ada.name, "Have fun"), (bob.name, "Thanks")]

    stranger, message = api.sign_up(), ada.read(chat)["items"][0]["id"]
    refused(api.get(chat), 401)
    refused(stranger.get(chat), 403)
    refused(stranger.post(chat, text="Hello"), 403)
    refused(stranger.post("/reports", message=message, reason="Show me"), 422)
    public = stack.page(f"/games/{game['id']}").text + api.get(f"/games/{game['id']}/record").text
    assert "Good luck" not in public
    for text in (" ", "x" * 501):
        refused(ada.post(chat, text=text), 422)
    refused(ada.post(f"/games/{ada.challenge('bot-novice')['id']}/messages", text="Hello"), 409)


def test_a_block_or_a_preference_stops_messages_both_ways(ada, bob):
    chat = f"/games/{ada.start_game(bob)['id']}/messages"

    def statuses():
        return [player.post(chat, text="Hello").status_code for player in (ada, bob)]

    ok(bob.put(f"/me/blocks/{ada.name}"))
    assert statuses() == [403, 409]
    ok(bob.request("DELETE", f"/me/blocks/{ada.name}"))
    assert statuses() == [201, 201]
    ok(bob.patch("/me/preferences", messages="nobody"))
    assert statuses() == [403, 409]


def test_a_flood_of_messages_is_slowed(ada, bob):
    chat = f"/games/{ada.start_game(bob)['id']}/messages"
    assert 429 in (ada.post(chat, text="Move!").status_code for _ in range(30))


def test_messages_close_a_week_after_the_end():
    closed = [is_closed(ended, 8 * DAY) for ended in (None, DAY, DAY - 1)]
    assert closed == [False, False, True]
