"""Debian's packages, unpacked into a folder of our own.

This needs no root, starts no service and changes nothing else on the machine. It uses only the
standard library, because deploy/install.py calls it before anything is installed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from wyps._services.core.refusals import CannotRun


def is_available() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def shelves() -> list[Path]:
    """Where unpacked programs are kept, the preferred place first."""
    if chosen := os.environ.get("WYPS_PROGRAMS"):
        return [Path(chosen).absolute()]
    if os.geteuid() == 0:
        # Not root's home: Postgres runs as another user, who must be able to read it.
        return [Path("/opt/wyps")]
    home = os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser()
    return [Path(home, "wyps"), Path(sys.prefix, "share", "wyps")]


def unpacked(name: str) -> list[Path]:
    return [shelf / name for shelf in shelves() if os.access(shelf / name, os.X_OK)]


def libraries_for(program: Path) -> dict[str, str]:
    """The environment in which an unpacked program finds the libraries unpacked with it."""
    for shelf in shelves():
        if program.is_relative_to(shelf):
            root = shelf / program.relative_to(shelf).parts[0]
            folders = [*root.glob("lib/*-linux-*"), *root.glob("usr/lib/*-linux-*")]
            folders += [inner for f in folders if (inner := f / "pulseaudio").is_dir()]
            return {"LD_LIBRARY_PATH": ":".join(map(str, folders))} if folders else {}
    return {}


def shelve(name: str, packages: Sequence[str]) -> None:
    """Unpack the packages under this name on the first shelf that can be written to."""
    previous_umask = os.umask(0o022)
    try:
        shelf = _writable_shelf()
        with tempfile.TemporaryDirectory(dir=shelf, prefix=".unpacking-") as scratch:
            root = Path(scratch, name)
            unpack(packages, root)
            # Renamed last, so that an interrupted download is never taken for an installation.
            shutil.rmtree(shelf / name, ignore_errors=True)
            root.rename(shelf / name)
    finally:
        os.umask(previous_umask)


def unpack(packages: Sequence[str], root: Path) -> None:
    """The packages, with whatever they depend on that the machine lacks."""
    print(f"Fetching {' and '.join(packages)} from Debian's packages.", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="wyps-apt-") as scratch:
        for folder in ("lists/partial", "cache/archives/partial"):
            Path(scratch, folder).mkdir(parents=True)
        Path(scratch, "apt.conf").write_text(
            f'Dir::State::Lists "{scratch}/lists"; Dir::Cache "{scratch}/cache";\n'
            'Debug::NoLocking "true"; APT::Install-Recommends "false"; Acquire::Retries "3";\n'
            'Acquire::Languages "none"; APT::Sandbox::User "root";\n'
            "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
        )
        apt = ["apt-get", "-qq", "-c", f"{scratch}/apt.conf"]
        # A broken source of the machine's own fails the update without affecting our packages.
        subprocess.run([*apt, "update"], capture_output=True, check=False)
        _run([*apt, "install", "--download-only", "--reinstall", *packages])
        root.mkdir(parents=True)
        for archive in Path(scratch, "cache/archives").glob("*.deb"):
            _run(["dpkg-deb", "--extract", str(archive), str(root)])


def _writable_shelf() -> Path:
    for shelf in shelves():
        try:
            shelf.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(shelf, os.W_OK):
            return shelf
    raise CannotRun(f"cannot write to {shelves()[0]}: set WYPS_PROGRAMS to another folder")


def _run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr.strip() or "no reason was given").splitlines()[-1]
        raise CannotRun(f"{command[0]} could not fetch what is missing: {cause}")
