"""Questions about the graph of links: chains, distances and embeddings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bandkin import progress
from bandkin.catalog.base import ArtistList, CatalogBase, PathLike
from bandkin.errors import InputError
from bandkin.index import lookup
from bandkin.results import Table

if TYPE_CHECKING:
    from bandkin.analysis.distances import Distances
    from bandkin.analysis.embeddings import Embeddings
    from bandkin.analysis.paths import Step


class GraphMethods(CatalogBase):
    def path_between(self, first: str, second: str) -> Table[Step]:
        """A shortest chain of links from one artist to another, whatever their direction.

        The table is empty if no chain joins the two.
        """
        from bandkin.analysis.paths import Step, steps_between

        index = self._index()
        steps = steps_between(index, lookup.find(index, first), lookup.find(index, second))
        if not steps:
            progress.note(f'No chain of links joins "{first}" and "{second}".')
        return Table(Step, steps)

    def distances(
        self, output: PathLike, *, among: ArtistList | None = None, scheduler: str | None = None
    ) -> Distances:
        """Write the hops between all pairs of artists to a `.npy` file, and list its rows.

        The file holds uint8 counts, and 255 where there is no route. `among` limits the rows and
        columns, not the routes. `scheduler` is the address of a Dask cluster to do the work on.
        """
        from bandkin.analysis.distances import all_pairs

        index = self._index()
        if among is None:
            artists = np.arange(len(index.facts.artists))
        elif not len(artists := self._artists_in(index, among)):
            raise InputError("The list names no artist of the catalogue. Check it with `search`.")
        return all_pairs(index, artists, Path(output).expanduser(), scheduler=scheduler)

    def embeddings(self, *, method: str | None = None) -> Embeddings:
        """A vector for each linked artist, made from hop counts.

        `method` is "embedding" (the default), "pca", "autoencoder" or "distances".
        """
        from bandkin.analysis.embeddings import Embeddings
        from bandkin.analysis.paths import link_graph
        from bandkin.index import fusion

        index = self._index()
        model = fusion.method_model(index, method or "embedding")
        link_graph(index)
        view, names = model.views[0], index.facts.artists.names
        assert view.dense is not None
        return Embeddings([names[artist] for artist in view.members.tolist()], view.dense)
