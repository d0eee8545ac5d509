"""Every reading route, every page and the common writes, with 100,000 stored games and with 1,000.

Filling takes minutes. To keep the two stores for the next run, name a folder in SCALE_DATA.
"""

import os
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import requests

from tests.support.client import longest_move, ok
from tests.support.filling import fill
from tests.support.scene import Scene
from tests.support.stack import Stack, wyps

SIZES = (1_000, 100_000)
RUNS = 15
# One with a hundred times the games in the large store, and one who is in half of them.
VETERANS = ("filler 7", "bot-novice")
FILTERS = (
    *(f"status={status}" for status in ("invited", "playing", "finished", "aborted")),
    *("open=true", "variant=modern", "size=13", "until=2020-01-01", "to_move=filler 7"),
    *(f"player={name}&limit=5" for name in VETERANS),
    "player=bot-novice&status=playing",
    "player=bot-novice&variant=modern",
    "player=bot-novice&opponent=bot-club",
    "player=bot-novice&result=none",
)
# These give all that there is, so their time follows their length.
DOWNLOADS = ("/history", "/stream")


def filled(stack, games):
    ((stored,),) = stack.sql("SELECT count(*) FROM events WHERE type = 'game-created'")
    if stored < games:
        fill(stack.database_url, games - stored)
    if stack.sql("SELECT count(*) FROM games")[0][0] < games:
        assert wyps("rebuild", "--data", stack.data, timeout=3600).returncode == 0
        stack.page("/api/v1/checkpoints/latest")
    stack.settle()
    stack.sql("VACUUM ANALYZE")


def addresses(stack, scene):
    """By a label that is the same in both stores."""
    ((stream,),) = stack.sql("SELECT min(stream) FROM games WHERE status = 'finished'")
    others = {"variant": "standard", "word": "cat", "number": 1, "season": 1}
    found = {f"/api/v1/games?{query}": f"/api/v1/games?{query}" for query in FILTERS}
    for path, operations in scene.anyone.read("/openapi.json")["paths"].items():
        if "get" in operations and not path.endswith(DOWNLOADS):
            values = defaultdict(str, others | scene.parameters_of(path))
            found[path] = path.format_map(values)
            for name in VETERANS if "{name}" in path else ():
                found[path.replace("{name}", name)] = path.format_map(values | {"name": name})
    pages = ["/", f"/games/{stream[5:]}", scene.cup.path, f"/leagues/{scene.league}"]
    pages += [f"/players/{name}" for name in VETERANS]
    ids = {stream[5:]: "GAME", scene.cup.id: "CUP", scene.league: "LEAGUE"}
    for page in list(pages):
        links = re.findall(r'href="(/(?!api/|assets/)[^"#]*)"', stack.page(page).text)
        pages += [link.replace("&amp;", "&") for link in links]
    for page in pages:
        found[re.sub("|".join(ids), lambda id: ids[id[0]], page)] = page
    return found | {path: path for path in ("/metrics", "/readyz")}


def writes(scene):
    ada, bob = scene.director, scene.player
    game = ada.challenge(bob.name)
    yield "challenge"
    game = ok(bob.post(f"/games/{game['id']}/accept"))
    yield "accept"
    ok(ada.send(game, longest_move(game)), 201)
    yield "move"
    ok(bob.post(f"/games/{game['id']}/resign"))
    yield "resign"


def compare(stacks):
    scenes = [Scene(stack) for stack in stacks]
    small, large = (addresses(stack, scene) for stack, scene in zip(stacks, scenes, strict=True))
    seconds, unanswered = defaultdict(lambda: ([], [])), set()
    with requests.Session() as session:
        session.trust_env = False
        # In turn, so that whatever else the machine is doing falls on both alike.
        for label in sorted(small.keys() & large.keys()):
            for side in (0, 1) * RUNS:
                token = {"Authorization": f"Bearer {scenes[side].player.token}"}
                url, began = stacks[side].url + (small, large)[side][label], time.perf_counter()
                if session.get(url, headers=token).ok:
                    seconds[label][side].append(time.perf_counter() - began)
                else:
                    unanswered.add(label)
    for side in (0, 1) * RUNS:
        began = time.perf_counter()
        for label in writes(scenes[side]):
            seconds[label][side].append(time.perf_counter() - began)
            began = time.perf_counter()
    times = {label: [*map(median, both)] for label, both in seconds.items() if all(both)}
    ratios = {label: large / small for label, (small, large) in times.items()}
    print(f"{len(ratios)} requests: the median ratio is {median(ratios.values()):.2f}. The worst:")
    for label in sorted(ratios, key=ratios.get, reverse=True)[:15]:
        small, large = (1000 * each for each in times[label])
        print(f"{ratios[label]:6.2f}  {small:6.1f} ms {large:6.1f} ms  {label}")
    print("Not measured, since they were refused:", ", ".join(sorted(unanswered)) or "none")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder, env = Path(os.environ.get("SCALE_DATA", scratch)), {"WYPS_RATE_LIMITS": "off"}
        with Stack(folder / "small", env=env) as small, Stack(folder / "large", env=env) as large:
            for stack, games in zip((small, large), SIZES, strict=True):
                filled(stack, games)
            compare((small, large))
