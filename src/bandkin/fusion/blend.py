"""From the signals and weights that a user chooses to the views that answer."""

from collections.abc import Iterable, Mapping

from bandkin.errors import InputError
from bandkin.fusion.assembly import has_descriptions, parts_of
from bandkin.fusion.models import method_model
from bandkin.fusion.parts import Blend, Part
from bandkin.index.snapshot import Index
from bandkin.signals.links.signal import SIGNAL as LINKS
from bandkin.signals.registry import signal_names
from bandkin.signals.text.signal import SIGNAL as TEXT

__all__ = ["Blend", "blend_of", "stored_weights"]

_HEAVIEST = 1000.0


def _checked(index: Index, names: Iterable[str]) -> list[str]:
    names, known = list(names), signal_names(index.facts)
    for name in names:
        if name not in known:
            raise InputError(f'There is no signal "{name}". Choose from: {", ".join(known)}.')
    return names


def stored_weights(index: Index) -> dict[str, float]:
    """The factors that `evaluate similar --tune` kept."""
    stored = index.facts.settings.sections.get("weights", {})
    return {
        name: float(value) for name, value in stored.items() if name in signal_names(index.facts)
    }


def _factors(
    index: Index, signals: Iterable[str] | None, weights: Mapping[str, float]
) -> dict[str, float]:
    chosen = _checked(index, signals or signal_names(index.facts))
    for name in _checked(index, weights):
        weight = weights[name]
        if not (isinstance(weight, int | float) and 0 <= weight <= _HEAVIEST):
            raise InputError(
                f"The weight of {name} is {weight}. Give a number from 0 to {_HEAVIEST:g}."
            )
    factors = stored_weights(index) | dict(weights)
    kept = {name: factors.get(name, 1.0) for name in signal_names(index.facts) if name in chosen}
    if not any(kept.values()):
        raise InputError("Every chosen signal has a weight of 0. Give one a weight above 0.")
    return {name: factor for name, factor in kept.items() if factor}


def blend_of(
    index: Index,
    *,
    signals: Iterable[str] | None = None,
    weights: Mapping[str, float] | None = None,
    method: str | None = None,
) -> Blend:
    """The given signals (default: all), each at a factor of its usual weight; or a link method."""
    if method is not None:
        if weights or set(_checked(index, signals or ())) - {LINKS.name}:
            raise InputError("A method uses links alone. Leave out --signal and --weight.")
        views = method_model(index, method).views
        parts = [
            Part(index, view, f"method {method}", LINKS.needs, (LINKS.name,)) for view in views
        ]
        return Blend(index, parts, {LINKS.name: 1.0}, method)
    factors = _factors(index, signals, weights or {})
    parts = parts_of(index, list(factors))
    filled = None
    if TEXT.name in factors and has_descriptions(index):
        from bandkin.fusion.described.background import background
        from bandkin.fusion.described.stand_ins import stand_ins

        parts, filled = parts + stand_ins(index), background(index)
    present = {name: factors[name] for part in parts for name in part.signals}
    return Blend(index, parts, present or factors, background=filled)
