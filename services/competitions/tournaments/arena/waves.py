"""When an arena next pairs, and whom. Both follow from its events alone, and not from a clock.

Whoever changes a rule or a number here must change `PAIRER` too, since records are paired again.
"""

from collections.abc import Mapping, Sequence

from wyps._services.competitions.tournaments.arena.floor import Attendee, Floor
from wyps._services.competitions.tournaments.arena.neighbours import cheapest_pairs
from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.players.names import is_house

PAIRER = "arena 1"
MOST_GAMES = 10_000

# After a game: time to see the result, and to pause.
BREATHER_MS = 3000
# A wave waits this long at most for those whose breather is about to end.
GATHERING_MS = 2000
# Two who have just met wait this much longer for someone else, if others are playing.
REMATCH_MS = 5000
# Everyone in a wave asks for their board at once, so a crowd is paired in several.
LARGEST_WAVE = 32
BETWEEN_WAVES_MS = 1000

# Each kind of cost outweighs any sum of those below it.
_A_GAME_FEWER, _A_LONGER_WAIT, _POINTS_APART = 10**20, 10**15, 10**4


def next_wave_at(tournament: Tournament) -> int | None:
    """If nothing happens meanwhile. It may be after the end."""
    if tournament.paused or tournament.interruption or len(tournament.places) >= MOST_GAMES:
        return None
    ready = _ready_at(tournament)
    times = [_people_can_meet_at(tournament, ready)]
    if ready and _bots(tournament):
        times.append(min(ready.values()) + tournament.terms.bot_wait)
    if (first := min((time for time in times if time is not None), default=None)) is None:
        return None
    gathered = max(first, *(time for time in ready.values() if time <= first + GATHERING_MS))
    return max(gathered, *(last + BETWEEN_WAVES_MS for last in tournament.paired_at[-1:]), 1)


def pair(tournament: Tournament, round: int) -> Pairing:
    floor, ready = floor_of(tournament), _ready_at(tournament)
    at = max(next_wave_at(tournament) or 0, floor.last_event_at)
    table = sorted(ready, key=lambda p: (-floor.people[p].points, -tournament.entrants[p].rating))
    longest_waiting = sorted((p for p in table if ready[p] <= at), key=ready.__getitem__)
    wave = list(filter(set(longest_waiting[:LARGEST_WAVE]).__contains__, table))
    can_meet_at = _people_can_meet_at(tournament, ready)
    meetings: list[tuple[str, str]] = []
    if can_meet_at is not None and can_meet_at <= at:
        meetings = [(wave[0], wave[1])] if len(ready) == 2 else _meetings(wave, floor.people, ready)
    seated, bots = {player for meeting in meetings for player in meeting}, _bots(tournament)
    meetings += (
        (player, _stand_in(tournament, player, bots))
        for player in wave
        if bots and player not in seated and ready[player] + tournament.terms.bot_wait <= at
    )
    pairs = [_with_colours(floor, *meeting) for meeting in meetings]
    return Pairing(round, tuple(pairs[: MOST_GAMES - len(tournament.places)]), PAIRER, (), ())


def floor_of(tournament: Tournament) -> Floor:
    if tournament.floor is None:
        raise ValueError(f"tournament {tournament.id} is no arena")
    return tournament.floor


def _ready_at(tournament: Tournament) -> dict[str, int]:
    """Those who are present and free, in the order of entry."""
    floor, rest = floor_of(tournament), max(tournament.terms.rest, BREATHER_MS)
    return {
        player: max(floor.started_at, one.present_since, rested)
        for player, one in floor.people.items()
        if not (one.game or one.pause) and tournament.is_active(player)
        for rested in [one.last_game_ended + rest if one.last_game_ended else 0]
    }


def _have_just_met(people: Mapping[str, Attendee], one: str, other: str) -> bool:
    return people[one].last_opponent == other or people[other].last_opponent == one


def _people_can_meet_at(tournament: Tournament, ready: Mapping[str, int]) -> int | None:
    """A rematch is only for two who are alone in being free."""
    people, queue = floor_of(tournament).people, sorted(ready, key=ready.__getitem__)
    for place, player in enumerate(queue):
        if not all(_have_just_met(people, player, earlier) for earlier in queue[:place]):
            return ready[player]
    if len(queue) < 2:
        return None
    others_will_come = any(one.game and not one.pause for one in people.values())
    return ready[queue[1]] + (REMATCH_MS if others_will_come else 0)


def _meetings(
    wave: Sequence[str], people: Mapping[str, Attendee], ready: Mapping[str, int]
) -> list[tuple[str, str]]:
    """As many games as can be. Whoever came last is left over, and is first the next time."""
    latest_first = sorted({ready[player] for player in wave}, reverse=True)

    def pair_cost(upper: int, lower: int) -> int | None:
        if _have_just_met(people, wave[upper], wave[lower]):
            return None
        one, other = people[wave[upper]], people[wave[lower]]
        want_one_colour = one.colours * other.colours > 0
        apart = _POINTS_APART * (one.points - other.points) ** 2 + lower - upper
        return apart + 2 * want_one_colour

    def lone_cost(place: int) -> int:
        return _A_GAME_FEWER + _A_LONGER_WAIT * latest_first.index(ready[wave[place]])

    places = cheapest_pairs(len(wave), pair_cost, lone_cost)
    return [(wave[upper], wave[lower]) for upper, lower in places]


def _bots(tournament: Tournament) -> list[str]:
    return [p for p in tournament.entrants if is_house(p) and tournament.is_active(p)]


def _stand_in(tournament: Tournament, player: str, bots: Sequence[str]) -> str:
    entrants, last = tournament.entrants, floor_of(tournament).people[player].last_opponent
    return min(bots, key=lambda b: (b == last, abs(entrants[b].rating - entrants[player].rating)))


def _with_colours(floor: Floor, upper: str, lower: str) -> Pair:
    """Black goes to the one who has had it less, then less lately, then to the lower placed."""

    def has_had_black(player: str) -> tuple[int, int]:
        known = floor.people.get(player, Attendee())
        return known.colours, known.last_colour

    black, white = sorted((lower, upper), key=has_had_black)
    return Pair(black, white)
