"""Moderators, for tests."""

from tests.support.client import Client
from wyps._services.players import administration


def new_moderator(stack):
    """As `wyps admin moderator` makes one, without the second that it takes to start."""
    moderator = Client(stack.url).sign_up()
    with stack.connect() as connection:
        administration.set_role(connection, moderator.name, "moderator", held=True)
    return moderator
