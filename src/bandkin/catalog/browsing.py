"""Seeing what a catalogue holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bandkin.catalog.base import CatalogBase
from bandkin.errors import InputError
from bandkin.store import location

if TYPE_CHECKING:
    from bandkin.analysis.overview import Info, Match
    from bandkin.results import Table


class BrowsingMethods(CatalogBase):
    def search(self, text: str, *, n: int = 10) -> Table[Match]:
        """Artists whose name, alias or id is like `text`, the best match first."""
        from bandkin.analysis.overview import matching

        if n < 1:
            raise InputError(f"Ask for at least one match, not {n}.")
        return matching(self._index(), text, n)

    def info(self) -> Info:
        """How many artists each signal covers, and what would improve the results most."""
        from bandkin.analysis.overview import info

        return info(self._index(), is_starter=not location.stamp(self.folder))
