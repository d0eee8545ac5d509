"""The slopes of the network's errors by its weights. Only `wyps fit` compiles these."""

from math import exp, log, tanh

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels.compiler import at, inner, lean, wide
from wyps._engine.kernels.layout import EVERY_CELL, NOBODY, OPPONENT, Bytes, Integers
from wyps._engine.kernels.network import (
    CELL_BIAS,
    DIRECT_ROW,
    FILL,
    FROM_CELL,
    FROM_WHOLE,
    GAIN_ROWS,
    GAINS,
    HEAD,
    HEAD_BIAS,
    HEAD_WHOLE,
    LAYER_BIASES,
    LAYERS,
    OFFSETS,
    PEAK,
    SUM,
    TURN,
    VALUE_ROW,
    WHOLE,
    Weights,
    forward,
    layers_in,
    mixed,
    read_gains,
    sum_around,
)
from wyps._engine.kernels.records import MOVE_BYTES, ROWS, TURNS, Record, Records, layout
from wyps._engine.kernels.shortlist import EXPOSURE_UNIT
from wyps._engine.kernels.vectors import (
    WIDTH,
    Vector,
    dot,
    floats_of,
    if_above,
    load,
    plus,
    plus_scaled,
    store,
)
from wyps._engine.lexicons.lexicon import MOST_LETTERS

MOVES_TAUGHT = 16

# A position's lesson, apart from its features: its value, and how good some of its moves were.
LESSON = layout(
    value="f4",
    # The value of the move that was played, as it seemed then.
    played="f4",
    count="i4",
    shares=("f4", MOVES_TAUGHT),
    moves=("u1", (MOVES_TAUGHT, MOVE_BYTES)),
    owners=("u1", ROWS),
    exposure=("i1", (MOST_LETTERS, 2)),
)

ERRORS = layout(
    hidden=("f4", (ROWS, WIDTH)),
    inner=("f4", (ROWS, WIDTH)),
    around=("f4", (ROWS, WIDTH)),
    pooled=("f4", (4, WIDTH)),
    gains=("f4", (ROWS, GAINS)),
    scores=("f8", MOVES_TAUGHT),
    # Sums of the two cross-entropies: of the value, and of the choice of a move.
    losses=("f8", 2),
)


@inner
def _add(slopes: Weights, row: int, factor: float, vector: Vector) -> None:
    store(slopes, row, plus_scaled(load(slopes, row), factor, vector))


@inner
def _add_products(
    slopes: Weights, block: int, inputs: Weights, errors: Weights, cells: int
) -> None:
    for channel in range(0, WIDTH, 2):
        one, two = load(slopes, block + channel), load(slopes, block + channel + 1)
        for cell in range(cells):
            error = load(errors, cell)
            one = plus_scaled(one, inputs[cell, at(channel)], error)
            two = plus_scaled(two, inputs[cell, at(channel + 1)], error)
        store(slopes, block + channel, one)
        store(slopes, block + channel + 1, two)


@inner
def _score(lesson: Record, row: int, gains: Weights, errors: Weights, error: float) -> float:
    """A move's score, as the shortlist adds it up. Its error is shared among its cells."""
    move, score = lesson.moves[row], 0.0
    for step in range(move[0]):
        cell, letter = move[1 + 2 * step], move[2 + 2 * step]
        if lesson.owners[cell] == NOBODY:
            for kind in range(FILL, TURN):
                factor = EXPOSURE_UNIT * lesson.exposure[letter, kind - 1] if kind else 1.0
                score += factor * gains[cell, kind]
                errors[cell, kind] += factor * error
        elif move[TURNS] == cell or (move[TURNS] == EVERY_CELL and lesson.owners[cell] == OPPONENT):
            score += gains[cell, TURN]
            errors[cell, TURN] += error
    return score


@inner
def _choice_errors(
    rules: Record, lesson: Record, state: Record, errors: Record, weight: float
) -> None:
    for cell in range(rules.cells):
        for kind in range(GAINS):
            errors.gains[cell, kind] = 0
    scores, best, total = errors.scores, -1e30, 0.0
    for row in range(lesson.count):
        scores[row] = _score(lesson, row, state.gains, errors.gains, 0.0)
        best = scores[row] if scores[row] > best else best
    for row in range(lesson.count):
        total += exp(scores[row] - best)
    for row in range(lesson.count):
        surprise = best + log(total) - scores[row]
        errors.losses[1] += lesson.shares[row] * surprise
        error = weight * (exp(-surprise) - lesson.shares[row])
        _score(lesson, row, state.gains, errors.gains, error)


@lean
def add_slopes(
    rules: Record,
    weights: Weights,
    transposed: Weights,
    features: Bytes,
    lessons: Records,
    rows: Integers,
    choice_weight: float,
    state: Record,
    errors: Record,
    slopes: NDArray[np.float32],
) -> None:
    """For these rows of the lessons. `transposed` is `weights` with its blocks transposed."""
    cells, layers, zero = rules.cells, layers_in(weights), floats_of(0)
    for index in range(len(rows)):
        lesson = lessons[rows[index]]
        advantage = forward(rules, weights, features[rows[index]], state)
        read_gains(rules, weights, state)
        _choice_errors(rules, lesson, state, errors, choice_weight)
        errors.losses[0] += log(exp(advantage) + exp(-advantage)) - lesson.value * advantage
        error = tanh(advantage) - lesson.value
        slopes[OFFSETS, GAINS] += error
        _add(slopes, wide(DIRECT_ROW), error, load(state.pooled, WHOLE))
        _add(slopes, wide(VALUE_ROW), error, load(state.pooled, HEAD))
        head = plus_scaled(zero, error, load(weights, VALUE_ROW))
        head = if_above(load(state.pooled, HEAD), zero, head, zero)
        _add(slopes, wide(HEAD_BIAS), 1.0, head)
        for part in range(HEAD):
            for channel in range(WIDTH):
                row = HEAD_WHOLE + part * WIDTH + channel
                _add(slopes, row, float(state.pooled[part, channel]), head)
                errors.pooled[part, channel] = dot(head, load(weights, row))
        from_sum = plus_scaled(zero, 0.25 / rules.size, load(errors.pooled, SUM))
        top, peak = state.hidden[layers], load(state.pooled, PEAK)
        # The first cell that reaches a channel's peak takes its error.
        unclaimed = load(errors.pooled, PEAK)
        for cell in range(cells):
            here = load(top, cell)
            back = plus(from_sum, if_above(peak, here, zero, unclaimed))
            unclaimed = if_above(peak, here, unclaimed, zero)
            for kind in range(GAINS):
                error = float(errors.gains[cell, kind])
                if error:
                    back = plus_scaled(back, error, load(weights, GAIN_ROWS + kind))
                    _add(slopes, GAIN_ROWS + kind, error, here)
                    slopes[OFFSETS, kind] += error
            store(errors.hidden, cell, back)
        for layer in range(layers - 1, -2, -1):
            total = zero
            for cell in range(cells):
                floor = load(state.hidden[layer], cell) if layer >= 0 else zero
                above = load(state.hidden[layer + 1], cell)
                back = if_above(above, floor, load(errors.hidden, cell), zero)
                store(errors.inner, cell, back)
                total = plus(total, back)
            _add(slopes, LAYER_BIASES + layer if layer >= 0 else CELL_BIAS, 1.0, total)
            if layer < 0:
                _add_products(slopes, wide(FROM_CELL), state.inputs, errors.inner, cells)
                for channel in range(WIDTH):
                    _add(slopes, FROM_WHOLE + channel, float(state.pooled[WHOLE, channel]), total)
                break
            block = LAYERS + 2 * WIDTH * layer
            _add_products(slopes, block, state.hidden[layer], errors.inner, cells)
            _add_products(slopes, block + WIDTH, state.around[layer], errors.inner, cells)
            sum_around(rules, errors.inner, errors.around)
            for cell in range(0, cells, 2):
                one, two = load(errors.hidden, cell), load(errors.hidden, cell + 1)
                one, two = mixed(one, two, errors.inner, cell, transposed, block)
                one, two = mixed(one, two, errors.around, cell, transposed, block + WIDTH)
                store(errors.hidden, cell, one)
                store(errors.hidden, cell + 1, two if cell + 1 < cells else zero)
