"""Somebody's program that speaks the line protocol: a position in, a move out."""

import json
import os
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from wyps._engine.errors import quoted
from wyps._services.core.refusals import CannotRun

_LONGEST_ANSWER = 4096


class ProgramFault(Exception):
    """It crashed, hung or talked nonsense. It is started afresh for the next question."""


def require_runnable(command: Sequence[str]) -> None:
    if not command or not shutil.which(command[0]):
        raise CannotRun(f"{quoted(' '.join(command[:1]))} is not a program that can be run")


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, fields: Mapping[str, object], seconds: float) -> str:
        try:
            return self._exchange(f"{json.dumps(fields)}\n".encode(), seconds)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise ProgramFault(f"it crashed or did not start ({error.strerror})") from error
            raise

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with process, suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def _exchange(self, question: bytes, seconds: float) -> str:
        if self._process and self._process.poll() is not None:
            self.close()
        # A session of its own, so that whatever a wrapper script started ends with it.
        process = self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert process.stdin
        assert process.stdout
        to, source = process.stdin.fileno(), process.stdout.fileno()
        os.set_blocking(to, False)
        answer, deadline = b"", time.monotonic() + seconds
        while b"\n" not in (answer := answer.lstrip()):
            wait = deadline - time.monotonic()
            if wait <= 0:
                raise ProgramFault(f"it gave no answer within {seconds:g} seconds")
            readable, writable, _ = select.select([source], [to] if question else [], [], wait)
            if writable:
                question = question[os.write(to, question) :]
            if readable:
                if not (more := os.read(source, _LONGEST_ANSWER)):
                    raise ProgramFault("it crashed, or ended without an answer")
                answer += more
            if len(answer) > _LONGEST_ANSWER:
                raise ProgramFault("its answer was far too long to be a move")
        return answer.partition(b"\n")[0].decode("utf-8-sig", errors="replace").strip()
