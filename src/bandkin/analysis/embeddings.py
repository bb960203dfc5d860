"""A link method's vectors as a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bandkin.arrays import Array
from bandkin.results import Tabular

_DECIMALS = 6


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings(Tabular):
    """A unit vector for each linked artist. The dot product of two is their cosine."""

    artists: list[str]
    # float32 artists x dimensions, read-only.
    vectors: Array

    @property
    def columns(self) -> list[str]:
        return ["artist", *(f"x{at}" for at in range(1, self.vectors.shape[1] + 1))]

    def cells(self) -> Iterator[tuple[Any, ...]]:
        for artist, vector in zip(self.artists, self.vectors, strict=True):
            yield artist, *vector.astype(float).round(_DECIMALS).tolist()

    def __len__(self) -> int:
        return len(self.artists)
