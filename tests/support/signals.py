"""Killing and freezing the parts of a stack. Only that stack's own descendants are signalled."""

import json
import signal
from contextlib import contextmanager, suppress

import psutil


def processes_of(stack, part):
    """A part, such as `web` or `worker bots`, and then its children; none while it restarts."""
    running = json.loads((stack.data / "running.json").read_text())["processes"]
    for recorded in running:
        if f"{recorded['role']} {recorded.get('queue', '')}".strip() == part:
            with suppress(psutil.Error):
                process = psutil.Process(recorded["pid"])
                if process.ppid() == stack.process.pid and process.status() != psutil.STATUS_ZOMBIE:
                    return [process, *process.children(recursive=True)]
    return []


def send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def freeze(stack, part):
    # The parent first, so that it starts no child that would be missed.
    parent = processes_of(stack, part)[:1]
    send(parent, signal.SIGSTOP)
    family = processes_of(stack, part) if parent else []
    send(family, signal.SIGSTOP)
    return family or parent


@contextmanager
def frozen(stack, part):
    processes = freeze(stack, part)
    assert processes, f"{part} is not running"
    try:
        yield
    finally:
        send(processes, signal.SIGCONT)


@contextmanager
def dead(stack, part):
    """Killed, and not restarted until the end."""
    supervisor, processes = [psutil.Process(stack.process.pid)], processes_of(stack, part)
    assert processes, f"{part} is not running"
    send(supervisor, signal.SIGSTOP)
    try:
        send(processes, signal.SIGKILL)
        yield
    finally:
        send(supervisor, signal.SIGCONT)
