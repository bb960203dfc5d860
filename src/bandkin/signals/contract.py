"""What every signal provides, so that the fusion needs to know none of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np

from bandkin.arrays import Array, Sparse, Texts, csr_array, offsets_of
from bandkin.results import counted
from bandkin.store.facts import Facts


@dataclass(frozen=True, eq=False)
class Columns:
    """What the columns of a sparse view stand for."""

    # None if they are the artists, so that a row lists an artist's connections.
    labels: Texts | None
    # float32 each: the factor that its rarity gave it, and how worth naming it is; 0 for trivia.
    factors: Array
    worth: Array


@dataclass(frozen=True, eq=False)
class View:
    """One way of comparing artists: by the dot product of their rows, or a Gaussian kernel."""

    name: str
    weight: float
    # The artists that have evidence, ascending. `strength` and the rows follow this order.
    members: Array
    # Above 0 and up to 1: how far each member's row can be trusted.
    strength: Array
    # Exactly one of the two, float32. Rows have unit length unless `gaussian`.
    sparse: Sparse | None = None
    dense: Array | None = None
    # Compare dense rows by exp(-|a - b|² / 2).
    gaussian: bool = False
    # Sparse rows only: their columns, and how much they count in the joint embedding.
    columns: Columns | None = None
    joint_weight: float = 0.0
    # Rows from outside the catalogue, which show the joint embedding what goes together.
    examples: Sparse | None = None

    @property
    def connects(self) -> bool:
        return self.columns is not None and self.columns.labels is None

    def locate(self, artists: Array) -> tuple[Array, Array]:
        """Each artist's row, and whether it is a member at all. Others get some valid row."""
        # Searching with another type than the members' would convert all of them first.
        rows = self.members.searchsorted(artists.astype(self.members.dtype))
        rows = rows.clip(max=len(self.members) - 1)
        return rows, self.members[rows] == artists

    def entries(self, artists: Array) -> Sparse:
        """A copy of each artist's sparse row, which is empty for one who is no member."""
        assert self.sparse is not None
        rows, present = self.locate(artists)
        taken, lengths = self.sparse.take(rows[present]), np.zeros(len(artists), np.int64)
        lengths[present] = taken.lengths()
        return replace(taken, indptr=offsets_of(lengths).astype(np.int32))


@dataclass(frozen=True, eq=False)
class Fitted:
    """A signal fitted to a catalogue. A subclass adds what its explanations need."""

    views: list[View]
    # Names the fit, if it is one that outlasts edits. Rows of two fits cannot be compared.
    origin: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Contrast:
    """A row of a comparison."""

    aspect: str
    # What each of the two has. It is left out for one who is in none of `views`, if there are any.
    own: Sequence[str | float | None]
    # The views whose similarity the row shows.
    views: Sequence[View] = ()
    # What the two have in common; None stands for the signal's own explanation.
    shared: str | None = ""


@dataclass(frozen=True, eq=False)
class Descriptors:
    """Named columns by which the axes of a map can be described."""

    name: Callable[[int], str]
    # The points that have them, and a row for each of those, dense or sparse.
    points: Array
    values: Any


Model = TypeVar("Model", bound=Fitted)


@dataclass(frozen=True)
class Signal(Generic[Model]):
    """A kind of evidence. Its module imports only NumPy until `fit` is called."""

    name: str
    # In charts and reports. It must read on light and on dark paper.
    colour: str
    # The topics of `Facts` that `fit` reads.
    needs: tuple[str, ...]
    model_type: type[Model]
    # Gives no views if the catalogue has no such evidence.
    fit: Callable[[Facts], Model]
    # For each pair of artists from two arrays, what they have in common, as a short lower-case
    # phrase; empty if nothing. Both artists are members of one of the views.
    explain: Callable[[Model, Facts, Array, Array], list[str]]
    # What to import to get this signal, to follow "Import ".
    remedy: str
    # Whether its views are sparse and all that its model needs, so that a user's artists can be
    # folded into a reference's. Other signals are fitted again to both, if both have evidence.
    folds: bool = False
    # Else it may place the artists whom some facts describe in a fitted model, as views of those.
    place: Callable[[Model, Facts, Array], Fitted] | None = None
    # It may bring a model of earlier facts up to date, or else give one with no views.
    carry: Callable[[Model, Facts], Model] | None = None
    # The reason for a pair that `explain` has no words for.
    indirect: str = ""
    # Its rows in the comparison of a pair. The default is one row, with the explanation.
    contrasts: Callable[[Model, Facts, Array], Iterable[Contrast]] | None = None
    # What describes some artists on a map. The default is to leave that to the first signal.
    descriptors: Callable[[Model, Facts, Array], Descriptors | None] | None = None


def columns_of(view: View) -> Columns:
    assert view.columns is not None
    return view.columns


def labels_of(view: View) -> Texts:
    labels = columns_of(view).labels
    assert labels is not None
    return labels


def view_rows(view: View, rows: Array) -> tuple[Any, Array]:
    """Some rows of a view without the columns that they do not use, and the columns kept."""
    if view.sparse is None:
        assert view.dense is not None
        return view.dense[rows], np.arange(view.dense.shape[1])
    taken = view.sparse.take(rows)
    used, columns = np.unique(taken.indices, return_inverse=True)
    return csr_array((taken.data, columns, taken.indptr), (len(rows), len(used))), used


def descriptors_of(
    view: View, artists: Array, name: Callable[[int], str], wanted: Array | None = None
) -> Descriptors:
    """A view's own columns, or those that a mask wants, each called `name(column)`."""
    rows, has = view.locate(artists)
    values, columns = view_rows(view, rows[has])
    if wanted is not None:
        values, columns = values[:, wanted[columns]], columns[wanted[columns]]
    return Descriptors(lambda at: name(columns[at]), np.flatnonzero(has), values)


def songs_among(facts: Facts, tracks: Array, pair: Array) -> list[str]:
    """How many of these tracks each artist is credited on, in words."""
    credited = facts.tracks.credits.take(np.unique(tracks)).indices
    return [counted(int(np.count_nonzero(credited == artist)), "song") for artist in pair]
