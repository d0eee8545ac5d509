"""Keep what this release stores and offers, in a new folder that later releases are tested on."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.promises import surface
from tests.promises.association import keep_association
from tests.support.client import PASSWORD, Client, ok
from tests.support.organiser import Cup
from tests.support.stack import Stack, eventually, wyps

RELEASES = Path(__file__).parent / "releases"
SLOW = {"initial": 240 * 3600, "increment": 36 * 3600, "cap": 240 * 3600}
WORDS = ["ÄRA", "AN", "ÖL", "TÜR", "ROSE", "EIS", "NASE", "TEE", "ER", "ES", "SIE", "TOR"]


def succeed(*arguments):
    done = wyps(*arguments)
    assert done.returncode == 0, done.stderr


def play_games(stack, ada, bob, folder):
    """The finished ones, the running ones, and a receipt for the first that finished."""
    (folder / "words.txt").write_text("\n".join(WORDS) + "\n")
    succeed("lexicon", "add", "--name", "deutsch", folder / "words.txt", "--data", stack.data)
    first = ada.challenge("bot-novice")
    receipt = ada.move(first)["receipt"]
    finished = [ada.play_out(first)]
    finished += [ada.play_out(ada.challenge("bot-novice", variant=v)) for v in ("prime", "modern")]
    passed = ada.start_game(bob, variant="modern", clock=SLOW)
    for player, move in [(bob, "swap"), *[(ada, "exchange"), (bob, "pass")] * 3]:
        passed = ok(player.send(passed, move), 201)
    running = [bob.move(ada.move(ada.start_game(bob, clock=SLOW)))]
    running += [ada.start_game(bob, lexicon="deutsch"), ada.challenge(bob.name)]
    ok(ada.post(f"/games/{first['id']}/review"))
    return [*finished, passed], running, receipt


def run_events(stack, ada, bob):
    cup = Cup(stack, "swiss", 4, rounds=2, clock=SLOW).start()
    ruled = cup.running()[0]["game"]
    ok(cup.direct(f"games/{ruled}/ruling", winner="white", reason="Black's flag was stuck"))
    cup.play_out()
    halfway = Cup(stack, "knockout", 4, clock=SLOW).start()
    halfway.finish_round()
    terms = {"name": "League", "variant": "standard", "size": 7, "group_size": 3, "seasons": 1}
    bots = ["bot-novice", "bot-casual", "bot-club"]
    league = f"/leagues/{ok(ada.post('/leagues', **terms, players=bots), 201)['id']}"
    ok(ada.post(f"{league}/start"))
    eventually(lambda: ada.read(league)["status"] == "finished", 120)
    return cup, halfway, league


def keep(stack, folder):
    anyone = Client(stack.url)
    ada, bob = anyone.sign_up("ada"), anyone.sign_up("Zoë Müller")
    finished, running, receipt = play_games(stack, ada, bob, folder)
    cup, halfway, league = run_events(stack, ada, bob)
    association = keep_association(stack, ada)
    stack.settle()
    games = [f"/games/{game['id']}" for game in finished]
    records = {f"game-{n}": f"{path}/record" for n, path in enumerate(games)}
    records |= {"tournament": f"{cup.path}/record", "season": f"{league}/seasons/1/record"}
    for name, path in (records | association.records).items():
        (folder / f"{name}.record.json").write_bytes(anyone.get(path).content)
    checkpoint = eventually(
        lambda: (got := anyone.get("/checkpoints/latest")).ok and got.content, 90
    )
    (folder / "checkpoint.txt").write_bytes(checkpoint)
    lasting = [*games, cup.path, f"{cup.path}/log", halfway.path, league, *association.lasting]
    lasting += [f"/games/{game['id']}" for game in running] + ["/players/ada"]
    kept = {
        "password": PASSWORD,
        "token": ada.token,
        "running": [game["id"] for game in running],
        "halfway": halfway.path,
        "unfinished": association.unfinished,
        "answers": {path: anyone.read(path) for path in lasting},
    }
    for name, value in [
        ("state", kept),
        ("receipt", receipt),
        ("openapi", anyone.read("/openapi.json")),
    ]:
        (folder / f"{name}.json").write_text(json.dumps(value, separators=(",", ":")) + "\n")
    with tempfile.TemporaryDirectory() as mirror:
        succeed("monitor", stack.url, "--state", mirror, "--once")
        shutil.make_archive(folder / "mirror", "zip", mirror)
    succeed("backup", folder / "backup.zip", "--data", stack.data)


def main(name):
    folder = RELEASES / name
    if folder.exists():
        sys.exit(f"{folder} exists, and what a release stored is never made again.")
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        keep(stack, folder)
    match = ("--size", 7, "--positions", 1, "--seed", 1, "--games", 2)
    succeed("match", "club", "novice", *match, "--records", folder / "match.jsonl")
    (folder / "surface.txt").write_text(
        "".join(f"{line}\n" for line in sorted(surface.of_the_code()))
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
