"""Series on a real platform."""

from copy import deepcopy
from types import SimpleNamespace

import msgspec
import pytest

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.moderators import new_moderator, sanction
from tests.support.series import create_cup, overturn, play_cup
from tests.support.stages import Championship
from wyps._services.audit import series as judging
from wyps._services.audit.source import StoreSource
from wyps._services.audit.verify import verify
from wyps._services.export import selection
from wyps._services.export.archive import StoreArchive
from wyps._services.monitor import series as monitoring


def create(director, **terms):
    return f"/series/{ok(director.post('/series', **{'name': 'Tour'} | terms), 201)['id']}"


def table(stack, path):
    stack.settle()
    return [(row["player"], row["points"]) for row in Client(stack.url).read(path)["standings"]]


def trophies(stack, player):
    stack.settle()
    won = player.read(f"/players/{player.name}/series-trophies")["items"]
    return {f"/series/{trophy['series']}": trophy["rank"] for trophy in won}


def played(stack, *orders):
    """A director, three players, and a finished tournament for each order, such as "abc"."""
    director, a, b, c = (Client(stack.url).sign_up() for _ in range(4))
    named = {"a": a, "b": b, "c": c}
    cups = [play_cup(stack, director, create_cup(director), [*map(named.get, o)]) for o in orders]
    return SimpleNamespace(director=director, cups=cups, **named)


@pytest.fixture(scope="module")
def tour(stack):
    """Finished, and then corrected: b won the first tournament after all."""
    tour = played(stack, "abc", "cab")
    tour.path = create(tour.director, tournaments=tour.cups, points=[10, 6, 3])
    ok(tour.director.post(f"{tour.path}/finish"))
    tour.before, tour.trophy_before = table(stack, tour.path), trophies(stack, tour.a)
    overturn(tour.director, tour.cups[0], tour.b, tour.a)
    stack.settle()
    tour.record = tour.director.read(f"{tour.path}/record")
    return tour


def test_a_correction_changes_the_table_and_the_trophies(stack, tour):
    a, b, c = tour.a.name, tour.b.name, tour.c.name
    assert (tour.before, tour.trophy_before) == ([(a, 16), (c, 13), (b, 9)], {tour.path: 1})
    assert dict(table(stack, tour.path)) == {b: 13, c: 13, a: 12}
    assert [trophies(stack, p)[tour.path] for p in (tour.b, tour.c, tour.a)] == [1, 1, 3]


def test_a_strangers_series_stays_off_pages_and_profiles_until_it_is_endorsed(stack, tour, ada):
    cup = tour.cups[1]
    path = create(ada, name="Unasked", tournaments=[f"{stack.url}/tournaments/{cup}/pairings"])
    ok(ada.post(f"{path}/finish"))

    def is_shown():
        found = [path in trophies(stack, tour.c)]
        pages = (f"/tournaments/{cup}", f"/players/{tour.c.name}")
        found += ["Unasked" in stack.page(page).text for page in pages]
        assert len(set(found)) == 1
        return found[0]

    assert not is_shown()
    refused(ada.post(f"{path}/endorse", tournament=cup), 403)
    ok(tour.director.post(f"{path}/endorse", tournament=cup))
    assert is_shown()
    assert verify(ada.read(f"{path}/record"))
    ok(ada.patch(path, unlisted=True))
    assert not is_shown()
    ok(ada.patch(path, unlisted=False))
    ok(tour.director.post(f"{path}/endorse", tournament=cup, endorsed=False))
    assert not is_shown()


def test_a_director_can_change_their_mind(stack, tour):
    director, (one, two) = tour.director, tour.cups
    path = create(director, tournaments=[two], description="Every <b>Friday</b>")
    for _ in range(2):
        ok(director.post(f"{path}/add", tournament=one, weight=2))
        ok(director.post(f"{path}/take-out", tournament=two))
        ok(director.post(f"{path}/remove", player=tour.b.name, reason="A guest."))
    assert table(stack, path) == [(tour.a.name, 50), (tour.c.name, 36)]
    assert "no tournament" in refused(director.post(f"{path}/add", tournament="nothing"), 422)
    assert "Every &lt;b&gt;Friday" in stack.page(path).text
    assert [(line["what"], line.get("tournament")) for line in director.read_all(f"{path}/log")][
        -2:
    ] == [("took out a tournament", two), (f"left {tour.b.name} out of the table", None)]
    assert verify(director.read(f"{path}/record"))


def test_it_follows_a_recurring_tournament_until_its_end(slow_stack):
    stack = slow_stack
    director, a, b = (Client(stack.url).sign_up() for _ in range(3))
    first_cup = create_cup(director, repeat="daily", starts_at=stack.time_in(3600))
    play_cup(stack, director, first_cup, [a, b])
    path = create(director, follow=first_cup, until=stack.time_in(30 * 3600), best=1)
    stack.settle()
    _, second = director.read(path)["tournaments"]
    play_cup(stack, director, second["id"], [a, b])
    assert table(stack, path) == [(a.name, 25), (b.name, 18)]
    assert (director.read(path)["status"], director.read(path)["tournament_count"]) == (
        "playing",
        2,
    )
    stack.skip(hours=31)
    assert trophies(stack, a) == {path: 1}
    assert verify(director.read(f"{path}/record"))
    ok(director.post(f"{path}/reopen"))
    ok(director.patch(path, until=None))
    stack.settle()
    *_, third = director.read(path)["tournaments"]
    assert (third["status"], third["endorsed"]) == ("open", True)
    assert ok(director.post(f"{path}/unfollow", tournament=first_cup))["following"] == []
    ok(director.post(f"/tournaments/{third['id']}/cancel", reason="That was the last."))


def test_a_championship_counts_once_and_by_its_final_places(stack):
    tour = played(stack, "abc")
    director, (cup,), a, b, c = tour.director, tour.cups, tour.a, tour.b, tour.c
    path = create(director, tournaments=[cup])
    (playoff,) = ok(director.post(f"/tournaments/{cup}/playoff", top=2))["playoffs"]
    assert table(stack, path) == []
    assert "counts already" in refused(director.post(f"{path}/add", tournament=playoff), 409)
    (final,) = director.read(f"/tournaments/{playoff}")["rounds"][0]["pairings"]
    winner = "black" if final["black"] == b.name else "white"
    ok(director.post(f"/tournaments/{playoff}/games/{final['game']}/report", winner=winner))
    assert table(stack, path) == [(b.name, 25), (a.name, 18), (c.name, 15)]
    assert verify(director.read(f"{path}/record"))


def test_tournaments_that_lead_to_one_final_keep_their_own_places(stack, tour):
    cups = [
        play_cup(stack, tour.director, create_cup(tour.director), [tour.a, tour.b]) for _ in "12"
    ]
    sources = [{"tournament": cup, "top": 1} for cup in cups]
    create_cup(tour.director, format="knockout", qualifiers=sources, start_by_hand=True)
    path = create(tour.director, tournaments=cups)
    assert table(stack, path) == [(tour.a.name, 50), (tour.b.name, 36)]


def test_the_record_verifies_with_its_tournaments_and_gives_the_table(tour):
    report = verify(tour.record)
    assert (
        f"  3. {tour.a.name}: 12, from 6 in no. 1, 6 in no. 2"
        in report.lists["The table, recomputed"]
    )
    assert (len(tour.record["tournaments"]), len(tour.record["games"])) == (2, 6)
    without_games = signed_afresh({k: v for k, v in tour.record.items() if k != "games"})
    assert any("has no games" in line for line in verify(without_games).unchecked)


def swap_places(record):
    first(record, "tournament-counted")["body"]["outcome"]["places"].reverse()


def hide_the_correction(record):
    assert record["events"].pop()["type"] == "tournament-counted"


def endorse_as_a_stranger(record):
    first(record, "endorsement-set")["body"]["act"]["by"] = "somebodyelse"


def add_as_a_stranger(record):
    first(record, "tournament-added")["body"]["act"]["by"] = "somebodyelse"


def finish_unasked(record):
    first(record, "series-ended")["body"]["act"] = None


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (swap_places, "gives other places"),
        (hide_the_correction, "as that now stands"),
        (endorse_as_a_stranger, "never directed that tournament"),
        (add_as_a_stranger, "no director"),
        (finish_unasked, "not due to finish"),
        (lambda record: record["tournaments"].pop(), "missing"),
        (lambda record: record["games"].pop(), "missing"),
    ],
)
def test_a_forged_record_fails(tour, forge, words):
    record = deepcopy(tour.record)
    forge(record)
    assert words in fault_in(signed_afresh(record))


def test_the_audit_judges_it_from_the_store(stack, tour):
    with stack.connect() as connection, connection.transaction():
        source = StoreSource(connection)
        found, tournaments = judging.judged(source.events(tour.path[1:]), judging.reader(source))
        assert (len(found.state.legs), [*judging.outdated(found.state, tournaments)]) == (2, [])


def test_the_monitor_objects_to_a_table_that_the_events_do_not_give(stack, tour):
    id, shown = tour.path.rpartition("/")[2], tour.director.read(tour.path)
    with stack.connect() as connection, connection.transaction():
        mirror = SimpleNamespace(
            events=StoreSource(connection).events,
            head=lambda _: SimpleNamespace(version=shown["version"]),
            name=tour.record["players"].get,
        )
        server = SimpleNamespace(json=lambda shape, _: msgspec.convert(shown, shape))
        watch = SimpleNamespace(mirror=mirror, server=server)
        assert monitoring.of_series(watch, id, 0, afresh=False)() is None
        shown["standings"][2]["points"] += 1
        assert "row 3" in monitoring.of_series(watch, id, 0, afresh=False)()


def test_an_export_holds_the_games_of_its_tournaments(stack, tour):
    with stack.connect() as connection, connection.transaction():
        chosen = selection.Selection(tour.path.rpartition("/")[2])
        assert len([*selection.games(StoreArchive(connection), chosen)]) == 6


def test_a_cheat_loses_their_places_and_gets_them_back_if_cleared(stack):
    tour, moderator = played(stack, "abc"), new_moderator(stack)
    path = create(tour.director, tournaments=tour.cups)
    honest = table(stack, path)
    lifting = sanction(moderator, tour.a, "cheating")
    assert table(stack, path) == [(tour.b.name, 25), (tour.c.name, 18)]
    ok(moderator.post(lifting, reason="A mistake."))
    assert table(stack, path) == honest


def test_a_clubs_officers_direct_its_series(stack, ada, bob):
    club = ok(ada.post("/clubs", name=f"Club of {ada.name}"), 201)["id"]
    refused(bob.post("/series", name="Ours", club=club), 403)
    path = create(ada, name="Club tour", club=club)
    ok(bob.post(f"/clubs/{club}/join"))
    for act in ("admit", "name-officer"):
        ok(ada.post(f"/clubs/{club}/{act}", player=bob.name))
    stack.settle()
    assert bob.read(path)["officers"] == [ada.name, bob.name]
    ok(bob.patch(path, best=3))
    assert "Club tour" in stack.page(f"/clubs/{club}").text
    assert verify(bob.read(f"{path}/record"))


def test_its_texts_can_be_reported_hidden_downloaded_and_erased(stack, ada, bob):
    moderator = new_moderator(stack)
    path = create(ada, name="Rude", description=f"Run by {ada.name}")
    id = path.rpartition("/")[2]
    ok(bob.post("/reports", series=id, reason="Look at its name."), 201)
    assert ada.read("/me/data")["series"] == [id]
    sanction(moderator, bob, "abuse")
    refused(bob.post("/series", name="Another"), 403)
    assert moderator.post("/hide", series=id, reason="Rude.").ok
    assert "Rude" not in stack.page(path).text
    assert ada.request("DELETE", "/me", json={"password": PASSWORD}).ok
    stack.settle()
    assert moderator.read(path)["status"] == "cancelled"
    assert ada.name not in moderator.get(path).text + moderator.get(f"{path}/record").text


@pytest.mark.slow
def test_the_record_verifies_after_a_playoff_is_cancelled_or_the_series_is(stack):
    event = Championship(stack, 4)
    terms = {"sections": [{"name": "A"}, {"name": "B"}], "over_the_board": True}
    id = event.create("round-robin", event.players, playoff={"top": 2}, **terms)
    going_on, given_up = (create(event.director, tournaments=[id]) for _ in range(2))
    ok(event.director.post(f"{given_up}/cancel", reason="Twice"))
    ok(event.direct(id, "start"))
    for playoff in event.read(id)["playoffs"]:
        ok(event.direct(playoff, "cancel", reason="No time"))
    for section in event.sections(id):
        event.play_out(section)
    assert [player for player, _ in table(stack, going_on)] == event.names
    for path in (going_on, given_up):
        assert verify(event.anyone.read(f"{path}/record")).title.startswith("Series")
