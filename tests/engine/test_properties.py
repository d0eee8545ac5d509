from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.positions import position
from wyps import Game, IllegalMove
from wyps._engine.board import board_of, cells_in
from wyps._engine.listing import page
from wyps._engine.position import state_of
from wyps._engine.variants import VARIANTS

BOARDS = [(variant.name, size) for variant in VARIANTS.values() for size in variant.sizes]
boards = st.sampled_from(BOARDS)
seeds = st.integers(0, 2**32)


def random_game(variant, size, seed):
    # Racks of seven spell too many words of three letters to list them all at every move.
    longest = 2 if variant == "modern" else 3
    random, game = Random(seed), Game.new(variant, size, seed=seed)
    yield game
    while game.winner is None:
        yield (game := game.play(random_move(game.position, longest, random)))


def random_move(before, longest, random):
    """As likely as any other, without writing them all down."""
    number = random.randrange(before.count_moves(longest)) - len(before.actions)
    return before.actions[number] if number < 0 else page(state_of(before), longest, number, 1)[0]


def some_position(board, seed):
    plies = 1 + Random(seed).randrange(4 * board[1])
    played = islice(random_game(*board, seed), plies)
    return [game.position for game in played if not game.winner][-1]


def listed_length(before):
    return 3 if before.variant == "modern" and before.size > 7 else None


def accepted(before, move):
    try:
        return before.check(move)
    except IllegalMove:
        return None


def spellings(before, longest):
    """Every way to run stones along a path, whether or not they make a word."""
    board = board_of(before.size)

    def grow(word, path, rack):
        yield word, path
        for cell in (
            cells_in(board.neighbours[board.numbers[path[-1]]]) if len(path) < longest else ()
        ):
            if board.names[cell] not in path:
                yield from step(word, path, rack, board.names[cell])

    def step(word, path, rack, cell):
        present = before.letter_at(cell)
        for letter in present or set(rack):
            left = rack if present else rack.replace(letter, "", 1)
            yield from grow(word + letter, (*path, cell), left)

    for cell in board.names:
        yield from step("", (), before.rack, cell)


@given(boards, seeds)
def test_every_listed_move_is_accepted_as_written(board, seed):
    before = some_position(board, seed)
    moves = before.moves(longest := listed_length(before))
    assert len(set(moves)) == len(moves) == before.count_moves(longest)
    for move in Random(seed).sample(moves, min(len(moves), 300)):
        assert before.check(str(move)) == move


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", range(2))
def test_the_judge_accepts_exactly_the_listed_moves(variant, seed):
    before = list(random_game(variant, 7, seed))[5].position
    judged, longest = set(), 3 if variant == "modern" else 4
    for word, path in spellings(before, longest):
        for star in (None, *(cell for cell in path if before.letter_at(cell))):
            steps = "-".join(f"{cell}*" if cell == star else cell for cell in path)
            judged.add(accepted(before, f"{word}:{steps}"))
    assert judged - {None} == set(before.moves(longest)) - set(before.actions)


@given(boards, seeds)
def test_a_listed_move_with_one_character_changed_is_accepted_only_if_listed(board, seed):
    random, before = Random(seed), some_position(board, seed)
    moves = before.moves(listed_length(before))
    listed = set(moves)
    for move in random.choices(moves, k=200):
        at = random.randrange(len(move))
        typed = move[:at] + random.choice(["", *"abcde1234*-AESTR"]) + move[at + 1 :]
        exact = accepted(before, typed)
        assert exact is None or exact in listed or len(exact.word) > listed_length(before)


@given(boards, seeds)
def test_stones_are_conserved(board, seed):
    for game in random_game(*board, seed):
        shown = game.position.to_json()
        laid = [*shown["black"].values(), *shown["white"].values()]
        waiting = (
            "".join(shown.get("racks", {}).values()) + shown.get("rack", "") + shown.get("pool", "")
        )
        everywhere = Counter([*laid, *waiting, *game._bag])
        assert everywhere == Counter(VARIANTS[board[0]].lexicon.stones)
        assert everywhere.total() == (91 if board[0] == "modern" else 136)
        assert sorted(game._bag) == list(game.position.unseen)


def test_when_the_bag_is_empty_the_pool_and_then_the_rack_shrink():
    game, sizes = Game.new("standard", 16, seed=0), []
    for _ in range(135):
        game = next(after for after in map(game.play, game.moves(1)) if not after.winner)
        shown = game.position.to_json()
        sizes.append((len(shown["rack"]), len(shown["pool"])))
    assert sizes[-8:] == [(4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 0), (2, 0), (1, 0)]


@given(st.sampled_from([7, 10, 13, 16]), seeds)
def test_a_full_board_has_exactly_one_winner(size, seed):
    random, stones = Random(seed), {"black": {}, "white": {}}
    for cell in board_of(size).names:
        stones[random.choice(["black", "white"])][cell] = "E"
    full = position("full-board" if size <= 10 else "standard", size, **stones)
    assert [colour for colour in stones if full.connection(colour)] == [full.winner]


@given(st.text(max_size=30))
def test_any_text_is_a_listed_move_or_an_illegal_one(text):
    before = Game.new("prime", 7, seed=0).position
    assert (move := accepted(before, text)) is None or move in before.moves()
