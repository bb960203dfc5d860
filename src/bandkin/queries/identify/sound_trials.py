"""How like each artist a song is, when it is left out of the catalogue."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandkin.arrays import Array
from bandkin.signals.rows import unit_rows
from bandkin.signals.sound.sets import subset
from bandkin.signals.sound.space import (
    Discographies,
    Scaling,
    fit_whitening,
    main_artists,
    summarise,
)
from bandkin.store.facts import Facts, SegmentSet

# The space is fitted again for each query, or in a large catalogue for each share of them, so
# that about this many tracks are read in all.
_TRACKS_REFITTED = 1_000_000
_FEWEST_FITS = 10
# Two tracks with one title are taken for one recording if their lengths are this close.
_SAME_LENGTH = 0.02


@dataclass(frozen=True)
class Query:
    row: int
    # The rows that are left out with it, and the position of its artist.
    hidden: Array
    artist: int


class Trial:
    def __init__(self, facts: Facts, segments: SegmentSet, scaling: Scaling) -> None:
        self.facts, self.segments, self.scaling = facts, segments, scaling
        self.summary = summarise(segments, scaling)
        self.by_artist = Discographies.of(facts.tracks.credits, self.summary.tracks)


def likeness(direction: Array, cosines: Array, centroids: Array, by_artist: Discographies) -> Array:
    """For each artist, the mean of the cosines with their centroid and with their nearest track."""
    return (centroids @ direction + by_artist.best(cosines)) / 2


def some_queries(trial: Trial, most: int) -> list[Query]:
    """Tracks whose artist has another song; a seeded sample of them, if they are many."""
    tracks, known = trial.summary.tracks, trial.facts.tracks
    artists, songs = main_artists(known.credits, tracks), known.songs[tracks]
    seconds = known.seconds[tracks]
    queries: list[Query] = []
    for row in np.random.default_rng(0).permutation(len(tracks)).tolist():
        artist = trial.by_artist.position(artists[row])
        if artist is None:
            continue
        own = trial.by_artist.at(artist)
        # The same recording in another format, or on another album, would give the answer away.
        differs = np.abs(seconds[own] - seconds[row]) > _SAME_LENGTH * seconds[row]
        hidden = own[(songs[own] == songs[row]) & ~differs]
        if len(hidden) < len(own):
            queries.append(Query(row, hidden, artist))
        if len(queries) == most:
            break
    return queries


def remaining(trial: Trial, query: Query) -> Iterator[tuple[int, Array]]:
    """Each artist who loses a track to the query, and the rows that they keep."""
    credited = trial.facts.tracks.credits.take(trial.summary.tracks[query.hidden]).indices
    for at in np.searchsorted(trial.by_artist.artists, np.unique(credited)).tolist():
        yield at, np.setdiff1d(trial.by_artist.at(at), query.hidden)


def held_out(trial: Trial, queries: list[Query]) -> Iterator[tuple[Query, Array, Array]]:
    """Each query, its likeness to every artist and its direction, in a space fitted without it."""
    summary, by_artist = trial.summary, trial.by_artist
    fits = max(_FEWEST_FITS, _TRACKS_REFITTED // len(summary.tracks))
    for share in (queries[start::fits] for start in range(min(fits, len(queries)))):
        hidden = summary.tracks[np.concatenate([query.hidden for query in share])]
        unseen = subset(trial.segments, np.isin(trial.segments.tracks, hidden))
        seen = summary.without(summarise(unseen, trial.scaling))
        directions = fit_whitening(seen, trial.facts.tracks.credits).directions(summary.means)
        everyone = by_artist.centroids(directions)
        for query in share:
            centroids = everyone.copy()
            for at, rows in remaining(trial, query):
                centroids[at] = unit_rows(directions[rows].sum(axis=0, keepdims=True))[0]
            cosines = directions @ directions[query.row]
            cosines[query.hidden] = -np.inf
            direction = directions[query.row]
            yield query, likeness(direction, cosines, centroids, by_artist), direction
