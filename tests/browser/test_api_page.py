import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_the_api_can_be_browsed_and_tried_with_nothing_from_another_host(visit):
    page = visit().open("/api/v1/docs")
    page.locator("[data-tag=audit]").first.click()
    page.get_by_text("List the public keys").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("public_key")
