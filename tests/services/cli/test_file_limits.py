import gzip
import shutil
from types import SimpleNamespace

import pytest

from tests.support.stack import wyps
from wyps._services.cli.main import main
from wyps._services.core.decoding import MIB

HUGE = object()


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["pair", HUGE], "2 MiB"),
        (["pair", "/dev/zero"], "2 MiB"),
        (["verify", HUGE], "512 MiB"),
        (["show", HUGE], "512 MiB"),
        (["verify", "record.json", "--receipt", HUGE], "16 MiB"),
        (["verify", "record.json", "--key", HUGE], "16 MiB"),
        (["verify", "record.json", "--lexicon", HUGE], "64 MiB"),
        (["moves", "--lexicon", HUGE], "64 MiB"),
        (["match", "novice", "novice", "--records", HUGE], "256 MiB"),
        (["restore", HUGE], "the free disk space"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_huge_file_is_refused_with_the_limit(tmp_path, capsys, monkeypatch, arguments, limit):
    monkeypatch.setenv("WYPS_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000 * MIB))
    with (tmp_path / "huge").open("wb") as file:
        # Sparse, so it takes no room.
        file.truncate(3000 * MIB)
    assert main([file.name if given is HUGE else given for given in arguments]) == 2
    assert f"the limit is {limit}" in capsys.readouterr().err


def test_a_word_list_that_unpacks_to_too_much_is_refused(tmp_path, capsys):
    (tmp_path / "words.gz").write_bytes(gzip.compress(b"a" * MIB) * 3000)
    assert main(["moves", "--lexicon", str(tmp_path / "words.gz")]) == 2
    assert "the limit of 64 MiB" in capsys.readouterr().err


def test_an_endless_line_of_input_is_refused():
    done = wyps("moves", input="x" * 2 * MIB)
    assert (done.returncode, "the limit is 1 MiB" in done.stderr) == (2, True)
