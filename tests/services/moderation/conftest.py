import pytest

from tests.support.moderators import new_moderator


@pytest.fixture(scope="session")
def moderator(stack):
    return new_moderator(stack)
