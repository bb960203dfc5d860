"""Genre clusters of artists: kept in the index, and shown as tables."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from bandkin import fusion
from bandkin.arrays import Array, Sparse
from bandkin.errors import MissingDataError
from bandkin.index.snapshot import Index
from bandkin.queries.clusters.artist_recipe import Recipe, Step
from bandkin.results import Table, counted
from bandkin.signals import prominence
from bandkin.signals.registry import SIGNALS, signal_names
from bandkin.signals.rows import heaviest_columns
from bandkin.signals.tags.signal import GENRE_WORDS, TRAIT
from bandkin.store.facts import Facts

_SHOWN = 5
# A cluster is called after one of this many of its commonest genres.
_NAMING = 3
# The genres of fewer members than this do not describe a cluster.
_LEAST_TAGGED = 0.1


@dataclass(frozen=True, eq=False)
class ArtistClusters:
    # Per artist: its cluster, from 1 (the largest) or 0 if it is unplaced, and its `Step`.
    of_artists: Array
    steps: Array
    # Every artist, by cluster and then the best known first.
    order: Array
    # Per cluster, after an entry for the unplaced: size, label and commonest genres.
    sizes: Array
    labels: list[str]
    genres: list[list[str]]

    @property
    def count(self) -> int:
        return len(self.sizes) - 1

    def members(self, cluster: int) -> Array:
        """The artists in a cluster, the best known first."""
        start = int(self.sizes[:cluster].sum())
        return self.order[start : start + self.sizes[cluster]]


@dataclass(frozen=True)
class ArtistCluster:
    cluster: int
    size: int
    # The five commonest genres.
    label: str
    best_known: str
    genres: list[str] = field(metadata={"column": False})


@dataclass(frozen=True, slots=True)
class ArtistMember:
    artist: str
    # None for an artist of whom nothing is known.
    cluster: int | None
    step: str
    label: str | None


def _build(index: Index, recipe: Recipe) -> ArtistClusters:
    from bandkin.numerics.kmeans import largest_first
    from bandkin.queries.clusters.artist_steps import cluster_sums, place
    from bandkin.queries.clusters.genre_rows import has_entries

    facts = index.facts
    signals = [] if recipe.plain else signal_names(facts)
    views = [view for name in signals for view in fusion.fitted(index, name).views]
    # Traits cut across genres, so they are no guide to an artist's.
    others = [view for view in views if view.name not in ("genre", GENRE_WORDS, TRAIT)]
    labels, steps, genres, names = place(facts, others, recipe)
    labels[labels >= 0] = largest_first(labels[labels >= 0])

    commonest = heaviest_columns(Sparse.of(cluster_sums(genres.sign(), labels)), _SHOWN)
    top_genres = [[], *([names[column] for column in columns] for columns in commonest)]
    order = np.lexsort((-prominence.prominence(facts), labels)).astype(np.int32)
    sizes = np.bincount(labels + 1, minlength=1)
    clusters = ArtistClusters(labels + 1, steps, order, sizes, ["unplaced"], top_genres)
    tagged = np.bincount(labels + 1, has_entries(genres))
    for cluster in range(1, len(sizes)):
        like = "like " + _names(facts, clusters.members(cluster)[:3])
        described = tagged[cluster] >= _LEAST_TAGGED * sizes[cluster]
        clusters.labels.append(", ".join(top_genres[cluster]) if described else like)
    return clusters


def _names(facts: Facts, artists: Array) -> str:
    return "; ".join(facts.artists.names[artist] for artist in artists)


def artist_clusters(index: Index, **choices: Any) -> ArtistClusters:
    """The catalogue's clusters. `choices` are the fields of `Recipe`."""
    recipe = Recipe(**choices)
    needs = {"tags", *prominence.NEEDS}.union(
        *(SIGNALS[name].needs for name in signal_names(index.facts))
    )
    build = partial(_build, index, recipe)
    clusters = index.derived("artist clusters", ArtistClusters, build, needs=needs, settings=recipe)
    if not clusters.count:
        raise MissingDataError(
            "There is nothing to cluster the artists by. Import a table of artists with genres"
            + ("." if recipe.plain else ", or their links, tracks, lyrics or music.")
        )
    return clusters


def short_names(facts: Facts, clusters: ArtistClusters) -> list[str]:
    """A different name for each cluster, from the first.

    It is a leading genre that no larger cluster is called after, or else the best-known member.
    """
    names: dict[str, None] = {}
    for cluster in range(1, clusters.count + 1):
        genres = clusters.genres[cluster]
        described = genres[:_NAMING] if clusters.labels[cluster] == ", ".join(genres) else []
        like = f"like {facts.artists.handle(clusters.members(cluster)[0])}"
        choices = *described, like, f"{like} ({cluster})"
        names[next(name for name in choices if name not in names)] = None
    return list(names)


def _title(clusters: ArtistClusters) -> str:
    counts = np.bincount(clusters.steps, minlength=len(Step))
    by_step = ", ".join(
        f"{counts[step]:,} by {step.name}" for step in Step if step and counts[step]
    )
    unplaced = f"; {counts[0]:,} unplaced" if counts[0] else ""
    return f"{counted(clusters.count, 'cluster')}. Placed: {by_step}{unplaced}."


def cluster_table(facts: Facts, clusters: ArtistClusters) -> Table[ArtistCluster]:
    rows = (
        ArtistCluster(
            cluster=cluster,
            size=int(clusters.sizes[cluster]),
            label=clusters.labels[cluster],
            best_known=_names(facts, clusters.members(cluster)[:_SHOWN]),
            genres=list(clusters.genres[cluster]),
        )
        for cluster in range(1, clusters.count + 1)
    )
    return Table(ArtistCluster, rows, title=_title(clusters))


def member_table(facts: Facts, clusters: ArtistClusters) -> Table[ArtistMember]:
    """Every artist, by cluster and then the best known first. The unplaced come last."""
    order = np.roll(clusters.order, -clusters.sizes[0])
    labels, steps = [None, *clusters.labels[1:]], [step.name for step in Step]
    columns = clusters.of_artists[order].tolist(), clusters.steps[order].tolist()
    rows = (
        ArtistMember(name, cluster or None, steps[step], labels[cluster])
        for name, cluster, step in zip(facts.artists.names.take(order), *columns, strict=True)
    )
    return Table(ArtistMember, rows, title=_title(clusters))
