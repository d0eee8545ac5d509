import pytest
from playwright.sync_api import sync_playwright

from tests.support import chromium


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        launched = chromium.launch(playwright, tmp_path_factory.mktemp("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()
