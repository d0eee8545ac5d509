"""Moderators, and what their tests look at."""

from tests.support.client import Client, ok
from wyps._services.players import administration


def new_moderator(stack):
    """As `wyps admin moderator` makes one, without the second that it takes to start."""
    moderator = Client(stack.url).sign_up()
    with stack.connect() as connection:
        administration.set_role(connection, moderator.name, "moderator", held=True)
    return moderator


def sanction(moderator, player, kind, reason="Seen and judged", **more):
    """Gives the path at which it is lifted."""
    path = f"/players/{player.name}/sanctions"
    return f"{path}/{ok(moderator.post(path, kind=kind, reason=reason, **more), 201)['id']}/lift"


def upload(director, path, *names):
    return director.request("POST", f"{path}/roster", data="\n".join(("Name", *names)).encode())


def notices(player, kind):
    return [notice for notice in player.read_all("/inbox") if notice["kind"] == kind]
