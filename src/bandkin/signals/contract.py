"""What every signal provides, so that the fusion needs to know none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bandkin.arrays import Array, Sparse
from bandkin.store.facts import Facts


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
    # Sparse rows only: how much they count in the scene, the fusion's joint low-rank embedding.
    scene_weight: float = 0.0
    # Whether the columns are artists, so that a row lists an artist's connections.
    connects: bool = False
    # Rows of artists from outside the catalogue, which show the scene what goes together.
    examples: Sparse | None = None

    def locate(self, artists: Array) -> tuple[Array, Array]:
        """Each artist's row, and whether it is a member at all. Others get some valid row."""
        # Searching with another type than the members' would convert all of them first.
        rows = self.members.searchsorted(artists.astype(self.members.dtype))
        rows = rows.clip(max=len(self.members) - 1)
        return rows, self.members[rows] == artists


@dataclass(frozen=True, eq=False)
class Fitted:
    """A signal fitted to a catalogue. A subclass adds what its explanations need."""

    views: list[View]


Model = TypeVar("Model", bound=Fitted)


@dataclass(frozen=True)
class Signal(Generic[Model]):
    """A kind of evidence. Its module imports only NumPy until `fit` is called."""

    name: str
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


def pair_by_pair(
    explain: Callable[[Model, Facts, int, int], str],
) -> Callable[[Model, Facts, Array, Array], list[str]]:
    """Make a `Signal.explain` from a function that explains one pair."""

    def explain_all(model: Model, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
        pairs = zip(firsts.tolist(), seconds.tolist(), strict=True)
        return [explain(model, facts, first, second) for first, second in pairs]

    return explain_all
