"""Reading JSON in which any field may be missing, null, or of another type than documented."""

import math
from typing import Any

Entity = dict[str, Any]


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any, *keys: str) -> str:
    found = dig(value, *keys)
    # JSON can spell half of a surrogate pair, which cannot be stored.
    return found.encode(errors="replace").decode().strip() if isinstance(found, str) else ""


def number(value: Any, *keys: str) -> float | None:
    try:
        found = float(dig(value, *keys))
    except (TypeError, ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None


def listed(value: Any, *keys: str) -> list[Any]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def entities(value: Any, *keys: str) -> list[Entity]:
    """The objects in a list, without the nulls."""
    return [entry for entry in listed(value, *keys) if isinstance(entry, dict)]
