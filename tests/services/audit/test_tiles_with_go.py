"""Our checkpoints, tiles and proofs, as Go's `golang.org/x/mod/sumdb` reads them."""

import os
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

from tests.support import programs
from tests.support.client import Client

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    if not (found := programs.go()):
        pytest.skip("needs Debian's golang-go and golang-golang-x-mod-dev")
    (compiler, libraries), folder = found, tmp_path_factory.mktemp("go")
    env = {"GOROOT": compiler.parents[1], "GOPATH": libraries, "GOCACHE": folder / "cache"}
    env |= {"GO111MODULE": "off", "GOFLAGS": ""}
    source = Path(__file__).with_name("tlog_client.go")
    subprocess.run([compiler, "build", source], cwd=folder, env=os.environ | env, check=True)
    return folder / "tlog_client"


def test_go_accepts_a_tree_of_three_levels_and_no_altered_part_of_it(client, operator):
    api = Client(operator.url)
    operator.play(2)
    operator.sign_made_up_heads(300)
    earlier = api.get("/log/checkpoint").text
    operator.sign_made_up_heads(65_500)
    operator.play(1)
    latest, key = api.get("/log/checkpoint").text, api.read("/keys")["keys"][0]["verifier_key"]
    records = (f"/games/{stream[5:]}/record" for stream in operator.streams("game"))
    proofs = [proof for path in records for proof in api.read(path, proof=1)["proofs"].values()]

    def verdict(*arguments, altered=None):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE) | {"stderr": subprocess.STDOUT}
        with subprocess.Popen([client, key, *arguments], text=True, **pipes) as process:
            while (line := process.stdout.readline()).startswith("GET "):
                tile = bytearray(api.get(f"/log/{line.split()[1]}").content)
                tile[-1] ^= line.split()[1] == altered
                print(b64encode(tile).decode(), file=process.stdin, flush=True)
        return line

    size = int(latest.split("\n")[1])
    assert size > 256**2
    assert verdict(earlier, latest, *proofs) == f"checked {size} entries and 3 proofs\n"
    assert "inconsistent tile" in verdict(earlier, latest, altered="tile/2/000.p/1")
    assert "does not match its leaf" in verdict(earlier, latest, altered="tile/entries/000")
    assert "invalid" in verdict(earlier, latest, proofs[0].replace("index ", "index 1"))
    assert "invalid signature" in verdict(earlier, latest.replace(f"\n{size}\n", "\n7\n"))
