"""Similarities between two sets of a view's rows, the same to the last bit in any batch.

Rows are rounded to a grid on which float32 holds every product and partial sum exactly. So the
order of summation does not matter, and one query gets the very scores, and ties, of a batch.
"""

import dataclasses
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse
from bandkin.signals.contract import View
from bandkin.signals.rows import row_numbers

# Steps per unit. Sums stay exact up to 2²⁴ / steps²: 4 for unit rows, and 4,096 for the others.
_UNIT_STEPS, _GAUSSIAN_STEPS = 2**11, 2**6
# Up to this many sparse queries are quicker by hand than SciPy is to import.
_FEW_QUERIES = 16


def _snapped(values: Array, steps: int) -> Array:
    snapped = np.multiply(values, steps, dtype=np.float32)
    np.rint(snapped, out=snapped)
    snapped /= steps
    return snapped


def on_grid(view: View) -> View:
    if view.sparse is not None:
        data = _snapped(view.sparse.data, _UNIT_STEPS)
        return dataclasses.replace(view, sparse=dataclasses.replace(view.sparse, data=data))
    assert view.dense is not None
    steps = _GAUSSIAN_STEPS if view.gaussian else _UNIT_STEPS
    return dataclasses.replace(view, dense=_snapped(view.dense, steps))


def dense_products(queries: Array, targets: Array, *, gaussian: bool) -> Array:
    products: Array = queries @ targets.T
    if gaussian:
        products -= np.einsum("ij,ij->i", queries, queries)[:, None] / 2
        products -= np.einsum("ij,ij->i", targets, targets) / 2
        np.exp(products, out=products)
    return products


class Targets:
    """Some rows of a view, gathered once to be compared with many queries."""

    def __init__(self, view: View, rows: Array) -> None:
        self._view = view
        self._sparse = None if view.sparse is None else view.sparse.take(rows)
        self._dense = None if view.dense is None else view.dense[rows]
        self._transposed: Any = None

    def similarities(self, rows: Array) -> Array:
        """float32, the view's given rows x these."""
        view = self._view
        if view.dense is not None and self._dense is not None:
            return dense_products(view.dense[rows], self._dense, gaussian=view.gaussian)
        assert view.sparse is not None and self._sparse is not None
        if len(rows) <= _FEW_QUERIES and self._transposed is None:
            return np.stack([_times(self._sparse, *view.sparse.row(row)) for row in rows])
        if self._transposed is None:
            self._transposed = self._sparse.scipy().T.tocsr()
        return (view.sparse.take(rows).scipy() @ self._transposed).toarray()


def _times(targets: Sparse, columns: Array, values: Array) -> Array:
    query = np.zeros(targets.width, np.float32)
    query[columns] = values
    products = query[targets.indices] * targets.data
    return np.bincount(row_numbers(targets), products, len(targets)).astype(np.float32)
