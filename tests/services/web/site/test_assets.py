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
            code = "" if is_comment else line
            assert sent.replace(" ", "") == code.replace(" ", ""), name
            assert not sent.startswith(" "), name
            # The spaces of a template that ran over lines would be taken for spare ones.
            assert sent.replace('"`"', "").count("`") % 2 == 0, name


def test_a_script_keeps_the_spaces_in_its_strings_templates_and_patterns(monkeypatch):
    kept = r"""f("a, \", b",'c: d',`e = ${g(1, 2)}`, /h, i/)"""
    written = kept.replace(",'", ", '").replace(",`", ", `")
    monkeypatch.setattr(assets, "_files", lambda: {"x.js": f"let x = a - -b ? {written}".encode()})
    assert assets.served.__wrapped__("x.js").decode() == f"let x=a - -b?{kept}"
