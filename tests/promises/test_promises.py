"""What each release offered still works, and what it stored opens, verifies and carries on."""

import copy
import json
import shutil
from pathlib import Path

import pytest

from tests.promises import surface
from tests.promises.answers import holds
from tests.promises.association import report_results
from tests.support.client import Client, ok
from tests.support.organiser import pairings
from tests.support.stack import Stack, eventually, wyps
from wyps._services.cli.main import main

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def kept(release, name):
    return json.loads((release / f"{name}.json").read_text())


def test_no_command_flag_public_name_setting_or_migration_is_lost(release):
    assert not surface.lost(
        set((release / "surface.txt").read_text().splitlines()), surface.of_the_code()
    )


def test_no_route_or_field_is_lost(release, api):
    offered = surface.of_the_api(api.read("/openapi.json"))
    assert not surface.lost(surface.of_the_api(kept(release, "openapi")), offered)


@pytest.mark.parametrize(
    "damage",
    [
        lambda document: document["paths"]["/api/v1/games/{id}/resign"].clear(),
        lambda document: document["components"]["schemas"]["Game"]["properties"].pop("seed"),
        lambda document: document["components"]["schemas"]["NewGame"]["required"].append("clock"),
    ],
    ids=["a route dropped", "a field dropped", "a field newly required"],
)
def test_a_break_would_be_noticed(release, damage):
    later = copy.deepcopy(document := kept(release, "openapi"))
    damage(later)
    assert surface.lost(surface.of_the_api(document), surface.of_the_api(later))


def test_its_records_verify(release, capsys):
    records = sorted(release.glob("*.record.json"))
    assert len(records) >= 6
    for record in records:
        receipt = ("--receipt", release / "receipt.json") if "game-0" in record.name else ()
        assert main(["verify", str(record), *map(str, receipt)]) == 0, capsys.readouterr()


def test_its_match_resumes(release, tmp_path):
    path = shutil.copy(release / "match.jsonl", tmp_path)
    match = ("club", "novice", "--size", 7, "--positions", 1, "--games", 2, "--json")
    assert json.loads(wyps("match", *match, "--records", path).stdout)["games"] == 2
    assert Path(path).read_text() == (release / "match.jsonl").read_text()


def test_its_database_opens_whole_passes_the_audit_and_carries_on(release, tmp_path):
    state, data = kept(release, "state"), tmp_path / "data"
    assert wyps("restore", release / "backup.zip", "--data", data).returncode == 0
    with Stack(data) as stack:
        anyone = Client(stack.url)

        def signed_in(name):
            session = ok(anyone.post("/tokens", name=name, password=state["password"]), 201)
            return Client(stack.url, session["token"], name)

        def changed():
            answers = state["answers"].items()
            return [path for path, then in answers if not holds(anyone.read(path), then)]

        assert changed() == []
        # A row that differs from a fresh replay here means that a `shape` was not raised.
        audit = wyps("audit", "--data", data, "--jobs", 1)
        assert audit.returncode == 0, audit.stdout + audit.stderr
        assert wyps("rebuild", "--data", data).returncode == 0
        assert changed() == []
        assert Client(stack.url, state["token"]).read("/me")["name"] == "ada"

        for id in state["running"]:
            game = anyone.read(f"/games/{id}")
            if game["status"] == "invited":
                game = ok(signed_in(game["white"]).post(f"/games/{id}/accept"))
            position = game["position"]
            cell = next(
                f"a{r}" for r in range(1, 8) if f"a{r}" not in position["black"] | position["white"]
            )
            ok(signed_in(game["black"]).send(game, f"{position['rack'][0]}:{cell}"), 201)
        final = pairings(anyone.read(state["halfway"]))[-1]
        ok(signed_in(final["black"]).post(f"/games/{final['game']}/resign"))
        eventually(lambda: anyone.read(state["halfway"])["status"] == "finished")
        for path in state.get("unfinished", ()):
            report_results(stack, Client(stack.url, state["token"]), path)
            assert anyone.read(path)["status"] == "finished"

        stack.settle()
        audit = wyps(
            "audit", "--data", data, "--jobs", 1, "--checkpoint", release / "checkpoint.txt"
        )
        assert audit.returncode == 0, audit.stdout + audit.stderr
        if (release / "mirror.zip").exists():
            shutil.unpack_archive(release / "mirror.zip", tmp_path / "mirror")
            monitor = wyps("monitor", stack.url, "--state", tmp_path / "mirror", "--once")
            assert monitor.returncode == 0, monitor.stdout + monitor.stderr
