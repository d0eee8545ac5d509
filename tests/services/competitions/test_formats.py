from collections import Counter
from datetime import UTC, datetime
from random import Random

import pytest
from gacrux.tiebreak import tiebreak
from gacrux.trf2json import trf2json

from tests.support.on_paper import OnPaper, better_seed
from wyps._services.competitions.tournaments import entries, recurrence
from wyps._services.competitions.tournaments.formats import trf
from wyps._services.competitions.tournaments.scores import report_of
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import begin
from wyps._services.core.refusals import StateConflict

FIDE_NAMES = {
    "head-to-head": "DE",
    "buchholz": "BH",
    "buchholz-cut-1": "BH/C1",
    "sonneborn-berger": "SB",
    "wins": "WON",
}


def rough(format, seed):
    """With forfeits; and in a Swiss, with skipped rounds, withdrawals, returns and late entries."""
    random, swiss = Random(seed), format == "swiss"
    order = [name for name in FIDE_NAMES if swiss or "buchholz" not in name]
    random.shuffle(order)
    extra = {"rounds": 5} if swiss else {"cycles": random.randint(1, 3)}
    cup = OnPaper(
        format,
        random.randint(12, 21) if swiss else random.randint(4, 9),
        tiebreaks=tuple(order),
        **extra,
    )
    cup.start()
    while not cup.state.is_over:
        for game in cup.state.unfinished():
            cup.record(game, random.choice(["black", "white"]), played=random.random() > 0.15)
        if swiss and (round := len(cup.state.rounds) + 1) <= 5:
            leaver, skipper = random.sample(cup.state.active(), 2)
            cup.apply(entries.withdraw(cup.state, leaver))
            cup.apply(entries.skip(cup.state, skipper, None, round, True))
            cup.apply(
                entries.join(cup.state, str(random.randint(1, 30)), random.randint(2000, 3000))
            )
        cup.advance()
    return cup.state


@pytest.mark.parametrize("format", ["swiss", "round-robin"])
@pytest.mark.parametrize("seed", range(25))
def test_the_standings_are_those_of_fides_own_program(format, seed):
    state = rough(format, seed)
    reader = trf2json()
    text = trf.write(report_of(state, "T")).replace(
        f"XXR {state.planned_rounds}", f"142 {len(state.rounds)}"
    )
    reader.parse_file(text.replace("\r", ""), 0)
    suffix = "" if format == "swiss" else "/P"
    names = [
        "PTS",
        *(FIDE_NAMES[name] + suffix * (name != "wins") for name in state.terms.tiebreaks),
    ]
    options = {
        "tiebreak": names,
        "check": False,
        "swiss": format == "swiss",
        "pre_determined": format != "swiss",
    }
    fide = tiebreak(reader.get_tournament(1), -1, options).compute_tiebreaks(
        reader.get_tournament(1), options
    )
    seeding = state.by_rating()
    assert {
        row.player: (row.rank, [row.points, *row.tiebreaks.values()]) for row in standings(state)
    } == {
        seeding[row["cid"] - 1]: (row["rank"], list(map(float, row["tiebreakScore"])))
        for row in fide["competitors"]
    }


@pytest.mark.parametrize("seed", range(25))
def test_nobody_meets_twice_in_a_swiss_even_after_a_forfeit(seed):
    meetings = Counter(
        frozenset((p.black, p.white)) for p in rough("swiss", seed).pairs() if p.white
    )
    assert max(meetings.values()) == 1


def test_a_row_says_what_decided_its_place():
    def with_one_upset(*players):
        return "4" if set(players) == {"1", "4"} else better_seed(*players)

    table = standings(OnPaper("round-robin", 4).start().play_out(with_one_upset).state)
    assert [
        (row.player, row.points, row.decided_by, row.tiebreaks["head-to-head"]) for row in table
    ] == [
        ("1", 2, "head-to-head", 1),
        ("2", 2, "head-to-head", 2),
        ("3", 1, "head-to-head", 1),
        ("4", 1, "head-to-head", 2),
    ]


def test_players_who_cannot_be_parted_share_a_rank():
    circle = {frozenset("12"): "1", frozenset("23"): "2", frozenset("13"): "3"}
    table = standings(
        OnPaper("round-robin", 3).start().play_out(lambda *p: circle[frozenset(p)]).state
    )
    assert [(row.rank, row.decided_by) for row in table] == [(1, None)] * 3


@pytest.mark.parametrize("players", range(2, 20))
def test_a_knockout_gives_byes_to_the_top_seeds_and_keeps_them_apart(players):
    state = OnPaper("knockout", players).start().play_out(better_seed).state
    rounds = (players - 1).bit_length()
    assert sorted(int(p.black) for p in state.pairs() if p.white is None) == [
        *range(1, 2**rounds - players + 1)
    ]
    for number, pairs in enumerate(state.rounds[1:], 1):
        assert {int(p.black) + int(p.white) for p in pairs} == {2 ** (rounds - number) + 1}
    assert [row.rank for row in standings(state)][:4] == [1, 2, 3, 3][:players]


def test_a_match_alternates_colours_and_stops_once_it_is_won():
    def games(winner_of):
        state = OnPaper("knockout", 2, best_of=5).start().play_out(winner_of).state
        return "".join(pair.black for pair in state.pairs()), standings(state)[0].player

    assert games(lambda black, white: black) == ("12121", "1")
    assert games(lambda black, white: "2") == ("121", "2")


@pytest.mark.parametrize(
    ("format", "terms", "limit"),
    [("swiss", {}, 512), ("round-robin", {}, 64), ("round-robin", {"all_at_once": True}, 45)],
)
def test_a_field_too_large_to_pair_is_refused_at_entry(format, terms, limit):
    with pytest.raises(StateConflict, match=f"at most {limit} players"):
        entries.join(OnPaper(format, limit, **terms).state, "one more", 1500)


def test_a_monthly_cup_on_the_31st_comes_back_to_the_31st():
    def at(*date):
        return int(datetime(*date, 18, tzinfo=UTC).timestamp() * 1000)

    state, starts = OnPaper("swiss", 0, starts_at=at(2027, 12, 31), repeat="monthly").state, []
    for _ in range(3):
        state = begin("next", recurrence.next_edition(state, state.terms.starts_at), 0)
        starts.append(state.terms.starts_at)
    assert starts == [at(2028, 1, 31), at(2028, 2, 29), at(2028, 3, 31)]
    assert recurrence.next_edition(state, at(2028, 6, 2)).terms.starts_at == at(2028, 6, 30)
