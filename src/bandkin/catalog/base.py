"""What every family of `Catalog` methods shares: the folder, the index and the way to write."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from bandkin import progress
from bandkin.errors import InputError
from bandkin.files import expanded
from bandkin.index import lookup
from bandkin.index.refresh import IndexKeeper
from bandkin.store import location

if TYPE_CHECKING:
    from bandkin.arrays import Array
    from bandkin.index.snapshot import Index
    from bandkin.sources.records import Delivery
    from bandkin.store.summary import ImportSummary

PathLike = str | os.PathLike[str]
# A table with an `artist` column, or the names themselves.
ArtistList = PathLike | Iterable[str]

_NAMES_SHOWN = 5


class CatalogBase:
    def __init__(self, path: PathLike | None = None) -> None:
        """Open the catalogue in a folder, which the first import creates.

        The default is `BANDKIN_CATALOG`, or else the platform's user data folder.
        """
        path = path or os.environ.get("BANDKIN_CATALOG")
        if not path:
            import platformdirs

            path = platformdirs.user_data_path("bandkin")
        self.folder = expanded(path).absolute()
        if self.folder.is_file():
            raise InputError(
                f"{self.folder} is a file, but a catalogue is a folder. Name a folder."
            )
        self._keeper = IndexKeeper(self.folder)

    def __repr__(self) -> str:
        return f"Catalog({str(self.folder)!r})"

    @property
    def _cache(self) -> Path:
        """Where long scans and fetches save their work as they go."""
        return self.folder / "cache"

    def _reading(self) -> IndexKeeper:
        """The keeper of the catalogue that answers: this one, or the starter until it exists."""
        keeper = self._keeper
        if location.stamp(self.folder):
            if keeper.catalog != self.folder:
                keeper = IndexKeeper(self.folder)
        elif keeper.catalog == self.folder:
            from bandkin.catalog.starter import starter_catalog

            progress.note(
                f"No catalogue in {self.folder} yet: using the model-labelled starter catalogue."
            )
            keeper = IndexKeeper(starter_catalog())
        self._keeper = keeper
        return keeper

    def _index(self) -> Index:
        """The current index. Call it once per query, so that the answer is of one state."""
        return self._reading().current()

    def _store(self, deliveries: Iterable[Delivery]) -> ImportSummary:
        """Store deliveries in one transaction. The catalogue is held only once all are read."""
        from bandkin.store import importing

        return importing.store_deliveries(self.folder, deliveries)

    def _remember(self, section: str, values: Mapping[str, str | None]) -> None:
        """Store choices of the user's; None forgets one. They come back in `Facts.settings`."""
        from bandkin.store import editing

        editing.remember(self.folder, section, values)

    def _artists_in(self, index: Index, listed: ArtistList) -> Array:
        """The numbers of the listed artists, ascending. Unknown names get a note."""
        if isinstance(listed, str | os.PathLike):
            from bandkin.sources.tables.lists import read_names

            origin, names = str(listed), read_names(Path(listed))
        else:
            origin, names = "the list", list(listed)
        found, unknown = lookup.find_all(index.facts.artists, names)
        if unknown:
            some = ", ".join(f'"{name}"' for name in unknown[:_NAMES_SHOWN])
            progress.note(f"{len(unknown):,} of {origin} not in the catalogue, such as {some}.")
        return found
