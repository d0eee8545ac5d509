"""Deciding who qualifies, how an entry list splits, and the match for third place."""

import random
from dataclasses import replace
from itertools import combinations, permutations

import pytest

from tests.support.competitions import ACT, BLACK_WINS, entered, round_played, started, stepped
from tests.support.decisions import START
from wyps._services.competitions.competition import NOW
from wyps._services.competitions.tournaments import directing, entries, progress, rulings
from wyps._services.competitions.tournaments.events import (
    Pair,
    PlayerEntered,
    PlayerLeft,
    ResultRecorded,
    ResultsDeclaredFinal,
    TournamentEnded,
)
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.stages import (
    championship,
    qualifying,
    rules,
    seeding,
    splitting,
)
from wyps._services.competitions.tournaments.stages.events import (
    PlaceDeclined,
    PlayoffLinked,
    Qualified,
    Qualifier,
    Section,
)
from wyps._services.competitions.tournaments.stages.qualifying import Source
from wyps._services.competitions.tournaments.standings import podium, standings
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

WHITE_WINS = replace(BLACK_WINS, winner="white")


def played_out(past, order):
    """Whoever comes earlier in `order` wins."""
    while not past.state.is_over:
        for game, pair in past.state.unfinished().items():
            is_black = order.index(pair.black) < order.index(pair.white)
            past = past.and_then(ResultRecorded(game, BLACK_WINS if is_black else WHITE_WINS))
        past = stepped(past)
    return past


def group(order, top, id="group", then=()):
    past = played_out(started("round-robin", sorted(order)), order).and_then(*then)
    return Source(replace(past.state, id=id), 1, top)


def waiting(format="knockout", **asked):
    return entered(format, "", qualifiers=(Qualifier("group", 2),), **asked)


def field(playoff, *sources, unavailable=()):
    return "".join(q.player for q in qualifying.select(playoff.state, sources, unavailable).field)


@pytest.mark.parametrize("format", ["knockout", "swiss", "round-robin"])
def test_the_table_seeds_a_playoff_whatever_the_ratings(format):
    past = waiting(format).when(qualifying.start, [group("dcab", 3)], (), None).and_store()
    assert past.state.seeding == tuple(past.state.by_rating()) == ("d", "c", "a")
    assert past.state.entrants["a"].rating == 2000


def test_the_next_steps_in_for_whoever_has_left_declined_or_is_unavailable():
    source = group("abcdef", 2, then=[PlayerLeft("a", "withdrew")])
    playoff = waiting().when(entries.withdraw, "b").then(PlaceDeclined("b", True))
    assert field(playoff, source, unavailable={"c", "f"}) == "de"
    assert qualifying.qualify(playoff.state, [source], {"c", "f"}).unavailable == ("c",)
    assert field(playoff.when(entries.join, "b", 1500).and_store(), source) == "bc"


def test_only_whoever_gave_up_a_place_can_take_it_back():
    waiting().when(entries.join, "a", 1500).then_refused(NotAllowed, "qualify from group")
    declined = waiting().when(entries.withdraw, "a").and_store()
    declined.when(entries.withdraw, "a").then()
    declined.when(entries.admit, ACT, "a").then_refused(StateConflict, "only they")
    removed = declined.when(entries.remove, ACT, "a").and_store()
    removed.when(entries.join, "a", 1500).then_refused(NotAllowed, "removed")
    removed.when(entries.admit, ACT, "a").then(PlaceDeclined("a", False, ACT))
    waiting().when(rules.require_open_to, PlayerEntered("a", 1)).then_refused(NotAllowed, "playoff")


def test_who_qualifies_twice_has_the_better_place_and_frees_the_other():
    assert field(waiting("swiss"), group("abc", 2, "x"), group("bde", 2, "y")) == "abcd"


def test_a_tie_at_the_cut_goes_to_the_better_seed():
    cup = played_out(started("knockout", "abcd"), "dcba")
    assert [row.rank for row in standings(cup.state)] == [1, 2, 3, 3]
    assert field(waiting(), Source(cup.state, 1, 3)) == "dca"


def test_a_playoff_waits_for_its_sources_and_then_for_whatever_its_terms_say():
    done, running = group("ab", 1), Source(started("swiss").state, 1, 1)
    off = Source(started("swiss").and_then(TournamentEnded("cancelled")).state, 1, 1)

    def due(*sources, **asked):
        return qualifying.due_at(waiting(**asked).state, sources)

    assert (due(done, running), due(done, off), due(off, start_by_hand=True)) == (None, NOW, NOW)
    assert (due(done, rest=5), due(done, starts_at=START + 9)) == (START + 5, START + 9)
    assert due(done, start_by_hand=True) is None
    assert field(waiting(), done, off) == "a"


def test_a_playoff_takes_the_trophies_unless_they_were_declared_final():
    past = played_out(started("round-robin", "abc"), "abc")
    link, unlink = PlayoffLinked("p", (Qualifier("g", 2),), ACT), PlayoffLinked("p", ())

    def honoured(*facts):
        state = past.and_then(*facts).state
        return "".join(podium(state, standings(state)))

    assert (honoured(link), honoured(link, unlink)) == ("", "ab")
    final = ResultsDeclaredFinal(ACT)
    assert (honoured(final, link), honoured(link, final)) == ("ab", "")


def meetings(seeded):
    """The earliest round in which each two from one group can meet, by playing the bracket."""
    lines = [seeded[s : s + 1] for s in knockout.bracket((len(seeded) - 1).bit_length())]
    found, round = [], 0
    while len(lines) > 1:
        round, halves = round + 1, list(zip(lines[::2], lines[1::2], strict=True))
        found += [
            round for up, down in halves for a in up for b in down if a.tournament == b.tournament
        ]
        lines = [up + down for up, down in halves]
    return sorted(found)


def tiers_of(groups, top):
    return [[Qualified(f"{g}/{n}", 0, str(g), n) for g in range(groups)] for n in range(top)]


@pytest.mark.parametrize("groups", range(2, 17))
def test_a_groups_two_qualifiers_meet_as_late_as_any_order_allows(groups):
    winners, seconds = tiers_of(groups, 2)
    seeded = seeding.for_a_bracket([winners, seconds])
    assert seeded[:groups] == winners
    assert set(seeded[groups:]) == set(seconds)
    if groups <= 6:
        assert meetings(seeded) == max(meetings([*winners, *p]) for p in permutations(seconds))
    if groups.bit_count() == 1:
        assert set(meetings(seeded)) == {groups.bit_length()}
    assert 1 not in meetings(seeded)


@pytest.mark.parametrize(("groups", "top"), [(2, 4), (4, 4), (8, 4), (3, 4), (4, 3)])
def test_nobody_meets_their_own_group_in_the_first_round(groups, top):
    assert 1 not in meetings(seeding.for_a_bracket(tiers_of(groups, top)))


def entry_list(ratings, bounds, format="swiss"):
    past = entered(format, "", sections=tuple(Section("", bound) for bound in bounds))
    return past.and_then(*(PlayerEntered(str(n), rating) for n, rating in enumerate(ratings)))


def split_of(past):
    return {s.number: "".join(s.players) for s in splitting.split(past.state)}


def test_sections_are_by_rating_and_one_player_alone_plays_up():
    bounds = [1800, 1500, None]
    assert split_of(entry_list([1800, 1799, 1900, 1500, 1499], bounds)) == {1: "20", 2: "134"}
    assert split_of(entry_list([1900, 1400, 1300], bounds)) == {3: "012"}


def test_moving_one_player_moves_nobody_else_and_can_be_taken_back():
    past = entry_list([9, 8, 7, 6, 5, 4, 3], [None, None])
    moved = past.when(splitting.move, ACT, "0", 2).and_store()
    assert (split_of(past), split_of(moved)) == ({1: "0123", 2: "456"}, {1: "123", 2: "0456"})
    assert split_of(moved.when(splitting.move, ACT, "0", None).and_store()) == split_of(past)
    past.when(splitting.move, ACT, "0", 3).then_refused(Invalid, "only 2")


@pytest.mark.parametrize(("rating", "section"), [(85, 1), (80, 2), (1, 2)])
def test_a_late_entry_goes_to_the_part_that_its_rating_falls_in(rating, section):
    past = entry_list([90, 80, 70, 60], [None, None]).when(progress.start, ACT).and_store()
    past = past.when(splitting.place_players).and_store().and_then(PlayerEntered("x", rating))
    assert (
        past.when(splitting.place_players).and_store().state.stage.section_of("x").number == section
    )


@pytest.mark.parametrize("seed", range(40))
def test_every_player_is_in_one_section_of_a_size_that_can_be_played(seed):
    draw = random.Random(seed)
    count = draw.randint(2, 5)
    bounds = sorted(draw.sample(range(1000, 2000), count - 1), reverse=True)
    bounds = [*(bounds if seed % 2 else [None] * len(bounds)), None]
    ratings = [draw.randint(900, 2100) for _ in range(draw.choice([2, 3, 7, 65, 64 * count]))]
    sections = splitting.split(entry_list(ratings, bounds, "round-robin").state)
    assert sorted(int(p) for s in sections for p in s.players) == list(range(len(ratings)))
    sizes = [len(section.players) for section in sections]
    assert 2 <= min(sizes) <= max(sizes) <= 64
    if bounds[0] is None:
        assert max(sizes) - min(sizes) <= 1
    for upper, lower in combinations(sections, 2) if len(ratings) <= 64 else ():
        assert ratings[int(upper.players[-1])] >= ratings[int(lower.players[0])]


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ([None], "at least two"),
        ([1800, 1500], "the last takes everyone else"),
        ([1800, None, None], "all but the last"),
        ([1500, 1800, None], "strongest first"),
    ],
)
def test_sections_that_do_not_divide_the_field_are_refused(bounds, words):
    with pytest.raises(Invalid, match=words):
        entry_list([], bounds)


@pytest.mark.parametrize("seed", range(30))
def test_the_better_of_the_losing_semi_finalists_is_third(seed):
    draw = random.Random(seed)
    players = "abcdefghi"[: draw.randint(2, 9)]
    order = draw.sample(players, len(players))
    cup = played_out(
        started("knockout", players, third_place=True, best_of=draw.choice([1, 3])), order
    )
    rounds, table = cup.state.rounds, standings(cup.state)
    semi_finals = rounds[-2] if len(rounds) > 1 else ()
    beaten = {max(p.black, p.white, key=order.index) for p in semi_finals if p.white}
    assert [row.player for row in table[2:4]] == sorted(beaten, key=order.index)
    assert [row.rank for row in table[:4]] == [1, 2, 3, 4][: len(players)]
    assert table[0].player == order[0]
    assert standings(rulings.as_played(cup.state)) == table


def last_round(**asked):
    return stepped(round_played(started("knockout", third_place=True, **asked)))


def test_a_corrected_semi_final_swaps_a_finalist_with_the_one_who_plays_for_third():
    past = last_round()
    assert [(p.black, p.white, p.match) for p in past.state.rounds[1]] == [
        ("a", "b", 0),
        ("c", "d", 1),
    ]
    past = past.and_then(ResultRecorded(past.state.rounds[0][0].game, WHITE_WINS, ACT))
    past = past.when(knockout.reseatings).and_store()
    assert [(p.black, p.white) for p in past.state.rounds[1]] == [("b", "d"), ("a", "c")]
    assert knockout.reseatings(past.state) == []


def test_a_semi_final_that_both_leave_sends_nobody_to_either_match():
    past = round_played(started("knockout", third_place=True))
    past = stepped(past.and_then(*(PlayerLeft(player, "removed", ACT) for player in "ad")))
    assert past.state.rounds[1] == (Pair("b", match=0), Pair("c", match=1))


def test_a_review_cannot_put_a_loser_into_the_final():
    past = started("knockout", third_place=True, review_pairings=True)
    past = stepped(round_played(stepped(past.when(directing.approve_pairings, ACT, 1).and_store())))
    swapped = past.when(directing.change_pairings, ACT, [Pair("a", "c"), Pair("b", "d")])
    swapped.then_refused(Invalid, "only colours")
    (changed,) = past.when(directing.change_pairings, ACT, [Pair("d", "c"), Pair("a", "b")]).facts
    assert changed.pairing.pairs == (Pair("a", "b", match=0), Pair("d", "c", match=1))


def test_the_third_after_a_playoff_of_two_is_the_best_who_did_not_go_on():
    source = group("abcd", 2, then=[PlayoffLinked("final", (Qualifier("group", 2),), ACT)])
    final = stepped(waiting().when(qualifying.start, [source], {"a"}, None).and_store())

    def honoured(playoff):
        members = {"group": source.tournament, "final": replace(playoff.state, id="final")}
        return [(p.player, p.rank) for p in championship.honoured(members, members["final"])]

    assert honoured(final) == []
    assert honoured(played_out(final, "cb")) == [("c", 1), ("b", 2), ("a", 3)]


def test_of_playoffs_from_the_same_tables_only_the_oldest_gives_trophies():
    def playoff(id, created_at, *sources):
        state = entered("knockout", "", qualifiers=tuple(Qualifier(s, 2) for s in sources)).state
        return replace(state, id=id, created_at=created_at)

    playoffs = [playoff("new", 2, "north"), playoff("old", 1, "north")]
    playoffs.append(playoff("joint", 0, "north", "south"))
    standing = championship.standing_of({each.id: each for each in playoffs})
    assert [id for id, fact in standing.items() if fact.is_extra] == ["new"]
