import json
from dataclasses import asdict
from itertools import combinations, count, islice
from random import Random

import pytest

from tests.support.positions import position
from tests.support.stack import wyps
from wyps import Position
from wyps._engine.board import board_of
from wyps._engine.problems import lines
from wyps._engine.problems.mining import MOST_SOLUTIONS, mine
from wyps._engine.problems.problem import Problem
from wyps._engine.problems.proof import Prover
from wyps._services.cli.main import main

SEED = 1


def boards_after(before):
    return {before.play(move) for move in before.moves()}


def winning_moves(before):
    return (move for move in before.moves() if before.play(move).winner == before.to_move)


def with_rack(before, rack):
    return Position.from_json(before.to_json() | {"rack": rack, "pool": ""})


class PlainSearch:
    """Every reply, every draw and every finish, by the judge alone."""

    def __init__(self):
        self.finishes = []

    def can_win(self, before):
        for move in self.finishes:
            try:
                if before.play(move).winner == before.to_move:
                    return True
            except ValueError:
                pass
        found = next(winning_moves(before), None)
        self.finishes += [found.replace("*", ""), found] if found else []
        return found is not None

    def loses_whatever_is_drawn(self, defended, attacker):
        if defended.winner:
            return defended.winner == attacker
        unknown = min(4 - len(defended.rack), len(defended.unseen))
        draws = dict.fromkeys(map("".join, combinations(defended.unseen[::-1], unknown)))
        racks = (with_rack(defended, defended.rack + drawn) for drawn in draws)
        return self.can_win(defended) or (unknown > 0 and all(map(self.can_win, racks)))

    def wins_in_two(self, before, move):
        attacked = before.play(move)
        replies = sorted(attacked.moves(), key=lambda reply: (-len(reply.turned), -len(reply)))
        return not attacked.winner and all(
            self.loses_whatever_is_drawn(attacked.play(reply), before.to_move) for reply in replies
        )


def mined(*arguments):
    done = wyps("problems", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def first_mined(variant):
    """What the command gives first, without the seconds that its processes take to start."""
    problem = mine(variant, 7, "win-in-1", f"problem {SEED} 0")
    return json.loads(json.dumps(asdict(problem)))


@pytest.fixture(scope="module")
def problems():
    return mined("--count", 3, "--seed", SEED)


def test_both_goals_are_mixed_and_solutions_are_few(problems):
    assert [problem["goal"] for problem in problems] == ["win-in-1", "win-in-2", "win-in-1"]
    assert all(0 < len(problem["solutions"]) <= MOST_SOLUTIONS for problem in problems)


def test_the_same_seed_gives_the_same_problem(problems):
    assert first_mined("standard").items() >= problems[0].items()


def confirm(problem, *, every_first_move):
    before, solutions = Position.from_json(problem["position"]), problem["solutions"]
    if problem["goal"] == "win-in-1":
        assert sorted(winning_moves(before)) == sorted(solutions)
        return
    assert not any(winning_moves(before))
    search, by_board = PlainSearch(), {before.play(move): move for move in before.moves()}
    solved = {before.play(move) for move in solutions}
    assert sorted(m for m in before.moves() if before.play(m) in solved) == sorted(solutions)
    others = sorted(by_board.keys() - solved, key=lambda b: -len(b.stones(before.to_move)))
    for board in [*solved, *(others if every_first_move else others[:25])]:
        assert search.wins_in_two(before, by_board[board]) == (board in solved), by_board[board]


@pytest.mark.slow
def test_a_plain_search_confirms_the_mined_problems(problems):
    for problem in problems:
        confirm(problem, every_first_move=False)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["standard", "full-board", "arithmetic"])
def test_a_plain_search_finds_no_solution_that_was_left_out(variant):
    for problem in mined("--count", 2, "--seed", SEED, "--variant", variant):
        confirm(problem, every_first_move=True)


def endings(variant):
    """Crowded boards whose letters spell little, so that every line can be tried."""
    for seed in count():
        random, stones = Random(seed), {"black": {}, "white": {}}
        for cell in random.sample(board_of(7).names, 23):
            stones[random.choice(["black", "white"])][cell] = random.choice("VVVKCCJWFTO")
        queue = "".join(random.sample("AEIOTNGHRLDB", 8))
        before = position(variant, 7, **stones, rack=queue[:4], pool=queue[4:])
        if not before.winner and before.count_moves() < 80:
            yield before


@pytest.mark.parametrize("variant", ["standard", "full-board"])
def test_in_small_endings_the_prover_and_the_plain_search_agree_on_every_move(variant):
    verdicts = set()
    for before in islice(endings(variant), 6):
        search, proved = PlainSearch(), {before.play(move) for move in Prover(before).wins_in_two()}
        for after, move in {before.play(move): move for move in before.moves()}.items():
            verdicts.add(wins := search.wins_in_two(before, move))
            assert (after in proved) == wins, (before, move)
    assert verdicts == {True, False}


def test_a_modern_win_in_one_is_a_connection_that_no_reply_breaks():
    problem = first_mined("modern")
    before = Position.from_json(problem["position"])

    def holds(after):
        if not after.atari:
            return after.winner == before.to_move
        return all(after.play(reply).winner == before.to_move for reply in after.moves())

    ataris = {after for after in boards_after(before) if holds(after)}
    assert sorted(m for m in before.moves() if before.play(m) in ataris) == sorted(
        problem["solutions"]
    )


def test_each_solution_gets_a_defence_and_a_finish(problems):
    problem = lines.with_defences(Problem(**problems[1]))
    before = Position.from_json(problem.position)
    assert problem.lines.keys() == set(problem.solutions)
    for solution, line in problem.lines.items():
        after = Position.from_json(line.position)
        assert after.stones("black") == before.play(solution).play(line.reply).stones("black")
        assert after.play(line.finish).winner == before.to_move


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--variant", "prime"), "primes of any length"),
        (("--variant", "modern", "--goal", "win-in-2"), "only a win-in-1"),
        (("--size", "9"), "size 7, 10, 13 or 16"),
    ],
)
def test_what_cannot_be_proved_is_refused(arguments, cause, capsys):
    assert main(["problems", *arguments]) == 2
    assert cause in capsys.readouterr().err
