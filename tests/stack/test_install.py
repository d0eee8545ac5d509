import subprocess
import sys
import zipfile

import pytest

from tests.support.client import Client
from tests.support.stack import ROOT, Stack


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", out, ROOT], check=True)
    return next(out.glob("*.whl"))


def test_the_wheel_holds_every_file_that_the_code_reads(wheel):
    packages = ("engine", "events", "services", "workers", "wyps")
    files = (path for package in packages for path in (ROOT / package).rglob("*") if path.is_file())
    wanted = {str(path.relative_to(ROOT)) for path in files if "__pycache__" not in path.parts}
    assert "engine/lexicons/data/words.LICENSE" in wanted
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_wyps_up_works_when_installed_outside_the_checkout(source, wheel, tmp_path):
    programs = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([programs / "pip", "install", "--quiet", package], check=True)
    with Stack(tmp_path / "data", program=programs / "wyps", cwd=tmp_path) as stack:
        ada = Client(stack.url).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
