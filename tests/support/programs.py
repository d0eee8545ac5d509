"""Programs that check the files in deploy/. Run as a module, it installs those that are missing."""

import shutil
import subprocess
import sys
from pathlib import Path

from wyps._services.stack import debian

DEBIAN_PACKAGES = {"caddy": "caddy", "promtool": "prometheus"}


def find(name):
    if installed := shutil.which(name):
        return Path(installed)
    paths = (
        root / folder / name for root in debian.unpacked(name) for folder in ("usr/bin", "bin")
    )
    return next((path for path in paths if path.exists()), None)


def compose():
    """The command of Compose 2 or later, which needs no container engine to check a file."""
    for program, *arguments in ([find("docker"), "compose"], [find("docker-compose")]):
        if program:
            said = subprocess.run([program, *arguments, "version", "--short"], capture_output=True)
            if said.returncode == 0 and not said.stdout.startswith(b"1."):
                return [program, *arguments]
    return None


def install():
    for name, package in DEBIAN_PACKAGES.items():
        if not find(name) and debian.is_available():
            debian.shelve(name, [package])
    # Debian 12 has only Compose 1. Without either source, the one test that needs it skips.
    if not compose() and shutil.which("micromamba"):
        place = debian.shelves()[0] / "docker-compose"
        create = ["micromamba", "create", "-qy", "-p", place, "-c", "conda-forge"]
        subprocess.run([*create, "docker-compose"], stdout=sys.stderr)


if __name__ == "__main__":
    install()
