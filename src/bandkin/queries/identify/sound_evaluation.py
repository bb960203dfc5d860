"""How often a song that is left out of the catalogue is given back to its artist."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin import progress
from bandkin.arrays import Array
from bandkin.audio.settings import MFCC_COUNTS, study_names
from bandkin.errors import MissingDataError
from bandkin.options import Option
from bandkin.queries.identify.sound_trials import Query, Trial, held_out, remaining, some_queries
from bandkin.queries.options import Names, each
from bandkin.queries.workspace import Workspace
from bandkin.results import Table
from bandkin.signals.sound import signal as sound
from bandkin.signals.sound.sets import comparable_sets, label, subset
from bandkin.signals.sound.space import (
    Scaling,
    runs,
)
from bandkin.store.facts import Facts

METHODS = ("default", "standardised", "pca", "tsne", "umap")

_MOST_QUERIES = 2000
# The study's methods get at most about this many segments, but one of every track.
_SEGMENTS_MAPPED = 20_000


@dataclass(frozen=True)
class SoundAccuracy:
    method: str
    # The share of songs whose artist comes first, and the mean reciprocal rank of the artist.
    top1: float
    mrr: float
    songs: int
    artists: int


def evaluate_sound(
    workspace: Workspace,
    *,
    methods: Annotated[Names, Option("Only this method.", choices=METHODS)] = (),
) -> Table[SoundAccuracy]:
    """Leave out each song in turn, and see how high its artist ranks by sound alone.

    Example: bandkin evaluate sound --method default --method pca
    """
    facts, methods = workspace.own().facts, list(dict.fromkeys(each(methods) or METHODS))
    trial = _trial(facts)
    queries = some_queries(trial, _MOST_QUERIES)
    if not queries or len(trial.by_artist.artists) < 2:
        raise MissingDataError(
            "Evaluating sound needs two artists, one of them with two songs. Import more music."
        )
    rows = []
    for method in progress.tracked("Evaluating", methods):
        scored = (
            ((query, scores) for query, scores, _ in held_out(trial, queries))
            if method == "default"
            else _study(trial, queries, method)
        )
        # Ties count against the right artist.
        ranks = np.array([(scores >= scores[query.artist]).sum() for query, scores in scored])
        top1, mrr = (round(float(np.mean(values)), 4) for values in (ranks == 1, 1 / ranks))
        rows.append(SoundAccuracy(method, top1, mrr, len(ranks), len(trial.by_artist.artists)))
    return Table(SoundAccuracy, rows, title=f"Leave one song out, on {label(trial.segments)}")


def _trial(facts: Facts) -> Trial:
    sets = comparable_sets(facts)
    if not sets:
        raise MissingDataError(f"The catalogue has no sound. Import {sound.SIGNAL.remedy}.")
    for other in sets[1:]:
        progress.note(f"Not evaluated, as they cannot be compared with the rest: {label(other)}.")
    return Trial(facts, sets[0], Scaling.of(sets[0]))


def _study_points(trial: Trial, method: str) -> Array:
    """Each track's centre among the standardised segments, or on their two-dimensional map."""
    from bandkin.numerics.projection.placing import place

    segments = trial.segments
    kept = np.zeros(len(segments.tracks), bool)
    kept[:: len(kept) // _SEGMENTS_MAPPED + 1] = kept[runs(segments.tracks)[0]] = True
    segments = subset(segments, kept & np.isin(segments.tracks, trial.summary.tracks))
    studied = np.isin(segments.names, study_names(MFCC_COUNTS[-1]))
    values = segments.values[:, studied if studied.any() else slice(None)].astype(np.float64)
    points = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-12)
    if method != "standardised":
        points = place(points.astype(np.float32), method, 2)
    starts, counts = runs(segments.tracks)
    return np.add.reduceat(points, starts) / counts[:, None]


def _study(trial: Trial, queries: list[Query], method: str) -> Iterator[tuple[Query, Array]]:
    points = _study_points(trial, method)
    centres = trial.by_artist.sums(points) / np.diff(trial.by_artist.offsets)[:, None]
    for query in queries:
        distances = np.linalg.norm(centres - points[query.row], axis=1)
        for at, rows in remaining(trial, query):
            gap = points[rows].mean(axis=0) - points[query.row] if len(rows) else np.inf
            distances[at] = np.linalg.norm(gap)
        yield query, -distances
