"""The officers and members that a club's page shows, against the mirror's."""

from itertools import islice

import msgspec

from wyps._services.clubs.state import CLUBS
from wyps._services.monitor import names
from wyps._services.monitor.watch import Objection, Watch


class _Member(msgspec.Struct):
    name: str


class _Shown(msgspec.Struct):
    version: int
    officers: list[str]
    members: list[_Member]


def of_club(watch: Watch, id: str, afresh: bool) -> Objection:
    mirror, stream = watch.mirror, CLUBS.stream(id)
    since, shown = mirror.head(stream).version, watch.server.json(_Shown, f"/clubs/{id}")

    def objection() -> str | None:
        states = (club for _, _, club in CLUBS.replay(mirror.events(stream)))
        club = next(islice(states, max(since, shown.version) - 1, None), None)
        if club is None or shown.version < since:
            return (
                f"it shows version {shown.version}, which is not the one that the log has reached"
            )
        names.ask_for(watch, [p for p in club.active() if afresh or not mirror.name(p)])
        if shown.officers != [mirror.name(officer) for officer in club.officers]:
            return "its officers are not those that the events give"
        if [member.name for member in shown.members] != [*map(mirror.name, club.active())]:
            return "its members are not those that the events give"
        return None

    return objection
