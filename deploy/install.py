"""Make `.venv` and install the locked versions into it: `install.py run` or `install.py test`.

Runs on a bare Python. A step that is up to date is skipped, so this is quick to call every time.
"""

import fcntl
import importlib.util
import platform
import subprocess
import sys
import tempfile
import venv
from hashlib import sha256
from pathlib import Path

# Before our own modules are imported, since an older Python cannot read them.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("WYPS needs Python 3.11 or later: name one, as in `make run PYTHON=python3.11`.")

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from wyps._services.core.refusals import CannotRun  # noqa: E402
from wyps._services.stack import debian  # noqa: E402

VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
LOCKS = {"run": "requirements.txt", "test": "requirements-dev.txt"}
INTEL_MAC = (
    "Some of the locked packages have no wheels for Intel Macs, so pip will try to compile them. "
    "If that fails, use docker-compose.yml; on Apple silicon, use a Python built for arm64."
)


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise CannotRun(f"`{' '.join(map(str, command))}` failed, for the reason above")


def _has_pip() -> bool:
    if not PYTHON.exists():
        return False
    return subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0


def _make_venv() -> None:
    has_ensurepip = importlib.util.find_spec("ensurepip") is not None
    venv.create(VENV, clear=True, symlinks=True, with_pip=has_ensurepip)
    if has_ensurepip:
        return
    # Debian's Python comes without pip, and installing python3-venv would need root.
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        debian.unpack(["python3-pip-whl"], root)
        wheel = next(root.glob("usr/share/python-wheels/pip-*.whl"))
        _run(PYTHON, wheel / "pip", "install", "--quiet", "--no-index", wheel)
        certificates = sorted(root.glob("usr/share/ca-certificates/mozilla/*.crt"))
        if certificates:
            # They came as a dependency, so the machine has none for pip to trust.
            (VENV / "ca.pem").write_text("\n".join(path.read_text() for path in certificates))
            (VENV / "pip.conf").write_text(f"[global]\ncert = {VENV / 'ca.pem'}\n")


def install(purpose: str) -> None:
    lock = ROOT / "deploy" / LOCKS[purpose]
    # The checkout's path counts too, since a virtual environment cannot be moved.
    wanted = sha256(lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT))
    stamp = VENV / f"installed-{purpose}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing the locked Python packages into .venv.", file=sys.stderr, flush=True)
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        print(INTEL_MAC, file=sys.stderr, flush=True)
    if not _has_pip():
        _make_venv()
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    _run(*pip, "--requirement", lock)
    _run(*pip, "--no-build-isolation", "--editable", ROOT)
    stamp.write_text(wanted.hexdigest())


def main() -> int:
    try:
        # `make run` and `make test` may be started side by side.
        with Path(__file__).open() as guard:
            fcntl.flock(guard, fcntl.LOCK_EX)
            install(sys.argv[1])
    except CannotRun as error:
        sys.exit(f"Could not install: {error}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
