"""The signals joined into one score. docs/similar.md describes the method."""

from collections.abc import Iterable

import numpy as np

from bandkin.arrays import Array
from bandkin.fusion.assembly import has_descriptions
from bandkin.fusion.blend import blend_of
from bandkin.fusion.models import coverage, fitted
from bandkin.fusion.origins import origins
from bandkin.fusion.parameters import PARAMETERS
from bandkin.fusion.priors import priors
from bandkin.fusion.ranking import Neighbours, nearest_each
from bandkin.index.guest import GuestIndex
from bandkin.index.snapshot import Index

__all__ = ["Neighbours", "coverage", "fitted", "neighbours", "prepare"]


def prepare(index: Index) -> None:
    """Build all that a query with the default settings needs."""
    blend = blend_of(index)
    priors(index)
    origins(index)
    if has_descriptions(index):
        # This builds all that any other description will need.
        blend_of(GuestIndex(index, "", "Rock music from London"))
    for part in blend.parts:
        _ = part.scale
        if blend.covered.sum() > PARAMETERS.exhaustive_limit:
            _ = part.finders


def neighbours(
    index: Index,
    artists: Array,
    *,
    n: int,
    signals: Iterable[str] | None = None,
    allowed: Array | None = None,
) -> Neighbours:
    """The n nearest of each artist, among those that a mask over all artists allows."""
    blend = blend_of(index, signals=signals)
    return nearest_each(blend, np.asarray(artists, np.int64), n=n, allowed=allowed)
