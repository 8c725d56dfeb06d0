import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from vimpci.imputers.mice_regression.linear import canonical_weights, moments, whitener


def products_of(X):
    return np.cov(X.T) * (len(X) - 1)


def kept_by_eigenvalues(X):
    kept = list(range(X.shape[1]))
    while True:
        values, vectors = np.linalg.eigh(np.corrcoef(X[:, kept].T))
        if values[0] >= 1e-4 * values[-1]:
            return kept
        del kept[abs(vectors[:, 0]).argmax()]


@pytest.mark.parametrize("n_rows", [2, 17, 512, 5000])
def test_moments_are_numpys(n_rows):
    rng = np.random.default_rng(n_rows)
    values = (1000 + rng.normal(size=(6, 6000))).astype(np.float32)
    values[4] = 0.1
    columns, rows = np.array([5, 0, 4, 2]), rng.permutation(6000)[:n_rows]
    means, products = moments(values, columns, rows)
    X = values[columns][:, rows].T.astype(float)
    assert_allclose(means, X.mean(axis=0), rtol=1e-8)
    assert_allclose(products, products_of(X), atol=1e-6 * n_rows)
    assert not products[2].any()


def test_whitener_inverts_all_but_constant_and_redundant_columns():
    X = np.random.default_rng(0).normal(size=(60, 7)) * 10.0 ** np.arange(-3, 4)
    X[:, 1], X[:, 5] = 0, X[:, 0] - X[:, 2] / 100
    W = whitener(products_of(X), 7)
    kept, expected = [0, 2, 3, 4, 6], np.zeros((7, 7))
    expected[np.ix_(kept, kept)] = np.linalg.inv(products_of(X[:, kept]))
    assert_allclose(W.T @ W, expected, rtol=1e-7)


@pytest.mark.parametrize(("noise", "n_kept"), [(0.03, 8), (0.3, 10)])
@pytest.mark.parametrize("seed", range(5))
def test_pruning_drops_what_an_eigendecomposition_would(seed, noise, n_kept):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 10))
    X[:, 0] = X[:, 1] + 2 * X[:, 2] + noise * X[:, 0]
    X[:, 7] = X[:, 4] + X[:, 5] - X[:, 9] + noise / 3 * X[:, 7]
    kept = np.flatnonzero(whitener(products_of(X), 10).diagonal()).tolist()
    assert kept == kept_by_eigenvalues(X)
    assert len(kept) == n_kept


def test_canonical_weights_solve_the_generalised_eigenproblem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4))
    products = products_of(
        np.hstack([X, np.outer(X[:, 0], [1, -2, 0]) + rng.normal(size=(300, 3))])
    )
    explained = products[4:, :4] @ np.linalg.solve(products[:4, :4], products[:4, 4:])
    expected = linalg.eigh(explained, products[4:, 4:])[1][:, -1]
    found = canonical_weights(products, whitener(products, 4))
    assert_allclose(found / found[1], expected / expected[1], atol=1e-3)
