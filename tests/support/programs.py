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


def kubernetes():
    """etcd and the API server. They are large, so only the test that needs them installs them."""
    names = ("etcd", "kube-apiserver")
    if not all(map(find, names)):
        for name, package in zip(names, ("etcd", "kubernetes-server"), strict=True):
            from_conda_forge(name, package)
    return [find(name) for name in names] if all(map(find, names)) else None


def go():
    """The compiler and the folder with Debian's Go libraries, for the one test that needs them."""

    def found():
        for root in (Path("/"), *debian.unpacked("go")):
            if (root / "usr/share/gocode/src/golang.org/x/mod/sumdb/tlog").is_dir():
                for compiler in root.glob("usr/lib/go-*/bin/go"):
                    return compiler, root / "usr/share/gocode"
        return None

    if not found() and debian.is_available():
        debian.shelve("go", ["golang-go", "golang-golang-x-mod-dev"])
    return found()


def from_conda_forge(name, package):
    if shutil.which("micromamba"):
        create = ["micromamba", "create", "-qy", "-p", debian.shelves()[0] / name]
        subprocess.run([*create, "-c", "conda-forge", package], stdout=sys.__stderr__)


def install():
    for name, package in DEBIAN_PACKAGES.items():
        if not find(name) and debian.is_available():
            debian.shelve(name, [package])
    # Debian 12 has only Compose 1. Without either source, the one test that needs it skips.
    if not compose():
        from_conda_forge("docker-compose", "docker-compose")


if __name__ == "__main__":
    install()
