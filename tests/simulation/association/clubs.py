"""Four clubs, which members enter in each way that there is, and each club's own cup."""

from tests.simulation.association import recount
from tests.support.client import ok, refused

NAMES = ("North", "East", "South", "West")
MEMBERS = 10


def found(year):
    for name in NAMES:
        members = [year.anyone.sign_up(f"{name} {n:02}") for n in range(1, MEMBERS + 1)]
        year.players |= {member.name: member for member in members}
        officer, *others = members
        id = ok(officer.post("/clubs", name=name, description=f"We meet in the {name}."), 201)["id"]
        path = f"/clubs/{id}"
        code = ok(officer.post(f"{path}/invitation-link"))["code"]
        for member in others[:3]:
            ok(member.post(f"{path}/join"))
            ok(officer.post(f"{path}/admit", player=member.name))
        for member in others[3:6]:
            ok(member.post(f"{path}/join", code=code))
        listed = "\n".join(["Name", *(member.name for member in others[6:])])
        assert officer.request("POST", f"{path}/roster", data=listed.encode()).ok
        for member in others[6:]:
            ok(member.post(f"{path}/join"))
        ok(officer.post(f"{path}/name-officer", player=others[0].name))
        ok(officer.post(f"{path}/announcements", text="The new year's fixtures are up."), 201)

        ok(year.stranger.post(f"{path}/join"))
        refused(others[-1].post(f"{path}/admit", player=year.stranger.name), 403)
        ok(officer.post(f"{path}/refuse", player=year.stranger.name))
        year.club_ids[name], year.members[name] = id, [member.name for member in members]
        assert {member["name"] for member in year.read(path)["members"]} == {*year.members[name]}
        year.paths += [path, f"{path}/log", f"{path}/leaderboards/standard"]
        year.calendars.append(path)


def run(year):
    random = year.random("clubs")
    for number, (club, members) in enumerate(year.members.items()):
        founder, deputy = (year.players[name] for name in members[:2])
        terms = {"format": "round-robin", "all_at_once": True, "tiebreaks": []}
        terms |= {"club": year.club_ids[club], "name": f"{club} cup"}
        starts = year.day(40 + 80 * number, hour=10)
        id = year.create(founder, "tournaments", starts_at=starts.isoformat(), **terms)
        path, field = f"/tournaments/{id}", random.sample(members, 4)
        neighbour = year.players[year.members[NAMES[number - 1]][0]]
        for outsider in (year.stranger, neighbour):
            assert "members" in refused(outsider.post(f"{path}/join"), 403)
            refused(outsider.post(f"{path}/start"), 403)
        for name in field:
            ok(year.players[name].post(f"{path}/join"))
        ok(deputy.patch(path, description="Any officer directs it."))
        yield starts

        for game in year.games(id, status="playing"):
            year.play(game, random)
        games = year.games(id)
        assert len({frozenset(recount.sides(game)) for game in games}) == len(games) == 6
        recount.check_by_wins(year.read(path)["standings"], field, games)
        year.check_later(id)

    yield year.day(364)
    for club, members in year.members.items():
        games = {name: year.anyone.read_all("/games", player=name, limit=200) for name in members}
        due = {name for name in members if name in recount.have_played(games[name])}
        leaders = year.read(
            f"/clubs/{year.club_ids[club]}/leaderboards/standard", provisional="true"
        )
        assert {leader["name"] for leader in leaders["items"]} == due
    print(
        f"{len(NAMES)} clubs of {MEMBERS}: their cups were for members, as are their leaderboards."
    )
