"""Linear regression from sums of products: the arithmetic of `mice`.

Nothing here calls BLAS, whose last bits can depend on the number of threads.
"""

import math

import numpy as np

from vimpci.runtime.jit import inline, kernel, step
from vimpci.runtime.lanes import WIDTH, lane_sum, load, splat

_TILE_ROWS = 32 * WIDTH
_WORST_CONDITION = 1e4
_SMALLEST_PIVOT = 1e-5
_POWER_STEPS = 30


def moments(values: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """The means of ``values[columns][:, rows]``, and the sums of products about them."""
    size = len(columns)
    means, products = np.zeros(size), np.zeros((size, size))
    _add_moments(values, columns, rows, np.empty((size, _TILE_ROWS), np.float32), means, products)
    return means, products


def whitener(products: np.ndarray, size: int) -> np.ndarray:
    """A matrix W such that W'W inverts the sums of products of the first `size` columns.

    Constant and redundant columns are dropped. Then, while the correlations' condition number is
    above 10,000, so is the column that weighs most in the direction of least variance. W is zero
    for all of these.
    """
    result = np.empty((size, size))
    _whiten(products, np.empty((size, size)), np.empty((3, size)), result)
    return result


def canonical_weights(products: np.ndarray, predictors: np.ndarray) -> np.ndarray:
    """The mix of the last columns that is best predicted from the first, given their whitener."""
    size = len(predictors)
    own = whitener(products[size:, size:].copy(), len(products) - size)
    links = np.einsum("ij,kj", np.einsum("ij,jk", predictors, products[:size, size:]), own)
    direction = np.empty(len(own))
    _longest_axis(np.ascontiguousarray(links), direction, np.empty(len(own)))
    return np.einsum("i,ij", direction, own)


@kernel
def _add_moments(
    values: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    tile: np.ndarray,
    means: np.ndarray,
    products: np.ndarray,
) -> None:
    """Tiles are summed in float32 and their totals in float64, so errors don't grow with rows."""
    for start in range(0, len(rows), _TILE_ROWS):
        some = rows[start : start + _TILE_ROWS]
        padded = (len(some) + WIDTH - 1) // WIDTH * WIDTH
        for a in range(len(columns)):
            source, origin = values[columns[a]], _typical(values[columns[a]], rows)
            for i in range(len(some)):
                tile[a, i] = source[np.uint64(some[i])] - origin
            for i in range(len(some), padded):
                tile[a, i] = 0
        for a in range(len(columns)):
            sums = splat(0)
            for i in range(0, padded, WIDTH):
                sums += load(tile, a * _TILE_ROWS + i)
            means[a] += np.float64(lane_sum(sums)) / len(rows)
            for b in range(a + 1):
                sums = splat(0)
                for i in range(0, padded, WIDTH):
                    sums += load(tile, a * _TILE_ROWS + i) * load(tile, b * _TILE_ROWS + i)
                products[a, b] += lane_sum(sums)

    for a in range(len(columns)):
        for b in range(a + 1):
            products[a, b] = products[b, a] = products[a, b] - len(rows) * means[a] * means[b]
    for a in range(len(columns)):
        means[a] += _typical(values[columns[a]], rows)


@inline
def _typical(column: np.ndarray, rows: np.ndarray) -> float:
    """The median of three values. Measured from it, a constant column is exactly zero."""
    first, middle, last = column[rows[0]], column[rows[len(rows) // 2]], column[rows[-1]]
    return max(min(first, middle), min(max(first, middle), last))


@kernel
def _whiten(
    products: np.ndarray, correlations: np.ndarray, vectors: np.ndarray, result: np.ndarray
) -> None:
    size, scale, axis, spare = len(result), vectors[0], vectors[1], vectors[2]
    for a in range(size):
        scale[a] = 1 / math.sqrt(products[a, a]) if products[a, a] > 0 else 0

    for _ in range(size):
        for a in range(size):
            for b in range(size):
                correlations[a, b] = products[a, b] * scale[a] * scale[b]
        inverse_trace = _invert_cholesky(correlations, spare, result)
        if size * inverse_trace <= _WORST_CONDITION:  # the traces bound both eigenvalues
            break
        largest = _longest_axis(correlations, axis, spare)
        if largest * _longest_axis(result, axis, spare) ** 2 <= _WORST_CONDITION:
            break
        heaviest = 0
        for a in range(size):
            heaviest = a if abs(axis[a]) > abs(axis[heaviest]) else heaviest
        scale[heaviest] = 0

    for a in range(size):
        for b in range(size):
            result[a, b] *= scale[b]


@step
def _invert_cholesky(matrix: np.ndarray, factor: np.ndarray, inverse: np.ndarray) -> float:
    """Write the inverse of `matrix`'s lower Cholesky factor, and return its sum of squares.

    `factor` holds one row at a time. A column that the earlier ones explain to within rounding
    is left out.
    """
    squares = 0.0
    for a in range(len(matrix)):
        pivot = matrix[a, a]
        for b in range(len(matrix)):
            inverse[a, b] = a == b
        for b in range(a):
            entry = 0.0
            for c in range(b + 1):
                entry += inverse[b, c] * matrix[a, c]
            factor[b] = entry
            pivot -= entry * entry
        for b in range(a):
            entry = factor[b]
            for c in range(b + 1):
                inverse[a, c] -= entry * inverse[b, c]
        shrink = 1 / math.sqrt(pivot) if pivot > _SMALLEST_PIVOT else 0.0
        for c in range(a + 1):
            inverse[a, c] *= shrink
            squares += inverse[a, c] ** 2
    return squares


@kernel
def _longest_axis(matrix: np.ndarray, axis: np.ndarray, spare: np.ndarray) -> float:
    """The largest singular value, and its right vector in `axis`, by power iteration."""
    for b in range(len(axis)):
        spare[b] = 1 + math.sin(b) / 2  # uneven, so as not to be orthogonal to a difference
    length = 1.0
    for _ in range(_POWER_STEPS):
        for b in range(len(axis)):
            axis[b], spare[b] = spare[b] / length, 0
        for a in range(len(matrix)):
            image = 0.0
            for b in range(len(axis)):
                image += matrix[a, b] * axis[b]
            for b in range(len(axis)):
                spare[b] += image * matrix[a, b]
        squares, before = 0.0, length
        for b in range(len(axis)):
            squares += spare[b] ** 2
        length = math.sqrt(squares)
        if length == 0 or abs(length - before) < 1e-4 * length:
            break
    return math.sqrt(length)
