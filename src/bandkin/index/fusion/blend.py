"""Which views a query draws on, and how much each counts."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.index.fusion import scene
from bandkin.index.fusion.models import fitted, method_model
from bandkin.index.fusion.proposals import Finder, build_finder
from bandkin.index.fusion.scales import Scale, calibrate
from bandkin.index.snapshot import Index
from bandkin.signals.contract import Fitted, View
from bandkin.signals.registry import SIGNALS

_HEAVIEST = 1000.0


@dataclass(frozen=True, eq=False)
class Part:
    """A view, with what the index keeps about it."""

    index: Index
    view: View
    # Names the view in the index.
    label: str
    needs: tuple[str, ...]
    # The signals that the view speaks for, and the share of each: the scene has several.
    signals: Mapping[str, float]
    is_scene: bool = False

    @cached_property
    def scale(self) -> Scale:
        return self.index.derived(
            "scales",
            Scale,
            lambda: calibrate(self.view, sharpen=self.is_scene),
            needs=self.needs,
            settings=self.label,
        )

    @cached_property
    def finder(self) -> Finder:
        return self.index.derived(
            "shortlists",
            Finder,
            lambda: build_finder(self.view),
            needs=self.needs,
            settings=self.label,
        )


@dataclass(frozen=True, eq=False)
class Blend:
    index: Index
    parts: list[Part]
    # Each signal in use, and the factor on its usual weight.
    weights: dict[str, float]
    # A link method ranks by its cosine alone.
    method: str | None = None

    def weight(self, part: Part) -> float:
        factors = (share * self.weights[signal] for signal, share in part.signals.items())
        return part.view.weight * sum(factors)

    @cached_property
    def covered(self) -> Array:
        """Whether each artist has any of this evidence."""
        covered = np.zeros(len(self.index.facts.artists), bool)
        for part in self.parts:
            covered[part.view.members] = True
        return covered


def _checked(names: Iterable[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in SIGNALS:
            raise InputError(f'There is no signal "{name}". Choose from: {", ".join(SIGNALS)}.')
    return names


def stored_weights(index: Index) -> dict[str, float]:
    """The factors that `evaluate similar --tune` kept."""
    stored = index.facts.settings.sections.get("weights", {})
    return {name: float(value) for name, value in stored.items() if name in SIGNALS}


def _factors(
    index: Index, signals: Iterable[str] | None, weights: Mapping[str, float] | None
) -> dict[str, float]:
    chosen = _checked(signals or SIGNALS)
    for name in _checked(weights or {}):
        weight = (weights or {})[name]
        if not (isinstance(weight, int | float) and math.isfinite(weight)) or not (
            0 <= weight <= _HEAVIEST
        ):
            raise InputError(
                f"The weight of {name} is {weight}. Give a number from 0 to {_HEAVIEST:g}."
            )
    factors = stored_weights(index) | dict(weights or {})
    kept = {name: factors.get(name, 1.0) for name in SIGNALS if name in chosen}
    if not any(kept.values()):
        raise InputError("Every chosen signal has a weight of 0. Give one a weight above 0.")
    return {name: factor for name, factor in kept.items() if factor}


def _scene_parts(index: Index, parts: list[Part]) -> list[Part]:
    joined = [part for part in parts if part.view.scene_weight]
    if not joined:
        return []
    signals = list(dict.fromkeys(signal for part in joined for signal in part.signals))
    needs = tuple(topic for part in joined for topic in part.needs)
    model = index.derived(
        "scene",
        Fitted,
        lambda: scene.embed([part.view for part in joined], len(index.facts.artists)),
        needs=needs,
        settings=signals,
    )
    shares = dict.fromkeys(signals, 1 / len(signals))
    return [Part(index, view, f"scene {signals}", needs, shares, True) for view in model.views]


def blend_of(
    index: Index,
    *,
    signals: Iterable[str] | None = None,
    weights: Mapping[str, float] | None = None,
    method: str | None = None,
) -> Blend:
    """The given signals (default: all), each at a factor of its usual weight; or a link method."""
    if method is not None:
        if weights or set(_checked(signals or ())) - {"links"}:
            raise InputError("A method uses links alone. Leave out --signal and --weight.")
        links = {"links": 1.0}
        views = method_model(index, method).views
        parts = [Part(index, view, f"method {method}", ("links",), links) for view in views]
        return Blend(index, parts, links, method)
    factors = _factors(index, signals, weights)
    parts = [
        Part(index, view, f"{name} view {view.name}", SIGNALS[name].needs, {name: 1.0})
        for name in factors
        for view in fitted(index, name).views
    ]
    present = {name: factors[name] for part in parts for name in part.signals}
    return Blend(index, parts + _scene_parts(index, parts), present or factors)
