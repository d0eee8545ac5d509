"""The network: 32 channels in each cell, mixed with the sum of its neighbours' in a few layers.

It gives a position's value, and for each cell what gaining it is worth. Its weights are one array
of rows of 32: single rows, and then square blocks.
"""

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels.compiler import at, inner, lean, wide
from wyps._engine.kernels.layout import Bytes
from wyps._engine.kernels.records import ROWS, Record, layout
from wyps._engine.kernels.vectors import (
    WIDTH,
    Vector,
    as_floats,
    dot,
    floats_of,
    load,
    most,
    plus,
    plus_scaled,
    store,
)

Weights = NDArray[np.float32]

MOST_LAYERS = 6
# What a cell is worth: to fill; more for each of its letter's two exposures; and to turn.
FILL, TURN, GAINS = 0, 3, 4

# Single rows. `OFFSETS` has the biases of the gains, and then that of the value.
GAIN_ROWS, VALUE_ROW, DIRECT_ROW, OFFSETS, CELL_BIAS, HEAD_BIAS, LAYER_BIASES = 0, 4, 5, 6, 7, 8, 9
SINGLE_ROWS = LAYER_BIASES + MOST_LAYERS + 1
# Blocks, by their first rows. Each layer has one for the cell and one for its neighbours.
FROM_CELL, FROM_WHOLE, HEAD_WHOLE, HEAD_SUM, HEAD_PEAK, LAYERS = (
    SINGLE_ROWS + WIDTH * block for block in range(6)
)
# Rows of `pooled`.
WHOLE, SUM, PEAK, HEAD = range(4)

ACTIVATIONS = layout(
    inputs=("f4", (ROWS, WIDTH)),
    hidden=("f4", (MOST_LAYERS + 1, ROWS, WIDTH)),
    around=("f4", (MOST_LAYERS, ROWS, WIDTH)),
    pooled=("f4", (4, WIDTH)),
    gains=("f4", (ROWS, GAINS)),
)


@inner
def layers_in(weights: Weights) -> int:
    return (len(weights) - LAYERS) // (2 * WIDTH)


@inner
def mixed(
    one: Vector, two: Vector, inputs: Weights, row: int, weights: Weights, block: int
) -> tuple[Vector, Vector]:
    """Add two rows times a block. Two at once keep the processor's multipliers busy."""
    for channel in range(WIDTH):
        factors = load(weights, block + channel)
        one = plus_scaled(one, inputs[at(row), channel], factors)
        two = plus_scaled(two, inputs[at(row + 1), channel], factors)
    return one, two


@inner
def sum_around(rules: Record, values: Weights, sums: Weights) -> None:
    for cell in range(rules.cells):
        total = load(values, rules.ring[cell, 0])
        for link in range(1, 6):
            total = plus(total, load(values, rules.ring[cell, link]))
        store(sums, cell, total)


@lean
def forward(rules: Record, weights: Weights, features: Bytes, state: Record) -> float:
    """The mover's advantage, whose hyperbolic tangent is the position's value."""
    cells, pooled, zero = rules.cells, state.pooled, floats_of(0)
    for cell in range(cells):
        store(state.inputs, cell, as_floats(load(features, cell)))
    store(pooled, WHOLE, as_floats(load(features, cells)))
    bias = load(weights, CELL_BIAS)
    for channel in range(WIDTH):
        bias = plus_scaled(bias, pooled[WHOLE, channel], load(weights, FROM_WHOLE + channel))
    first = state.hidden[0]
    for cell in range(0, cells, 2):
        one, two = mixed(bias, bias, state.inputs, cell, weights, wide(FROM_CELL))
        store(first, cell, most(one, zero))
        store(first, cell + 1, most(two, zero))
    for layer in range(layers_in(weights)):
        below, above, around = state.hidden[layer], state.hidden[layer + 1], state.around[layer]
        block = LAYERS + 2 * WIDTH * layer
        sum_around(rules, below, around)
        for cell in range(0, cells, 2):
            bias = load(weights, LAYER_BIASES + layer)
            one, two = mixed(bias, bias, below, cell, weights, block)
            one, two = mixed(one, two, around, cell, weights, block + WIDTH)
            store(above, cell, plus(load(below, cell), most(one, zero)))
            store(above, cell + 1, plus(load(below, cell + 1), most(two, zero)))
    top = state.hidden[layers_in(weights)]
    total = peak = zero
    for cell in range(cells):
        total, peak = plus(total, load(top, cell)), most(peak, load(top, cell))
    store(pooled, SUM, plus_scaled(zero, 0.25 / rules.size, total))
    store(pooled, PEAK, peak)
    head = load(weights, HEAD_BIAS)
    for part in range(HEAD):
        for channel in range(WIDTH):
            row = HEAD_WHOLE + part * WIDTH + channel
            head = plus_scaled(head, pooled[part, channel], load(weights, row))
    store(pooled, HEAD, most(head, zero))
    direct = dot(load(pooled, WHOLE), load(weights, DIRECT_ROW)) + weights[OFFSETS, GAINS]
    return float(direct + dot(load(pooled, HEAD), load(weights, VALUE_ROW)))


@inner
def read_gains(rules: Record, weights: Weights, state: Record) -> None:
    """After `forward`."""
    top = state.hidden[layers_in(weights)]
    for cell in range(rules.cells):
        for kind in range(GAINS):
            worth = dot(load(top, cell), load(weights, GAIN_ROWS + kind))
            state.gains[cell, kind] = worth + weights[OFFSETS, kind]
