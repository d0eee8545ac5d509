import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import chromium
from tests.support.visitor import Visitor

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        launched = chromium.launch(playwright, tmp_path_factory.mktemp("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, stack):
    """Opens a browser of its own for each call, signed in if it is given an account."""
    visitors = []

    def arrive(account=None, **device):
        visitors.append(Visitor(browser, stack.url, account, **device))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.leave()
