"""The signals and link methods, fitted once and kept in the index."""

import dataclasses
from typing import Any, TypeVar

import numpy as np

from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.fusion.folding import patches, with_patches
from bandkin.fusion.parameters import one_thread
from bandkin.fusion.products import on_grid
from bandkin.index.guest import GuestIndex
from bandkin.index.lasting import lasting
from bandkin.index.reference.backed import FOLDED_SHARE, BackedIndex, folded
from bandkin.index.snapshot import Index
from bandkin.signals.contract import Fitted
from bandkin.signals.registry import SIGNALS, signal_names

Model = TypeVar("Model", bound=Fitted)


def _gridded(model: Model) -> Model:
    return dataclasses.replace(model, views=[on_grid(view) for view in model.views])


def _fitted_to_all(index: Index, name: str) -> Any:
    signal = SIGNALS[name]
    kind, needs, carry = signal.model_type, signal.needs, signal.carry

    def fit() -> Any:
        with one_thread():
            return _gridded(signal.fit(index.facts))

    if not carry:
        return index.derived(f"{name} signal", kind, fit, needs=needs)

    def carried(earlier: Fitted, origin: str) -> Any:
        def build() -> Any:
            return _gridded(carry(earlier, index.facts))

        model = index.derived(f"changed {name}", kind, build, needs=needs, settings=origin)
        return model if model.views else None

    model, origin = lasting(index, f"{name} signal", kind, fit, carried, needs=needs, settings=())
    return index.held(f"{name} of {origin}", lambda: dataclasses.replace(model, origin=origin))


def is_placed(index: Index, name: str) -> bool:
    """Whether a signal's model is a reference's, as the user has few descriptions beside its."""
    backed = folded(index)
    if not (backed and SIGNALS[name].place and (views := fitted(backed.base, name).views)):
        return False
    return len(backed.own.facts.descriptions.artists) < FOLDED_SHARE * len(views[0].members)


def _placed(index: Index, name: str, base: Any) -> Any:
    place, needs = SIGNALS[name].place, SIGNALS[name].needs
    if not (place and base.views and len(index.described)):
        return base

    def build() -> Fitted:
        return _gridded(place(base, index.facts, index.described))

    placed = index.derived(f"placed {name}", Fitted, build, needs=needs, settings=base.origin)
    return with_patches(base, placed)


def _folded(index: BackedIndex, name: str) -> Any:
    signal, base = SIGNALS[name], fitted(index.base, name)
    if is_placed(index, name):
        return _placed(index, name, base)
    if not signal.folds:
        lent = base.views and not fitted(index.own, name).views
        return base if lent else _fitted_to_all(index, name)

    def build() -> Fitted:
        own = fitted(index.own, name)
        return patches(index, own, fitted(index.subjects, name), base) if own.views else Fitted([])

    return with_patches(base, index.derived(f"folded {name}", Fitted, build, needs=signal.needs))


def fitted(index: Index, name: str) -> Any:
    """A signal's model, of its `model_type`."""
    if isinstance(index, GuestIndex):
        return index.held(f"{name} signal", lambda: _placed(index, name, fitted(index.host, name)))
    if backed := folded(index):
        return index.held(f"{name} signal", lambda: _folded(backed, name))
    return _fitted_to_all(index, name)


def method_names() -> list[str]:
    from bandkin.signals.links.methods import METHODS

    return list(METHODS)


def method_model(index: Index, name: str) -> Fitted:
    """A link method's model: one view, or none if there are no links."""
    from bandkin.signals.links.methods import METHODS

    if name not in METHODS:
        raise InputError(f'There is no method "{name}". Choose from: {", ".join(METHODS)}.')
    return index.derived(
        f"{name} method", Fitted, lambda: _gridded(METHODS[name](index.facts)), needs=("links",)
    )


def coverage(index: Index) -> dict[str, Array]:
    """For each signal, whether each artist has its evidence."""
    covered = {name: np.zeros(len(index.facts.artists), bool) for name in signal_names(index.facts)}
    for name, mask in covered.items():
        for view in fitted(index, name).views:
            mask[view.members] = True
    return covered
