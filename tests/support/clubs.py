"""Running a club through the API."""

from tests.support.client import Client, ok

BOARD = {"variant": "standard", "size": 7}


class Club:
    def __init__(self, founder, *members, **terms):
        self.founder, self.anyone = founder, Client(founder.url)
        self.id = ok(founder.post("/clubs", **{"name": "Riverside"} | terms), 201)["id"]
        self.path = f"/clubs/{self.id}"
        for member in members:
            self.take_in(member)

    def take_in(self, player):
        ok(player.post(f"{self.path}/join"))
        return self.act("admit", player)

    def act(self, action, player, by=None):
        return ok((by or self.founder).post(f"{self.path}/{action}", player=player.name))

    def names(self, of="members"):
        return [person["name"] for person in self.anyone.read(self.path)[of]]

    def host(self, kind="tournaments", by=None, **terms):
        """Gives the competition's path."""
        usual = {"name": "Cup", "club": self.id, **BOARD}
        usual |= {"format": "swiss"} if kind == "tournaments" else {}
        return f"/{kind}/{ok((by or self.founder).post(f'/{kind}', **usual | terms), 201)['id']}"


def exhibited(host, members, applicant):
    """The pages of a club with a request waiting."""
    about = "We meet on Thursdays at seven, upstairs in the library.\n\nBeginners are welcome."
    club = Club(host, *members, name=f"Friends of {host.name}", description=about)
    club.host(name="Club night")
    ok(applicant.post(f"{club.path}/join"))
    ok(host.post(f"{club.path}/invitation-link"))
    tabs = {f"club-{tab}": f"{club.path}/{tab}" for tab in ("members", "leaderboard", "manage")}
    return {"clubs": "/clubs", "club": club.path, **tabs}
