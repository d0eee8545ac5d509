"""Somebody's program that speaks the line protocol: a position in, a move out."""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from wyps._engine.errors import quoted
from wyps._services.core.refusals import CannotRun

_LONGEST_LINE = 4096
_LONGEST_WAIT = 3600.0
_INFO = re.compile(rb"info(\s|$)")

Listener = Callable[[str], None]


class ProgramFault(Exception):
    """It crashed, hung or talked nonsense. It is started afresh for the next question."""


class TooSlow(ProgramFault):
    pass


def require_runnable(command: Sequence[str]) -> None:
    if not command or not shutil.which(command[0]):
        raise CannotRun(f"{quoted(' '.join(command[:1]))} is not a program that can be run")


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        # The start of a line whose end has not come yet.
        self._unfinished = b""
        # Until it has answered once, the time that it takes includes its start.
        self.is_warm = False

    def ask(self, fields: Mapping[str, object], seconds: float, hear: Listener) -> str:
        """`hear` gets the text of each `info` line."""
        try:
            answer = self._exchange(f"{json.dumps(fields)}\n".encode(), seconds, hear)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise ProgramFault(f"it crashed or did not start ({error.strerror})") from error
            raise
        self.is_warm = True
        return answer

    def start(self) -> subprocess.Popen[bytes]:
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
        return process

    def kill(self) -> None:
        """Unlike `close`, safe while another thread is asking."""
        if process := self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        if process := self._process:
            with process:
                self.kill()
        self._process, self._unfinished, self.is_warm = None, b"", False

    def _exchange(self, question: bytes, seconds: float, hear: Listener) -> str:
        process = self.start()
        assert process.stdin
        assert process.stdout
        to, source = process.stdin.fileno(), process.stdout.fileno()
        os.set_blocking(to, False)
        answers: list[str] = []
        deadline = time.monotonic() + seconds
        while not answers:
            wait = min(deadline - time.monotonic(), _LONGEST_WAIT)
            if wait <= 0:
                raise TooSlow(f"it gave no answer within {seconds:g} seconds")
            readable, writable, _ = select.select([source], [to] if question else [], [], wait)
            if writable:
                question = question[os.write(to, question) :]
            if readable:
                if not (more := os.read(source, _LONGEST_LINE)):
                    raise ProgramFault("it crashed, or ended without an answer")
                answers = self._answers_in(more, hear)
        if not b"info ".startswith(self._unfinished[:5]):
            self._unfinished = b""
        return answers[0]

    def _answers_in(self, more: bytes, hear: Listener) -> list[str]:
        lines = [
            line.removeprefix(b"\xef\xbb\xbf").lstrip()
            for line in (self._unfinished + more).split(b"\n")
        ]
        if any(len(line) > _LONGEST_LINE and not _INFO.match(line) for line in lines):
            raise ProgramFault("its answer was far too long to be a move")
        *whole, self._unfinished = (line[:_LONGEST_LINE] for line in lines)
        answers = []
        for line in filter(None, whole):
            text = line.decode(errors="replace").strip()
            if _INFO.match(line):
                # It goes to a terminal, which must not take it for a command.
                hear("".join(c if c.isprintable() else " " for c in text[5:]))
            else:
                answers.append(text)
        return answers
