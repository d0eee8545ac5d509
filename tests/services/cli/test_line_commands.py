import json
import subprocess
from hashlib import sha256

import pytest

from tests.support.positions import cases, standard
from tests.support.stack import WYPS, wyps
from wyps import Position

LINE = json.dumps(cases("positions")[0]["position"])
COUNT = cases("positions")[0]["count"]


@pytest.mark.parametrize("longest", [None, 4])
def test_wyps_moves_agrees_with_the_reference(longest):
    chosen = [case for case in cases("positions") if case["max_length"] == longest]
    lines = "".join(json.dumps(case["position"]) + "\n" for case in chosen)
    done = wyps("moves", *(["--max-length", longest] if longest else []), input=lines)
    listed = ["\n".join(sorted(json.loads(line))) for line in done.stdout.splitlines()]
    assert [sha256(text.encode()).hexdigest() for text in listed] == [c["sha256"] for c in chosen]
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bad_line_gets_an_error_and_the_rest_are_read():
    bad = [b"{", b"[]", b"{}", b"\xff\0", b"[" * 100_000, b"9" * 5000]
    done = wyps("moves", input=b"\n".join([*bad, json.dumps(standard(7).to_json()).encode()]))
    *errors, last = map(json.loads, done.stdout.splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert (last, done.returncode, done.stderr) == ([], 2, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(encoding):
    done = wyps("moves", "--count", input=f"{LINE}\r\n\r\n{LINE}\r\n".encode(encoding))
    assert (done.stdout, done.returncode) == (f"{COUNT}\n{COUNT}\n", 0)


def test_each_line_is_answered_before_the_next_is_read():
    command = [WYPS, "moves", "--count"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for _ in range(2):
            print(LINE, file=run.stdin, flush=True)
            assert run.stdout.readline() == f"{COUNT}\n"


@pytest.mark.slow
def test_wyps_think_answers_with_a_legal_move_and_ignores_unknown_fields():
    line = json.dumps(json.loads(LINE) | {"game": "x", "weather": "fine"})
    done = wyps("think", "--bot", "club", "--seconds", "0.1", input=line)
    assert done.stdout.strip() in Position.from_json(json.loads(LINE)).moves()


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "dance",
        "moves --max-length 0",
        "think --bot genius",
        "think --seconds nan",
        "up --port 70000",
        "up --public-url club.example",
        "up --data /dev/null/data",
        "status",
        "rebuild",
        "web",
        "worker",
    ],
)
def test_a_mistake_gets_one_sentence_and_status_2(arguments, tmp_path):
    done = wyps(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert list(tmp_path.iterdir()) == []
