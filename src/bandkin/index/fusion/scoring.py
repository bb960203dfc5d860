"""The score of a pair of artists. It depends on the two alone, not on who else is asked about."""

from collections.abc import Iterator

import numpy as np

from bandkin.arrays import Array
from bandkin.index.fusion.blend import Blend, Part
from bandkin.index.fusion.products import Targets
from bandkin.index.fusion.scales import sharpened
from bandkin.index.fusion.standing import standing

# A similarity below this in every view means that two artists have nothing in common.
_NOTHING = 1e-4
# Added to the mean standard score, so that era and fame also order the weaker matches.
_BASE = 2.0
# The merit that scores 0.5.
_HALF_MERIT = 5.0


class _Side:
    """Some artists, as one view sees them. An artist outside the view adds 0 to any pair."""

    def __init__(self, part: Part, artists: Array) -> None:
        self.rows, self.present = part.view.locate(artists)
        self.gains = part.scale.gains[self.rows] * self.present
        self.offsets = part.scale.offsets[self.rows] * self.present


class Pool:
    """Candidates, gathered once to be scored against any number of queries."""

    def __init__(self, blend: Blend, candidates: Array) -> None:
        self.blend = blend
        self.candidates = candidates
        self._gathered: dict[Part, tuple[_Side, Targets]] = {}

    def _gather(self, part: Part) -> tuple[_Side, Targets]:
        if part not in self._gathered:
            side = _Side(part, self.candidates)
            self._gathered[part] = side, Targets(part.view, side.rows)
        return self._gathered[part]

    def standard_scores(self, queries: Array) -> Iterator[tuple[Part, Array, Array]]:
        """For each view, queries x candidates: standard scores, and who has anything in common."""
        for part in self.blend.parts:
            ours = _Side(part, queries)
            if not ours.present.any():
                continue
            theirs, targets = self._gather(part)
            scores = targets.similarities(ours.rows)
            scores = sharpened(scores) if part.is_scene else scores
            alike = (scores > _NOTHING) & theirs.present & ours.present[:, None]
            scores *= theirs.gains
            scores *= ours.gains[:, None]
            scores -= ours.offsets[:, None] * theirs.offsets
            yield part, scores, alike

    def scores(self, queries: Array) -> tuple[Array, dict[Part, Array]]:
        """Queries x candidates: scores up to 1 (0 if nothing is shared), and each view's part."""
        if self.blend.method:
            return self._cosines(queries), {}
        shape = (len(queries), len(self.candidates))
        evidence, related = np.zeros(shape, np.float32), np.zeros(shape, bool)
        parts = {}
        for part, scores, alike in self.standard_scores(queries):
            scores *= np.float32(self.blend.weight(part))
            evidence += scores
            related |= alike
            parts[part] = scores
        evidence /= available_weight(self.blend, queries)[:, None]
        return squashed(evidence, self.tilt(queries) * related), parts

    def tilt(self, queries: Array) -> Array:
        """Era and fame matter for the scene that an artist is in, not for how a track sounds."""
        if any(part.is_scene for part in self.blend.parts):
            return standing(self.blend.index).tilt(queries, self.candidates)
        return np.ones((len(queries), len(self.candidates)), np.float32)

    def _cosines(self, queries: Array) -> Array:
        [part] = self.blend.parts
        (ours, have), (_, also) = map(part.view.locate, (queries, self.candidates))
        cosines = self._gather(part)[1].similarities(ours)
        return ((cosines + 1) / 2).clip(_NOTHING, 1) * also * have[:, None]


def available_weight(blend: Blend, queries: Array) -> Array:
    """The summed weight of the views that each query is in."""
    total = sum(blend.weight(part) * part.view.locate(queries)[1] for part in blend.parts)
    return np.where(total, total, 1).astype(np.float32)


def squashed(evidence: Array, tilt: Array) -> Array:
    """From a mean standard score to a score from 0 to 1. Strangers come out near 0."""
    merit = (evidence + np.sqrt(np.square(evidence) + 1)) / 2 + _BASE
    merit *= tilt
    return merit / (merit + _HALF_MERIT)
