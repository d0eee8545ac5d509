from wyps._services.web.site import assets


def named(ending):
    names = [name for name in assets._files() if name.endswith(ending)]
    assert names
    return names


def test_no_style_sheet_needs_a_browser_that_has_light_dark():
    assert [name for name in named(".css") if b"light-dark(" in assets.served(name)] == []


def test_a_script_is_served_without_its_margins_but_with_its_line_numbers():
    for name in named(".js"):
        written, served = assets.text_of(name).split("\n"), assets.served(name).decode().split("\n")
        for line, sent in zip(written, served, strict=True):
            is_comment = line.lstrip().startswith(("//", "/*", "* ", "*/")) or line.strip() == "*"
            assert sent == ("" if is_comment else line.lstrip()), name
