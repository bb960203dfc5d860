"""Strings and sparse rows held in plain NumPy arrays, so that they can be memory-mapped."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rows = TypeVar("Rows", Array, Sequence[Any])

# To look so many strings up, Arrow is worth its import.
_MANY_WANTED = 20_000


def csr_array(*parts: Any, **options: Any) -> Any:
    """SciPy's, for the modules that a plain query loads: SciPy is slow to import."""
    import scipy.sparse

    return scipy.sparse.csr_array(*parts, **options)


def mask_of(positions: Any, length: int) -> Array:
    """True at the positions."""
    mask = np.zeros(length, bool)
    mask[positions] = True
    return mask


def offsets_of(lengths: ArrayLike) -> Array:
    """Where each of a run of consecutive slices starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spans(starts: Array, lengths: Array) -> Array:
    """The positions of many slices, joined."""
    offsets = offsets_of(lengths)
    positions: Array = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return positions


def pieces(rows: Rows, size: int) -> Iterator[Rows]:
    """Consecutive slices of up to `size` rows. Those of an array are no copies."""
    return (rows[start : start + size] for start in range(0, len(rows), size))


@dataclass(frozen=True, eq=False)
class Texts:
    """A list of strings as one UTF-8 buffer. An empty string stands for a missing one."""

    offsets: Array
    utf8: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Texts:
        encoded = [string.encode() for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(offsets_of(lengths), np.frombuffer(b"".join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: SupportsIndex) -> str:
        at = position.__index__()
        return self.utf8[self.offsets[at] : self.offsets[at + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        buffer = self.utf8.tobytes()
        return (buffer[start:end].decode() for start, end in pairwise(self.offsets.tolist()))

    def picked(self, positions: Array) -> Texts:
        """The strings at many positions. At -1 there is an empty one."""
        starts = self.offsets[positions]
        lengths = (self.offsets[positions + 1] - starts).clip(0)
        return Texts(offsets_of(lengths), self.utf8[spans(starts, lengths)])

    def take(self, positions: Array) -> list[str]:
        return list(self.picked(positions))

    def hashes(self, salt: str) -> Array:
        """64 bits for each string, by tabulation hashing."""
        table = np.random.default_rng(list(salt.encode())).integers(2**64, size=2**16, dtype="u8")
        starts = np.repeat(self.offsets[:-1].astype(np.uint16), np.diff(self.offsets))
        places = np.resize(np.arange(256, dtype=np.uint16), len(starts)) - starts
        sums = np.zeros(len(starts) + 1, np.uint64)
        np.cumsum(table[places << 8 | self.utf8], out=sums[1:])
        return np.diff(sums[self.offsets])

    def places(self, wanted: Iterable[str]) -> dict[str, int]:
        """Where those of some strings stand that are among these, which must be in order."""
        wanted = set(wanted)
        if len(wanted) > _MANY_WANTED:
            return self._places_of_many(wanted)
        # A search costs about as much as reading this many.
        if len(wanted) * 100 > len(self):
            return {string: at for at, string in enumerate(self) if string in wanted}
        found = ((string, bisect_left(self, string)) for string in wanted)
        return {string: at for string, at in found if at < len(self) and self[at] == string}

    def _places_of_many(self, wanted: set[str]) -> dict[str, int]:
        import pyarrow as pa
        import pyarrow.compute as pc

        buffers = [None, *map(pa.py_buffer, (self.offsets.astype(np.int64), self.utf8))]
        strings = pa.Array.from_buffers(pa.large_string(), len(self), buffers)
        found = pc.indices_nonzero(pc.is_in(strings, pa.array(wanted, pa.large_string())))
        return dict(zip(strings.take(found).to_pylist(), found.to_pylist(), strict=True))

    @staticmethod
    def stacked(first: Texts, second: Texts) -> Texts:
        offsets = np.append(first.offsets, second.offsets[1:] + first.offsets[-1])
        return Texts(offsets, np.append(first.utf8, second.utf8))


@dataclass(frozen=True, eq=False)
class Sparse:
    """A compressed sparse row matrix that is usable without importing SciPy."""

    indptr: Array
    indices: Array
    data: Array
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Sparse:
        """From any SciPy sparse matrix, as float32 with each row's columns in order."""
        rows = matrix.tocsr().sorted_indices()
        data = rows.data.astype(np.float32, copy=False)
        return cls(rows.indptr, rows.indices, data, int(rows.shape[1]))

    @classmethod
    def from_sorted(
        cls, rows: Array, columns: Array, values: Array, shape: tuple[int, int]
    ) -> Sparse:
        """From entries ordered by row; the order within a row is kept."""
        indptr = offsets_of(np.bincount(rows, minlength=shape[0])).astype(np.int32)
        return cls(indptr, columns.astype(np.int32), values.astype(np.float32), shape[1])

    @classmethod
    def largest(cls, rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Sparse:
        """From entries in any order; of several for one cell, the largest."""
        cells, places = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
        kept = np.full(len(cells), -np.inf, np.float32)
        np.maximum.at(kept, places, values.astype(np.float32))
        return cls.from_sorted(*np.divmod(cells, max(shape[1], 1)), kept, shape)

    @classmethod
    def empty(cls, rows: int, width: int) -> Sparse:
        return cls(np.zeros(rows + 1, np.int32), np.zeros(0, np.int32), np.zeros(0, "f4"), width)

    @staticmethod
    def stacked(*parts: Sparse) -> Sparse:
        ends = offsets_of([part.indptr[-1] for part in parts]).tolist()
        rest = (part.indptr[1:] + end for part, end in zip(parts, ends, strict=False))
        return Sparse(
            np.concatenate([parts[0].indptr[:1], *rest]),
            np.concatenate([part.indices for part in parts]),
            np.concatenate([part.data for part in parts]),
            max(part.width for part in parts),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def lengths(self) -> Array:
        """The number of entries in each row."""
        return np.diff(self.indptr)

    def row(self, at: SupportsIndex) -> tuple[Array, Array]:
        """One row's columns and values."""
        start, end = self.indptr[at], self.indptr[at.__index__() + 1]
        return self.indices[start:end], self.data[start:end]

    def holding(self, columns: Sequence[int]) -> Array:
        """Whether each row has an entry in one of the columns."""
        entries = np.flatnonzero(np.isin(self.indices, columns))
        return mask_of(self.indptr.searchsorted(entries, side="right") - 1, len(self))

    def take(self, rows: Array) -> Sparse:
        """The given rows, in the given order."""
        starts = self.indptr[rows]
        lengths = self.indptr[rows + 1] - starts
        entries = spans(starts, lengths)
        return Sparse(offsets_of(lengths), self.indices[entries], self.data[entries], self.width)

    def times(self, dense: Array) -> Array:
        """The float32 product with a matrix. A single row needs no SciPy."""
        used, columns = np.unique(self.indices, return_inverse=True)
        rows = dense[used].astype(np.float32)
        if len(self) == 1:
            return np.asarray(self.data @ rows[columns], np.float32)[None]
        return np.asarray(Sparse(self.indptr, columns, self.data, len(used)).scipy() @ rows)

    def scipy(self) -> Any:
        """A SciPy copy, which may be changed in place."""
        parts = (self.data, self.indices, self.indptr)
        return csr_array(parts, shape=(len(self), self.width), copy=True)
