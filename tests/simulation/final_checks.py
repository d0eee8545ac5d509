"""What must hold at the end, of everything that was played."""

import io
import json
from contextlib import redirect_stdout

from tests.support import feeds
from tests.support.client import Client
from tests.support.stack import Stack, wyps
from wyps._services.cli.main import main


def passes(*arguments):
    done = wyps(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def feeds_parse(year):
    calendars = [*year.calendars, *(f"/players/{name}" for name in year.players)]
    entries = sum(len(feeds.events_of(year.anyone, path)) for path in calendars)
    results = [
        feeds.atom_in(year.anyone.get(f"/clubs/{id}/results.atom").content).entries
        for id in year.club_ids.values()
    ]
    assert entries
    print(
        f"{len(calendars)} calendars parse, with {entries} entries, and "
        f"{len(results)} Atom feeds, with {sum(map(len, results))}."
    )


def records_verify(stack, paths, scratch):
    """In this process, since the command would take longer to start than to check most."""
    for path in paths:
        (file := scratch / "record.json").write_text(json.dumps(Client(stack.url).read(path)))
        with redirect_stdout(io.StringIO()) as report:
            assert main(["verify", str(file)]) == 0, report.getvalue()
    print(f"{len(paths)} records pass wyps verify.")


def audit_and_monitor_pass(stack, scratch):
    passes("audit", "--data", stack.data)
    passes("monitor", stack.url, "--state", scratch / "mirror", "--once")
    print("wyps audit and wyps monitor pass.")


def rebuild_changes_nothing(stack, paths):
    """Gives the answers."""
    before = answers(stack, paths)
    passes("rebuild", "--data", stack.data)
    assert_same_answers(stack, before)
    print(f"A rebuild changed none of {len(before)} answers.")
    return before


def restores(backup, skipped, before):
    data = backup.with_name("restored")
    passes("restore", backup, "--data", data)
    with Stack(data) as stack:
        # A backup holds no clock.
        stack.skip(hours=skipped / 3_600_000)
        assert_same_answers(stack, before)
    print("A backup restored to the same answers.")


def answers(stack, paths):
    stack.settle()
    return {path: Client(stack.url).read(path) for path in paths}


def assert_same_answers(stack, before):
    changed = [path for path, answer in answers(stack, before).items() if answer != before[path]]
    assert not changed, f"these answers changed: {changed}"
