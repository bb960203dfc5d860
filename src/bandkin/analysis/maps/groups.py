"""What colours a map's points: their cluster, or their artist."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from bandkin.analysis.artist_clusters import artist_clusters
from bandkin.analysis.maps.points import Points
from bandkin.analysis.track_clusters import track_clusters
from bandkin.analysis.track_space import track_space
from bandkin.arrays import Array
from bandkin.errors import MissingDataError
from bandkin.index.snapshot import Index

# Tracks by more artists than this are coloured by cluster.
_MOST_ARTISTS = 36

# Each point's group, from 1, or 0 for none; and the label of each group.
Groups = tuple[Array, list[str]]


def _labelled(numbers: Array, label: Callable[[int], str]) -> Groups:
    return numbers, [label(number) for number in range(1, int(numbers.max()) + 1)]


def _by_artist(index: Index, artists: Array) -> Groups:
    named, numbers = np.unique(artists[artists >= 0], return_inverse=True)
    groups = np.zeros(len(artists), np.int32)
    groups[artists >= 0] = numbers + 1
    return groups, [index.facts.artists.handle(artist) for artist in named.tolist()]


def groups_of(index: Index, points: Points) -> tuple[bool, Groups]:
    """Whether the groups are clusters (or else artists), and the groups."""
    if points.tracks is None:
        with suppress(MissingDataError):
            scenes = artist_clusters(index)
            return True, _labelled(scenes.of_artists[points.artists], scenes.label)
        return True, (np.zeros(len(points.artists), np.int32), [])
    if points.segments is None and len(np.unique(points.artists)) > _MOST_ARTISTS:
        source = "sound" if points.signals == ["sound"] else "table"
        with suppress(MissingDataError):
            clusters = track_clusters(index, features=source)
            numbers = np.zeros(len(index.facts.tracks), np.int32)
            numbers[track_space(index, features=source).tracks] = clusters.of_rows
            return True, _labelled(numbers[points.tracks], clusters.label)
    return False, _by_artist(index, points.artists)
