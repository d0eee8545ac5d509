"""What a community stores, for a release's backup. Nothing here changes as real time passes."""

from dataclasses import dataclass, field

from tests.support.client import ok
from tests.support.clubs import Club
from tests.support.moderators import new_moderator, sanction
from tests.support.organiser import pairings
from tests.support.stack import eventually

AT_REAL_BOARDS = {"over_the_board": True}
PAST_RESULTS = b"date,black,white,result\n2019-03-14,Old A,Old B,1-0\n2019-03-21,Old C,Old A,0-1\n"


@dataclass
class Kept:
    lasting: list = field(default_factory=list)
    records: dict = field(default_factory=dict)
    # In an order in which their director can play them out.
    unfinished: list = field(default_factory=list)


def report_results(stack, director, path):
    """Black wins every game."""
    while True:
        stack.settle()
        running = [
            p["game"] for p in pairings(director.read(path)) if p["game"] and not p["reason"]
        ]
        for game in running:
            ok(director.post(f"{path}/games/{game}/report", winner="black"))
        if not running:
            return


def keep_association(stack, officer):
    players = [officer.sign_up(f"member {number}") for number in range(1, 9)]
    club, kept = Club(officer, *players, description="We meet on Thursdays."), Kept()
    ok(officer.post(f"{club.path}/invitation-link"))
    ok(officer.post(f"{club.path}/announcements", text="Welcome"), 201)
    ok(officer.sign_up("applicant").post(f"{club.path}/join"))
    club.act("name-officer", players[0])
    _teams(stack, club, players, kept)
    cup = _championships(stack, club, players, kept)
    arena = _arena(stack, club, players[:2], kept)
    past = _imported(officer, kept)
    asked = {"name": "Grand Prix", "club": club.id, "best": 2, "tournaments": [cup, arena, past]}
    series = f"/series/{ok(officer.post('/series', **asked), 201)['id']}"
    stack.settle()
    ok(officer.post(f"{series}/finish"))
    kept.records["series"] = f"{series}/record"
    kept.lasting += [club.path, f"{club.path}/log", f"{club.path}/announcements", series]
    _trouble(stack, officer, kept)
    return kept


def _enter_teams(director, path, players):
    for number, squad in enumerate((players[:3], players[3:5], players[5:7], players[7:]), 1):
        names = [player.name for player in squad]
        shown = ok(director.post(f"{path}/teams", name=f"Team {number}", players=names), 201)
    return shown["teams"][0]["id"]


def _teams(stack, club, players, kept):
    director = club.founder
    swiss = club.host(boards=2, rounds=2, **AT_REAL_BOARDS)
    first = _enter_teams(director, swiss, players)
    reserve_on_top = [players[2].name, players[0].name]
    ok(director.put(f"{swiss}/teams/{first}/line-up", round=2, players=reserve_on_top))
    league = club.host("leagues", boards=2, group_size=4, seasons=1, **AT_REAL_BOARDS)
    _enter_teams(director, league, players)
    for path in (swiss, league):
        ok(director.post(f"{path}/start"))
    stack.settle()
    (division,) = director.read("/tournaments", league=league.rpartition("/")[2])["items"]
    report_results(stack, director, f"/tournaments/{division['id']}")
    kept.lasting += [swiss, league]
    kept.records["team-season"] = f"{league}/seasons/1/record"
    kept.unfinished.append(swiss)


def _championships(stack, club, players, kept):
    """One that is over, and one whose playoff waits."""
    director, terms = club.founder, {"format": "round-robin", **AT_REAL_BOARDS}
    terms |= {"sections": [{"name": "Masters"}, {"name": "Challengers"}], "min_rating": 100}
    terms["playoff"] = {"top": 2, "together": True, "third_place": True}
    for is_played in (False, True):
        path = club.host(description="Two sections.", invitation_only=True, **terms)
        ok(director.post(f"{path}/invite", players=[player.name for player in players]))
        for player in players:
            ok(player.post(f"{path}/join"))
        ok(director.post(f"{path}/start"))
        stack.settle()
        whole = path.replace("tournaments", "championships")
        stages = [f"/tournaments/{stage['tournament']}" for stage in director.read(whole)["stages"]]
        kept.lasting += [whole, *stages]
        for stage in stages if is_played else ():
            report_results(stack, director, stage)
        kept.unfinished += [] if is_played else [*stages[1:], path]
    kept.records |= {"sections": f"{path}/record", "playoff": f"{stages[-1]}/record"}
    return path


def _arena(stack, club, players, kept):
    director, (one, other) = club.founder, players
    path = club.host(format="arena", duration=3600)
    for player in players:
        ok(player.post(f"{path}/join"))
    ok(director.post(f"{path}/start"))
    (pairing,) = eventually(lambda: pairings(director.read(path)))
    ok(one.post(f"{path}/sit-out"))
    black, white = (one, other) if pairing["black"] == one.name else (other, one)
    white.move(black.move(director.read(f"/games/{pairing['game']}")))
    ok(white.post(f"/games/{pairing['game']}/resign"))
    stack.settle()
    ok(director.patch(path, duration=1))
    eventually(lambda: director.read(path)["status"] == "finished")
    kept.lasting.append(path)
    kept.records["arena"] = f"{path}/record"
    return path


def _imported(director, kept):
    board = {"variant": "standard", "size": 7}
    answer = director.request("POST", "/tournaments/import", data=PAST_RESULTS, params=board)
    path = f"/tournaments/{ok(answer, 201)['id']}"
    kept.lasting.append(path)
    kept.records["imported"] = f"{path}/record"
    return path


def _trouble(stack, officer, kept):
    cheat, victim = officer.sign_up("cheat"), officer.sign_up("victim")
    game = victim.move(cheat.move(cheat.start_game(victim, rated=True)))
    path = f"/games/{game['id']}"
    ok(cheat.post(f"{path}/messages", text="Too easy"), 201)
    ok(victim.post(f"{path}/resign"))
    ok(victim.put(f"/me/blocks/{cheat.name}"))
    ok(victim.post("/reports", player=cheat.name, reason="A word finder"), 201)
    stack.settle()
    sanction(new_moderator(stack), cheat, "cheating")
    kept.lasting += [path, "/players/victim"]
    kept.records["annulled-game"] = f"{path}/record"
