"""Era and fame. Neither makes two artists alike, but both tilt the choice among those who are."""

from dataclasses import dataclass

import numpy as np

from bandkin.arrays import Array
from bandkin.index.snapshot import Index
from bandkin.signals import era, prominence

NEEDS = (*era.NEEDS, *prominence.NEEDS)

# The most that a gap in start years can cost, and the gap that costs half of that.
_ERA_COST, _ERA_YEARS = 0.25, 15.0
# The gap assumed when a start year is unknown.
_USUAL_GAP = 9.0
_FAME_GAIN, _FAME_GAP_COST = 0.2, 0.1


@dataclass(frozen=True, eq=False)
class Standing:
    """Per artist, float32."""

    # NaN if unknown.
    start_years: Array
    # From 0 to 1.
    fame: Array

    def tilt(self, queries: Array, candidates: Array) -> Array:
        """The factor on each pair's evidence, queries x candidates."""
        gaps = self.start_years[queries, None] - self.start_years[candidates]
        gaps[np.isnan(gaps)] = _USUAL_GAP
        tilt: Array = 1 - _ERA_COST + _ERA_COST / (1 + np.square(gaps / _ERA_YEARS))
        fame = self.fame[candidates]
        tilt *= 1 + _FAME_GAIN * fame - _FAME_GAP_COST * np.abs(self.fame[queries, None] - fame)
        return tilt


def standing(index: Index) -> Standing:
    facts = index.facts
    return index.derived(
        "era and fame",
        Standing,
        lambda: Standing(era.start_years(facts), prominence.prominence(facts)),
        needs=NEEDS,
    )
