"""Running child processes: restarting any that dies, and stopping them all at the end."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import psutil

from wyps._services.core.refusals import CannotRun

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_TICK = 0.05
_GRACE_SECONDS = 8
_STEADY_AFTER_SECONDS = 10
_LONGEST_RESTART_WAIT = 3.0
_PR_SET_PDEATHSIG = 1


class Stopped(BaseException):
    """Ctrl-C or SIGTERM."""


@dataclass(frozen=True)
class Part:
    role: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    queue: str | None = None
    log: Path | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    # Servers stop last, so that the others can finish what they are doing.
    is_server: bool = False
    popen_options: Mapping[str, Any] = field(default_factory=dict)
    before_each_start: Callable[[], None] = lambda: None


@dataclass
class _Child:
    part: Part
    process: subprocess.Popen[bytes] | None = None
    born: float = 0.0
    restart_wait: float = 0.0
    restart_at: float = 0.0


class Supervisor:
    def __init__(self, on_change: Callable[[list[dict[str, Any]]], None] = lambda _: None) -> None:
        self._children: list[_Child] = []
        self._on_change = on_change

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            # One that is ignored already, as SIGHUP is under nohup, stays so.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _raise_stopped)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        _ignore_stop_signals()
        in_order = sorted(self._children, key=lambda child: child.part.is_server)
        for _is_server, children in groupby(in_order, key=lambda child: child.part.is_server):
            running = [(c.process, c.part.stop_signal) for c in children if c.process]
            for process, stop_signal in running:
                process.send_signal(stop_signal)
            deadline = time.monotonic() + _GRACE_SECONDS
            for process, _stop_signal in running:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
                _kill_group(process)
        return kind is Stopped

    def start(self, *parts: Part) -> None:
        for part in parts:
            self._children.append(_Child(part))
            self._spawn(self._children[-1])

    def wait_until(self, is_ready: Callable[[], bool], what: str, seconds: float = 180) -> None:
        """While starting, a part that keeps dying is an error."""
        deadline = time.monotonic() + seconds
        while not is_ready():
            self._tend()
            for child in self._children:
                if child.restart_wait >= _LONGEST_RESTART_WAIT:
                    raise CannotRun(f"{child.part.role} does not start{_last_words(child.part)}")
            if time.monotonic() > deadline:
                raise CannotRun(f"{what} did not come up within {seconds:.0f} seconds")
            time.sleep(_TICK)

    def run_until_stopped(self) -> None:
        while True:
            self._tend()
            time.sleep(_TICK)

    def _tend(self) -> None:
        for child in self._children:
            if child.process and child.process.poll() is not None:
                status = child.process.returncode
                print(f"{child.part.role} died ({status}): restarting it.", file=sys.stderr)
                _kill_group(child.process)
                was_steady = time.time() - child.born > _STEADY_AFTER_SECONDS
                doubled = min(_LONGEST_RESTART_WAIT, 2 * child.restart_wait + 0.1)
                child.process, child.restart_wait = None, 0.0 if was_steady else doubled
                child.restart_at = time.monotonic() + child.restart_wait
                self._report()
            if child.process is None and time.monotonic() >= child.restart_at:
                self._spawn(child)

    def _spawn(self, child: _Child) -> None:
        part = child.part
        part.before_each_start()
        with ExitStack() as stack:
            log = stack.enter_context(part.log.open("ab")) if part.log else None
            child.process = subprocess.Popen(
                part.command,
                env=part.environment,
                # Away from the user's folder, where an `engine.py` of theirs could be imported.
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=log or subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
                preexec_fn=_dying_with_us(part.stop_signal),
                **part.popen_options,
            )
        child.born = psutil.Process(child.process.pid).create_time()
        self._report()

    def _report(self) -> None:
        self._on_change(
            [
                {"role": c.part.role, "pid": c.process.pid, "born": c.born}
                | ({"queue": c.part.queue} if c.part.queue else {})
                for c in self._children
                if c.process
            ]
        )


def stop_leftovers(processes: Iterable[Mapping[str, Any]]) -> None:
    """End what a supervisor that was killed left running. A reused pid has another birth time."""
    leftovers: list[psutil.Process] = []
    for recorded in processes:
        with suppress(psutil.Error):
            process = psutil.Process(recorded["pid"])
            if abs(process.create_time() - recorded["born"]) < 1.5:
                leftovers += [process, *process.children(recursive=True)]
                process.send_signal(
                    signal.SIGINT if recorded["role"] == "postgres" else signal.SIGTERM
                )
    deadline = time.monotonic() + _GRACE_SECONDS
    while (leftovers := list(filter(_is_alive, leftovers))) and time.monotonic() < deadline:
        time.sleep(_TICK)
    for process in leftovers:
        with suppress(psutil.Error):
            process.kill()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _dying_with_us(stop_signal: int) -> Callable[[], object] | None:
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(stop_signal))


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _last_words(part: Part) -> str:
    lines = part.log.read_text(errors="replace").strip().splitlines() if part.log else []
    return f": {lines[-1]} (see {part.log})" if lines else ": its messages are above"


def _ignore_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _raise_stopped(*_: object) -> None:
    _ignore_stop_signals()
    raise Stopped
