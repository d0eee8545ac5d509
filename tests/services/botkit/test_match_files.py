import pytest

from wyps._services.botkit.matches import records
from wyps._services.botkit.matches.terms import Played, Terms
from wyps._services.core.refusals import CannotRun

TERMS = Terms(("club", "novice"), "standard", 7, "1", None, 3)
GAMES = {
    n: Played(n, "club", "novice", "bag", ("E:a1",), "black", "time", info=((10, 'a "b" {c},'),))
    for n in (0, 1)
}


@pytest.fixture
def path(tmp_path):
    records.begin(tmp_path / "match.jsonl", records.Saved(TERMS, GAMES))
    return tmp_path / "match.jsonl"


@pytest.mark.parametrize("tail", ["", "\n", "\0\0\0"])
def test_a_last_game_that_was_cut_short_anywhere_is_left_to_be_played_again(path, tail):
    *whole, last = path.read_text().splitlines()
    for length in range(1, len(last)):
        path.write_text("\n".join([*whole, last[:length] + tail]))
        assert list(records.read(path).games) == [0]


@pytest.mark.parametrize("ending", ["},", ",}", "}]", "} x", "}{"])
def test_a_last_game_that_is_damaged_otherwise_is_refused_and_not_dropped(path, ending):
    path.write_text(path.read_text().removesuffix("}\n") + ending + "\n")
    with pytest.raises(CannotRun, match=r"line 3 of .* is not a game"):
        records.read(path)
