"""A map as a table of points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from bandkin.analysis.maps.layout import Layout
from bandkin.analysis.maps.options import METHODS
from bandkin.results import Table
from bandkin.signals.rows import listed
from bandkin.store.facts import Facts


@dataclass(frozen=True, slots=True)
class Point:
    artist: str | None
    title: str | None
    segment: int | None
    x: float
    y: float
    z: float | None
    cluster: int | None
    label: str | None
    handle: str | None = field(metadata={"column": False})


@dataclass(frozen=True)
class Component:
    component: int
    # Shares of all the variance: this component's, and with those before it.
    explained: float
    cumulative: float


@dataclass(frozen=True)
class Loading:
    feature: str
    # The feature's correlation with each axis.
    axes: dict[str, float]


def _points(facts: Facts, layout: Layout) -> Iterator[Point]:
    artists, labels = facts.artists, [None, *layout.group_labels]
    xs, ys, *zs = (layout.places.astype(float).round(4) + 0.0).T.tolist()
    nothing: Any = repeat(None)
    for artist, track, segment, group, x, y, z in zip(
        layout.artists.tolist(),
        nothing if layout.tracks is None else layout.tracks.tolist(),
        nothing if layout.segments is None else layout.segments.tolist(),
        layout.groups.tolist() if layout.clustered else repeat(0),
        xs,
        ys,
        zs[0] if zs else nothing,
        strict=False,
    ):
        name = artists.names[artist] if artist >= 0 else None
        title = None if track is None else facts.tracks.titles[track]
        handle = name and (artists.handles[artist] or name)
        yield Point(name, title, segment, x, y, z, group or None, labels[group], handle)


class Map(Table[Point]):
    """Points, the most prominent first. A PCA map also has `variance` and `loadings`."""

    def __init__(self, facts: Facts, layout: Layout, of: str) -> None:
        self.of = of
        self.method = layout.method
        self.signals = layout.signals
        self.dimensions: int = layout.places.shape[1]
        # How many points there were to choose from.
        self.total = layout.total
        self.layout = layout
        shown = len(layout.artists)
        title = f"{shown:,} {of if shown != 1 else of[:-1]} by {listed(self.signals)}"
        if shown < self.total:
            title = (
                f"The {shown:,} most prominent of {self.total:,} {of}, by {listed(self.signals)}"
            )
        super().__init__(Point, _points(facts, layout), title=f"{title} ({METHODS[self.method]})")

    def _layout(self) -> dict[str, tuple[str, str | None]]:
        applies = {
            "title": self.of != "artists",
            "segment": self.of == "segments",
            "z": self.dimensions == 3,
            "cluster": self.layout.clustered,
            "label": self.layout.clustered,
        }
        return {name: at for name, at in super()._layout().items() if applies.get(name, True)}

    @property
    def variance(self) -> Table[Component]:
        """What each principal component explains."""
        shares = self.layout.explained
        pairs = np.stack([shares, shares.cumsum()], axis=1).round(4).tolist()
        rows = (Component(number, *pair) for number, pair in enumerate(pairs, 1))
        return Table(Component, rows, title="Explained variance")

    @property
    def loadings(self) -> Table[Loading]:
        """The features that go most with the principal components."""
        found = zip(self.layout.traits, (self.layout.loadings.round(3) + 0.0).tolist(), strict=True)
        rows = (Loading(name, dict(zip("xyz", row, strict=False))) for name, row in found)
        return Table(Loading, rows, title="Loadings: each feature's correlation with the axes")
