from playwright.sync_api import expect

LIGHT, DARK = "rgb(233, 201, 138)", "rgb(166, 139, 89)"


def test_the_board_follows_the_system_until_the_visitor_chooses_and_prints_light(visit):
    page = visit().open("/learn")
    cells = page.locator(".viewport .cells")
    expect(cells).to_have_css("fill", LIGHT)
    page.emulate_media(color_scheme="dark")
    expect(cells).to_have_css("fill", DARK)
    for colour in (LIGHT, DARK):
        page.locator("#theme").dispatch_event("click")
        expect(cells).to_have_css("fill", colour)
    page.emulate_media(media="print")
    expect(cells).to_have_css("fill", LIGHT)
