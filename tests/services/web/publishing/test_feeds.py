"""Calendars and results, as a subscriber meets them."""

from tests.support.client import PASSWORD, ok, refused
from tests.support.feeds import atom_in, events_of, fetch, titles_in, to_the_second
from tests.support.moderators import new_moderator
from tests.support.organiser import Cup, pairings
from tests.support.series import create_cup, play_cup
from wyps._services.web.http.cookies import SESSION

DAY = 86_400
BOARD = {"variant": "standard", "size": 7}


def test_an_entry_keeps_its_uid_when_it_is_moved_and_when_it_is_cancelled(stack, api, ada):
    start, second, later = (stack.time_in(n * DAY) for n in (2, 3, 2.5))
    cup = Cup(stack, "swiss", starts_at=start, round_starts=[None, second])
    first, round = events_of(api, cup.path)
    assert (first.summary.value, first.dtstart.value) == ("Cup", to_the_second(start))
    assert (round.summary.value, round.dtstart.value) == ("Cup: round 2", to_the_second(second))
    assert first.url.value == stack.url + cup.path
    listed = api.read(f"{cup.path}/calendar")["items"]
    assert [(e["kind"], e["tournament"]) for e in listed] == [("start", cup.id), ("round", cup.id)]

    feed = f"{cup.path}/calendar.ics"
    known = {"If-None-Match": api.get(feed).headers["ETag"]}
    cup.enter(ada)
    assert api.request("GET", feed, known).status_code == 304

    ok(cup.director.patch(cup.path, starts_at=later))
    assert api.request("GET", feed, known).status_code == 200
    moved, _ = events_of(api, cup.path)
    assert moved.dtstart.value == to_the_second(later)
    ok(cup.direct("cancel", reason="No hall"))
    cancelled, _ = events_of(api, cup.path)
    assert [(e.uid.value, e.sequence.value, e.status.value) for e in (first, moved, cancelled)] == [
        (first.uid.value, "0", "CONFIRMED"),
        (first.uid.value, "1", "CONFIRMED"),
        (first.uid.value, "2", "CANCELLED"),
    ]


def test_one_subscription_follows_a_tournament_that_recurs(stack, api):
    cup = Cup(stack, "swiss", 2, starts_at=stack.time_in(DAY), repeat="weekly")
    before = events_of(api, cup.path)
    assert [event.status.value for event in before] == ["CONFIRMED"] + ["TENTATIVE"] * 6
    cup.start().now()
    after = events_of(api, cup.path)
    assert [event.status.value for event in after] == ["CONFIRMED"] * 2 + ["TENTATIVE"] * 6
    assert [event.uid.value for event in after[:7]] == [event.uid.value for event in before]
    assert stack.page(after[1].url.value.removeprefix(stack.url)).ok


def test_a_league_has_its_seasons_once_in_every_calendar(stack, api, ada, bob):
    league = ok(ada.post("/leagues", name="L", starts_at=stack.time_in(DAY), **BOARD), 201)
    path = f"/leagues/{league['id']}"
    (planned,) = events_of(api, path)
    for player in (ada, bob):
        ok(player.post(f"{path}/join"))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    begun, deadline = events_of(api, path)
    assert begun.uid.value == planned.uid.value
    assert begun.dtstart.value < planned.dtstart.value
    assert deadline.dtstart.value == to_the_second(api.read(path)["seasons"][0]["deadline"])
    assert titles_in(api, f"/players/{bob.name}") == [
        "L: season 1, start",
        "L: season 1, deadline",
    ]


def test_a_players_calendar_has_what_they_are_in_and_nothing_unlisted(stack, api, ada):
    path, when = f"/players/{ada.name}", stack.time_in(DAY)
    assert titles_in(api, path) == []
    left = Cup(stack, "swiss", 2, name="Left")
    private = Cup(stack, "swiss", name="Private", starts_at=when, unlisted=True)
    for cup in (left, private, Cup(stack, "swiss", name="Public", starts_at=when)):
        cup.enter(ada)
    left.start().now()
    assert titles_in(ada, path) == ["Left", "Public"]
    ok(ada.post(f"{left.path}/withdraw"))
    stack.settle()
    assert titles_in(ada, path) == ["Public"]
    assert titles_in(api, private.path) == ["Private"]


def test_a_clubs_feeds_follow_a_correction_an_erasure_and_a_hidden_name(stack, api, ada, bob):
    id = ok(ada.post("/clubs", name="Rooks & <Pawns>"), 201)["id"]
    club = f"/clubs/{id}"
    ok(bob.post(f"{club}/join"))
    ok(ada.post(f"{club}/admit", player=bob.name))
    paths = {}
    for name, unlisted in (("Rude cup", False), ("Private", True)):
        terms = {"name": name, "format": "knockout", "club": id, "unlisted": unlisted, **BOARD}
        path = paths[name] = f"/tournaments/{ok(ada.post('/tournaments', **terms), 201)['id']}"
        for player in (ada, bob):
            ok(player.post(f"{path}/join"))
        ok(ada.post(f"{path}/start"))
        stack.settle()
        game = api.game({"id": pairings(api.read(path))[0]["game"]})
        movers = {ada.name: ada, bob.name: bob}
        movers[game["white"]].move(movers[game["black"]].move(game))
        ok(bob.post(f"/games/{game['id']}/resign"))

    def result():
        stack.settle()
        feed = atom_in(api.get(f"{club}/results.atom").content)
        assert feed.feed.title == "Rooks & <Pawns>: results"
        (entry,) = feed.entries
        assert feed.feed.updated == entry.updated
        return entry, entry.content[0].value

    played, table = result()
    cup = paths["Rude cup"]
    assert (played.title, played.link) == ("Rude cup", stack.url + cup)
    assert table.index(ada.name) < table.index(bob.name)
    assert titles_in(api, club) == ["Rude cup"]
    page = stack.page(f"{club}/calendar").text
    assert ("Rude cup" in page, "Private" in page) == (True, False)
    assert "Private" in fetch(stack, f"{club}/calendar", **{SESSION: bob.token}).text
    assert f'type="application/atom+xml" title="Results" href="{stack.url}/api/v1{club}/' in page

    (final,) = pairings(api.read(cup))
    winner = "black" if final["black"] == bob.name else "white"
    ok(ada.post(f"{cup}/games/{final['game']}/ruling", winner=winner, reason="A slip"))
    corrected, table = result()
    assert corrected.id == played.id
    assert corrected.updated > played.updated
    assert table.index(bob.name) < table.index(ada.name)

    known = {"If-None-Match": api.get(f"{club}/results.atom").headers["ETag"]}
    assert api.request("GET", f"{club}/results.atom", known).status_code == 304
    assert bob.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert api.request("GET", f"{club}/results.atom", known).status_code == 200
    ok(new_moderator(stack).post("/hide", tournament=cup.rpartition("/")[2]))
    for path in (f"{club}/results.atom", f"{club}/calendar.ics", f"{cup}/calendar.ics"):
        text = api.get(path).text
        assert (bob.name in text, "Rude" in text, "hidden" in text) == (False, False, True), path


def test_what_does_not_exist_has_no_feed(api):
    for kind in ("tournaments", "leagues", "series", "clubs", "players"):
        refused(api.get(f"/{kind}/nothing/calendar.ics"), 404)
    refused(api.get("/clubs/nothing/results.atom"), 404)


def test_an_arena_has_its_span_and_grows_when_it_is_extended(stack, api):
    arena = Cup(stack, "arena", starts_at=stack.time_in(DAY), duration=3600)
    for seconds in (3600, 5400):
        ok(arena.director.patch(arena.path, duration=seconds))
        (event,) = events_of(api, arena.path)
        assert (event.dtend.value - event.dtstart.value).total_seconds() == seconds


def test_a_leagues_rounds_are_expected_until_its_season_starts(stack, api, ada, bob):
    terms = {"round_days": ["thursday"], "round_time": "19:00", "group_size": 4, **BOARD}
    league = ok(ada.post("/leagues", name="L", starts_at=stack.time_in(DAY), **terms), 201)
    path = f"/leagues/{league['id']}"
    _, *expected = events_of(api, path)
    assert {(e.status.value, f"{e.dtstart.value:%a %H:%M}") for e in expected} == {
        ("TENTATIVE", "Thu 19:00")
    }
    for player in (ada, bob):
        ok(player.post(f"{path}/join"))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    _, round, _ = events_of(api, path)
    assert (round.uid.value, round.status.value) == (expected[0].uid.value, "CONFIRMED")
    assert round.sequence.value > expected[0].sequence.value


def test_a_series_has_the_dates_of_its_tournaments_and_its_result_is_in_the_feed(stack, ada, bob):
    club = ok(ada.post("/clubs", name="Club"), 201)["id"]
    hosted = {"club": club, "open_to_all": True}
    played = play_cup(stack, ada, create_cup(ada, name="Played", **hosted), [bob, ada])
    weekly = create_cup(ada, name="Weekly", starts_at=stack.time_in(DAY), repeat="weekly")
    terms = {"name": "Prix", "club": club, "until": stack.time_in(16 * DAY)}
    path = f"/series/{ok(ada.post('/series', tournaments=[played], **terms), 201)['id']}"
    ok(ada.post(f"{path}/add", tournament=weekly, follow=True))
    stack.settle()
    assert titles_in(ada, path) == ["Played", "Weekly", "Weekly", "Weekly"]
    assert bob.name in stack.page(f"/embed{path}").text

    ok(ada.post(f"{path}/finish"))
    stack.settle()
    prix, cup = atom_in(ada.get(f"/clubs/{club}/results.atom").content).entries
    assert (prix.title, prix.link, cup.title) == ("Prix", stack.url + path, "Played")
    assert f'content="A series of 1 tournament · Won by {bob.name}"' in stack.page(path).text


def test_a_team_event_is_published_by_its_teams(stack, ada, bob):
    club = ok(ada.post("/clubs", name="Club"), 201)["id"]
    id = create_cup(ada, boards=1, club=club, open_to_all=True)
    path = f"/tournaments/{id}"
    for name, player in (("Rooks", ada), ("Pawns", bob)):
        ok(ada.post(f"{path}/teams", name=name, players=[player.name]), 201)
    play_cup(stack, ada, id, [bob, ada])
    (entry,) = atom_in(ada.get(f"/clubs/{club}/results.atom").content).entries
    assert "<td>1</td><td>Pawns</td><td>2</td>" in entry.content[0].value
    assert "Round robin of 2 teams · Won by Pawns" in stack.page(path).text
    assert "Pawns" in stack.page(f"/embed{path}").text


def test_a_championship_has_one_calendar_for_all_its_stages(stack, api):
    timetable = {"starts_at": stack.time_in(DAY), "round_starts": [None, stack.time_in(2 * DAY)]}
    sections = [{"name": "Upper"}, {"name": "Lower"}]
    cup = Cup(stack, "round-robin", 4, sections=sections, cycles=2, playoff={"top": 2}, **timetable)
    playoff = f"/tournaments/{api.read(cup.path)['playoffs'][0]}"
    ok(cup.director.patch(playoff, starts_at=stack.time_in(3 * DAY)))
    stack.settle()
    final = api.read(playoff)["name"]
    assert titles_in(api, cup.path) == ["Cup", "Cup: round 2", final]
    cup.start()
    stack.settle()
    start, *rounds, last = titles_in(api, cup.path)
    assert (start, last) == ("Cup", final)
    assert sorted(("Upper" in title, "round 2" in title) for title in rounds) == [(0, 1), (1, 1)]
    assert (
        titles_in(api, playoff)
        == titles_in(api, f"/championships/{cup.id}")
        == titles_in(api, cup.path)
    )
    assert len(titles_in(api, f"/players/{cup.players[0].name}")) == 2
