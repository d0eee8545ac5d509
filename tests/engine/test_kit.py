"""What bot authors get, against plain Python that knows only the public rules."""

import heapq
from itertools import islice
from random import Random

import pytest

from tests.support.positions import modern, standard
from wyps import Game, IllegalMove, evaluate, think
from wyps._engine import listing
from wyps._engine.variants import VARIANTS

WON = standard(7, black={f"a{row}": "E" for row in range(1, 8)}, to_move="white", rack="CATS")
WIN_IN_ONE = standard(7, black={f"a{row}": "E" for row in range(1, 7)}, rack="CATS")


def positions(variant):
    random, game = Random(1), Game.new(variant, 7, seed=1)
    while game.winner is None:
        yield game.position
        game = game.play(max(random.choices(game.moves(3), k=5), key=len))


def gained_by(position, move):
    return frozenset(c for c in move.path if c in move.turned or not position.letter_at(c))


def cheapest_connection(position, colour, empty, theirs):
    cost = {
        cell: {None: empty, colour: 0}.get(position.colour_at(cell), theirs)
        for cell in position.cells
    }

    def from_side(side):
        found, waiting = {}, sorted((cost[cell], cell) for cell in side)
        while waiting:
            so_far, cell = heapq.heappop(waiting)
            if cell not in found:
                found[cell] = so_far
                for near in position.neighbours(cell):
                    heapq.heappush(waiting, (so_far + cost[near], near))
        return found

    routes = [from_side(side) for side in position.sides]
    return min(sum(route[cell] for route in routes) - 2 * cost[cell] for cell in position.cells)


def test_the_board_names_its_cells_sides_and_neighbours():
    position = standard(7)
    assert (position.cells[:3], len(position.cells)) == (("a1", "a2", "b2"), 28)
    assert [(side[0], side[-1]) for side in position.sides] == [
        ("a1", "a7"),
        ("a1", "g7"),
        ("a7", "g7"),
    ]
    assert position.neighbours("a1") == ("a2", "b2")
    assert position.neighbours("b3") == ("a2", "b2", "a3", "c3", "b4", "c4")
    with pytest.raises(ValueError, match="h8"):
        position.neighbours("h8")


@pytest.mark.parametrize("batch", [listing.BATCH_BYTES, 2048])
@pytest.mark.parametrize("variant", VARIANTS)
def test_there_is_one_legal_move_for_each_set_of_cells(variant, batch, monkeypatch):
    monkeypatch.setattr(listing, "BATCH_BYTES", batch)
    for position in islice(positions(variant), 0, None, 3):
        legal, outcomes = position.moves(4), position.outcome_arrays(4)
        sets = [gained_by(position, move) for move in outcomes.moves]
        assert position.outcomes(4) == outcomes.moves
        assert set(outcomes.moves) <= set(legal)
        assert len(sets) == len(set(sets)) == len(outcomes) == len(outcomes.gained)
        assert set(sets) == {gained_by(position, move) for move in legal}
        for row in [*range(0, len(sets), 37), -1]:
            assert outcomes.move(row) == outcomes.moves[row]
            assert {position.cells[n] for n in outcomes.gained[row].nonzero()[0]} == sets[row]


@pytest.mark.parametrize("variant", ["standard", "modern"])
@pytest.mark.parametrize(("empty", "theirs"), [(1, 3), (5, 5), (2, 1)])
def test_distances_are_the_cheapest_connections_after_each_move(variant, empty, theirs):
    for position in positions(variant):
        outcomes = position.outcome_arrays(3)
        distances = outcomes.distances(empty=empty, theirs=theirs)
        for row in (0, len(outcomes) // 2, -1):
            after = position.play(outcomes.move(row))
            colours = (position.to_move, after.to_move)
            expected = [cheapest_connection(after, colour, empty, theirs) for colour in colours]
            assert distances[row].tolist() == expected


def test_a_finished_game_has_no_outcomes_and_an_empty_rack_only_an_action():
    outcomes = WON.outcome_arrays()
    assert (outcomes.moves, outcomes.gained.shape, outcomes.distances().shape) == (
        [],
        (0, 28),
        (0, 2),
    )
    (action,) = modern(mine="", black={"a1": "E"}).outcomes()
    assert not action.path
    with pytest.raises(ValueError, match="from 1 to 5"):
        outcomes.distances(theirs=6)


def test_the_house_sees_a_win_and_repeats_itself_on_a_budget():
    assert (evaluate(WON), evaluate(WIN_IN_ONE)) == (-1, 1)
    assert WIN_IN_ONE.play(think(WIN_IN_ONE, "club").move).winner == "black"
    opening = Game.new("standard", 10, seed=1).position
    thought = think(opening, positions=40, seed=3)
    assert (thought, thought.effort) == (think(opening, positions=40, seed=3), 40)
    assert -1 < evaluate(opening) < 1
    with pytest.raises(IllegalMove, match="over"):
        think(WON)


@pytest.mark.parametrize("options", [{"level": "wizard"}, {"seconds": 0}, {"positions": 0}])
def test_think_names_a_wrong_argument(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        think(WIN_IN_ONE, **options)
