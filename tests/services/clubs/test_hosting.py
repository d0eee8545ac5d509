"""A club's competitions: who directs them, who enters them, and what their records prove."""

import secrets
from copy import deepcopy
from types import SimpleNamespace

import pytest

from tests.support.client import Client, ok, refused
from tests.support.clubs import BOARD, Club
from tests.support.forgery import fault_in, first, rechained, signed_afresh
from tests.support.moderators import new_moderator, sanction, upload
from tests.support.stack import eventually, wyps
from wyps._events.event import Event, canonical
from wyps._services.audit import judging
from wyps._services.audit.findings import Fault
from wyps._services.audit.source import StoreSource
from wyps._services.audit.verify import verify
from wyps._services.export import selection
from wyps._services.export.archive import StoreArchive

SWISS = {"name": "Cup", "format": "swiss", **BOARD}


def test_only_an_officer_creates_and_only_members_and_house_bots_enter(api, ada, bob):
    club, stranger = Club(ada, bob), api.sign_up()
    refused(bob.post("/tournaments", club=club.id, **SWISS), 403)
    assert "club" in refused(ada.post("/tournaments", club="nosuchclub", **SWISS), 422)
    assert "open_to_all" in refused(ada.post("/tournaments", open_to_all=True, **SWISS), 422)
    ok(stranger.post(f"{club.path}/join"))
    for path in (club.host(players=["bot-club"]), club.host("leagues")):
        assert "once an officer has admitted you" in refused(stranger.post(f"{path}/join"), 403)
        assert stranger.name in refused(upload(ada, path, bob.name, stranger.name), 403)
        refused(upload(ada, path, f"New {secrets.token_hex(3)}"), 403)
        shown = ok(bob.post(f"{path}/join"))
        assert (shown["club"], shown["club_name"]) == (club.id, "Riverside")
        ok(ada.patch(path, open_to_all=True))
        ok(stranger.post(f"{path}/join"))


def test_members_find_the_unlisted_ones(stack, api, ada, bob):
    club = Club(ada, bob)
    club.host(name="For all to see")
    club.host(name="Among ourselves", unlisted=True)
    stack.settle()
    assert [len(each.read_all("/tournaments", club=club.id)) for each in (api, bob)] == [1, 2]
    assert "Among ourselves" not in stack.page(club.path).text


def test_one_who_leaves_the_club_plays_out_only_what_has_begun(stack, ada, bob):
    club = Club(ada, bob)
    paths = running, coming, open_one, league = (
        *(club.host(open_to_all=is_open) for is_open in (False, False, True)),
        club.host("leagues"),
    )
    for path in paths:
        for player in (ada, bob):
            ok(player.post(f"{path}/join"))
    ok(ada.post(f"{running}/start"))
    ok(ada.post(f"{league}/start"))
    (season,) = eventually(lambda: ada.read(league)["seasons"])
    ok(bob.post(f"{club.path}/leave"))
    division = f"/tournaments/{season['divisions'][0]['tournament']}"
    left = [ada.read(path)["players"] for path in (running, coming, open_one, league, division)]
    assert left == [2, 1, 2, 1, 2]
    refused(bob.post(f"{coming}/join"), 403)


def test_a_championship_outlives_its_creators_office_and_is_listed_once(stack, api, ada, bob):
    club, cy = Club(ada, bob), api.sign_up()
    club.take_in(cy)
    weekly = {"repeat": "weekly", "starts_at": stack.time_in(86400), "playoff": {"top": 2}}
    recurring, plain = club.host(name="Weekly", **weekly), club.host(name="Plain")
    club.act("name-officer", bob)
    club.act("unname-officer", ada)
    (playoff,) = ok(bob.post(f"{plain}/playoff", top=2))["playoffs"]
    refused(ada.post(f"/tournaments/{playoff}/cancel", reason="Mine"), 403)
    for player in (bob, cy):
        ok(player.post(f"{recurring}/join"))
    ok(bob.post(f"{recurring}/start"))
    stack.settle()
    heads = [each["championship"] for each in api.read_all("/tournaments", club=club.id)]
    stages = [each for id in heads for each in api.read_all("/tournaments", championship=id)]
    assert len(stages) == 6
    for stage in stages:
        audit(stack, f"/tournaments/{stage['id']}")
    assert stack.page(club.path).text.count(">Plain") == 1


def test_a_player_who_leaves_the_club_leaves_its_team_event_in_order(stack, api, ada, bob):
    others = [api.sign_up() for _ in range(2)]
    club = Club(ada, bob, *others)
    match = club.host(format="round-robin", boards=2)
    refused(ada.post(f"{match}/teams", name="Guests", players=[api.sign_up().name]), 403)
    for name, squad in (("A", (ada, bob)), ("B", others)):
        ok(ada.post(f"{match}/teams", name=name, players=[p.name for p in squad]), 201)
    ok(bob.post(f"{club.path}/leave"))
    ok(ada.post(f"{match}/start"))
    (round,) = eventually(lambda: ada.read(match)["rounds"])
    (game,) = round["pairings"]
    assert bob.name not in (game["black"], game["white"])
    audit(stack, match)


def test_an_abusive_creator_costs_the_other_officers_nothing(stack, ada, bob):
    club = Club(ada, bob)
    club.act("name-officer", bob)
    cup = club.host()
    sanction(new_moderator(stack), ada, "abuse")
    assert bob.read(cup)["status"] == "open"


@pytest.fixture(scope="module")
def handed_over(stack):
    """The founder has made a recurring cup and a league, and another officer has replaced them."""
    api = Client(stack.url)
    founder, heir, member, stranger = (api.sign_up() for _ in range(4))
    club = Club(founder, heir, member)
    cup = club.host(repeat="weekly", starts_at=stack.time_in(86400))
    league = club.host("leagues")
    for path in (cup, league):
        ok(founder.put(f"{path}/co-directors", players=[heir.name]))
        for player in (heir, member):
            ok(player.post(f"{path}/join"))
        ok(founder.post(f"{path}/start"))
    (season,) = eventually(lambda: api.read(league)["seasons"])
    division = f"/tournaments/{season['divisions'][0]['tournament']}"
    club.act("name-officer", heir)
    club.act("unname-officer", founder, by=heir)
    stack.settle()
    (edition,) = api.read_all("/tournaments", club=club.id, status="open")
    ok(heir.post(f"{cup}/pause"))
    paths = {"cup": cup, "league": league, "division": division}
    people = {"founder": founder, "heir": heir, "member": member, "stranger": stranger}
    return SimpleNamespace(club=club, edition=f"/tournaments/{edition['id']}", **paths, **people)


def test_todays_officers_direct_everything_and_its_creator_nothing(handed_over):
    it = handed_over
    for path in (it.cup, it.edition, it.league, it.division):
        shown = it.member.read(path)
        assert (shown["officers"], shown["co_directors"]) == ([it.heir.name], [])
        refused(it.founder.post(f"{path}/announcements", text="Mine"), 403)
        refused(it.founder.put(f"{path}/co-directors", players=[it.founder.name]), 403)
        ok(it.heir.post(f"{path}/announcements", text="Hello"), 201)
    refused(it.stranger.post(f"{it.edition}/join"), 403)
    ok(it.heir.put(f"{it.league}/co-directors", players=[it.founder.name]))
    ok(it.founder.post(f"{it.division}/pause"))


def test_a_record_alone_shows_who_could_act(handed_over):
    it = handed_over
    record = it.member.read(f"{it.cup}/record")
    assert any(it.heir.name in line for line in verify(record).established)
    verify(it.member.read(f"{it.league}/seasons/1/record"))

    forged = deepcopy(record)
    first(forged, "pause-set")["body"]["act"]["by"] = record["events"][0]["body"]["director"]
    assert "no director" in fault_in(signed_afresh(forged))
    forged = deepcopy(record)
    forged["events"] = [event for event in forged["events"] if event["type"] != "officers-set"]
    assert "officers are not recorded" in fault_in(signed_afresh(forged))


def audit(stack, path, forge=lambda events: None, forged_path=None):
    """Judges the stream behind a path, once `forge` has changed its events or another's."""
    stream, changed = (each[1:].replace("s/", "/", 1) for each in (path, forged_path or path))

    class Forged(StoreSource):
        def events(self, name):
            if name != changed:
                return super().events(name)
            log = {"events": [event.to_json() for event in super().events(name)]}
            forge(log["events"])
            bodies = ({k: v for k, v in e.items() if k != "hash"} for e in rechained(log)["events"])
            return (Event.from_bytes(canonical(body)) for body in bodies)

    with stack.connect() as connection, connection.transaction():
        source = Forged(connection)
        return judging.judged(source, stream, source.events(stream), lambda _: False)


def test_the_audit_holds_a_competition_against_its_club(stack, handed_over):
    it = handed_over
    for path in (it.club.path, it.cup, it.edition, it.league, it.division):
        audit(stack, path)
    ((stranger,),) = stack.sql("SELECT id FROM players WHERE name = %s", it.stranger.name)

    def add_an_officer(events):
        first({"events": events}, "officers-set")["body"]["officers"].append(stranger)

    def let_in_a_stranger(events):
        body = {"player": stranger, "rating": 1500}
        events.append(events[-1] | {"type": "member-joined", "body": body, "time": later(events)})

    def ignore_the_change_of_officers(events):
        del events[[e["type"] for e in events].index("officers-set") + 1 :]
        act = {"by": events[0]["body"]["act"]["by"]}
        events.append(
            events[-1] | {"type": "start-ordered", "body": {"act": act}, "time": later(events)}
        )

    def later(events):
        return events[-1]["time"] + 3_600_000

    for forge, fault in (
        (add_an_officer, "had other officers"),
        (let_in_a_stranger, "no member"),
        (ignore_the_change_of_officers, "was no officer"),
    ):
        with pytest.raises(Fault, match=fault):
            audit(stack, it.league, forge)
    with pytest.raises(Fault, match="missing"):
        audit(stack, it.cup, list.clear, it.club.path)


def test_an_export_of_a_club_has_the_games_of_all_its_competitions(stack, handed_over):
    wanted = selection.Selection(handed_over.club.id)
    with stack.connect() as connection, connection.transaction():
        found = [
            s[0].after.terms.tournament for s in selection.games(StoreArchive(connection), wanted)
        ]
    due = (handed_over.cup, handed_over.division)
    assert sorted(found) == sorted(path.rpartition("/")[2] for path in due)


@pytest.mark.slow
@pytest.mark.usefixtures("handed_over")
def test_a_rebuild_the_audit_and_a_monitor_find_nothing_wrong(stack, tmp_path):
    rows = "SELECT stream, document::text, summary::text, members FROM clubs ORDER BY 1"
    stack.settle()
    before = stack.sql(rows)
    stack.sql("DELETE FROM clubs")
    for command in (["rebuild"], ["audit"]):
        done = wyps(*command, "--data", stack.data)
        assert done.returncode == 0, done.stdout + done.stderr
    assert stack.sql(rows) == before
    done = wyps("monitor", stack.url, "--state", tmp_path / "mirror", "--once")
    assert done.returncode == 0, done.stdout + done.stderr
