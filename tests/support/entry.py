"""The exhibition's league by invitation, with a timetable."""

from tests.support.client import ok


def exhibited(host, members, waiting):
    terms = {"name": "Tuesday league", "variant": "standard", "size": 7, "group_size": 4}
    terms |= {"round_days": ["tuesday"], "timezone": "Europe/Berlin", "approval": True}
    terms["description"] = "We meet at the library.\n\nThe rules are at https://club.test/rules"
    path = f"/leagues/{ok(host.post('/leagues', **terms), 201)['id']}"
    ok(waiting.post(f"{path}/join"))
    ok(host.patch(path, invitation_only=True))
    ok(host.post(f"{path}/invite", players=[member.name for member in members]))
    for member in members[1:]:
        ok(member.post(f"{path}/join"))
    ok(host.post(f"{path}/start"))
    return {"fixtures": f"{path}/fixtures", "direct-timetable": f"{path}/direct"}
