"""Every signal by name, from the most telling to the least. A new signal is added here."""

from typing import Any

from bandkin.signals import features, links, lyrics, sound, tags
from bandkin.signals.contract import Signal

SIGNALS: dict[str, Signal[Any]] = {
    module.SIGNAL.name: module.SIGNAL for module in (tags, links, features, sound, lyrics)
}
