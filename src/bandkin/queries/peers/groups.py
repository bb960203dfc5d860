"""Whom an artist is ranked against: everyone, its cluster, or those most like it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandkin import fusion
from bandkin.arrays import Array
from bandkin.index.reference.backed import BackedIndex, folded
from bandkin.index.snapshot import Index
from bandkin.queries.clusters.artist_clusters import artist_clusters

GROUPS = ("catalogue", "cluster", "similar")
EVERYONE = "the catalogue"
# By default the similar are a fifth of those who have the metric, within these bounds.
FEWEST_SIMILAR, MOST_SIMILAR = 8, 50
_VOTERS = 10


@dataclass(frozen=True, eq=False)
class Group:
    words: str
    # Ascending, with the artist among them; empty if nothing ties it to others.
    members: Array


@dataclass(frozen=True, eq=False)
class _Newcomers:
    artists: Array
    clusters: Array


def _with_newcomers(index: BackedIndex, theirs: Array, k: int | None) -> Array:
    """Whom the reference lacks joins the cluster that its nearest neighbours' scores speak for."""
    clusters = index.merge.spread(theirs, 0)

    def vote() -> _Newcomers:
        new = np.flatnonzero(index.mine & (clusters == 0))
        found = fusion.neighbours(index, new, n=_VOTERS, allowed=clusters > 0)
        votes = zip(clusters[found.artists], found.scores, strict=True)
        return _Newcomers(new, np.array([np.bincount(*each).argmax() for each in votes], int))

    placed = index.derived(
        "clusters of newcomers", _Newcomers, vote, needs=index.fingerprints, settings=k
    )
    clusters[placed.artists] = placed.clusters
    return clusters


def clusters_of(index: Index, artists: Array, k: int | None) -> Iterator[Group]:
    """Behind a large reference the clusters are its own, with the user's artists added."""
    backed = folded(index)
    clusters = artist_clusters(backed.base if backed else index, k=k)
    numbers = _with_newcomers(backed, clusters.of_artists, k) if backed else clusters.of_artists
    groups = {0: Group("no cluster", artists[:0])}
    for number in numbers[artists].tolist():
        if number not in groups:
            words = f"cluster {number} ({clusters.labels[number]})"
            groups[number] = Group(words, np.flatnonzero(numbers == number))
        yield groups[number]


def similar_to(index: Index, artists: Array, allowed: Array, size: int | None) -> Iterator[Group]:
    if size is None:
        size = min(max(int(allowed.sum()) // 5, FEWEST_SIMILAR), MOST_SIMILAR)
    nearest = fusion.neighbours(index, artists, n=min(size, len(allowed)), allowed=allowed).artists
    for artist, row in zip(artists, nearest, strict=True):
        found = row[row >= 0]
        words = f"a group with the {len(found):,} most similar"
        yield Group(words, np.sort(np.append(found, artist)) if len(found) else found)
