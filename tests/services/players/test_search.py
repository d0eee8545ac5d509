import secrets

import pytest


@pytest.mark.parametrize(
    ("name", "found_by", "not_by"),
    [
        ("Zoë Müller", ("zoe", "MULLER", "ë mü", "e\u0308 m"), ("mueller", "%", "z_e")),
        ("Soren Lukasz", ("Søren", "ŁUKASZ", "ren luk"), ("sorenl",)),
        ("Ærø Straße", ("aero", "strasse", "strasse  aero"), ("aero x",)),
    ],
)
def test_a_player_is_found_by_any_part_of_the_name_with_or_without_accents(
    api, name, found_by, not_by
):
    prefix = secrets.token_hex(4)
    player = api.sign_up(f"{prefix} {name}")
    for part in (*found_by, *not_by):
        found = [each["name"] for each in api.read_all("/players", prefix=prefix, contains=part)]
        assert found == [player.name] * (part in found_by), part
