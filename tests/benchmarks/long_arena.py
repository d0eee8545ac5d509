"""What an arena of 256 costs with 5,000 games: to replay, to pair and to show."""

import time
from random import Random

import msgspec

from tests.support.arenas import Night
from tests.support.competitions import BLACK_WINS
from tests.support.decisions import ID
from wyps._events.event import Event, Head
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import ResultRecorded
from wyps._services.competitions.tournaments.projection import describe
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.web.schemas.tournaments import TournamentSchema

PLAYERS, GAMES = 256, 5000


def quickest(what, action, times=3):
    spent = []
    for _ in range(times):
        began = time.process_time()
        result = action()
        spent.append(time.process_time() - began)
    print(f"  {what:<44}{1000 * min(spent):>8.1f} ms")
    return result


def main():
    random, night = Random(1), Night([f"p{n}" for n in range(PLAYERS)], minutes=24 * 60)
    start = night.state
    # Games of about ten minutes, so that the waves are small and many.
    while len(night.state.places) < GAMES:
        night.wait(random.expovariate(PLAYERS / 2 / 600))
        if running := list(night.state.unfinished()):
            night.add(ResultRecorded(random.choice(running), BLACK_WINS))
    events = [Event.after(Head(ID), TOURNAMENTS.new_event(f), at) for f, at in night.facts]
    print(f"  {len(night.state.rounds)} waves, {len(events)} events")

    def replay(pairing_again=False):
        state = start
        for event in events:
            if pairing_again and event.type == "round-paired":
                progress.advance(state, event.time)
            state = TOURNAMENTS.evolve(state, TOURNAMENTS.fact(event), event.time)

    quickest("a replay from the start", replay)
    quickest("the same, pairing every wave again", lambda: replay(pairing_again=True), times=1)
    quickest("the next wave", lambda: progress.pairing_for(night.state, 1))
    shown = quickest("its row, with the standings", lambda: describe(night.state))
    answer = quickest("the API's answer from that row", lambda: TournamentSchema().dump(shown))
    print(f"  which has {len(msgspec.json.encode(answer)) // 1000} kB")
