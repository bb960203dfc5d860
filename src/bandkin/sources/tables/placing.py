"""The tables of a file, each without its trimmings and with its layout."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.sources.libraries.tables import as_export, with_plain_headers
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.blocks import blocks_of
from bandkin.sources.tables.formats import read_grids
from bandkin.sources.tables.grid import Grid, as_text, shortened
from bandkin.sources.tables.headers import describes_artists, role_of
from bandkin.sources.tables.networks import with_named_ends
from bandkin.sources.tables.roles import UnplacedError, holds_nodes
from bandkin.sources.tables.trimming import trimmed

Found = TypeVar("Found")


def _columns(grid: Grid, *roles: str) -> list[int]:
    return [at for at, header in enumerate(grid.headers) if role_of(header) in roles]


def _only_has_names(grid: Grid) -> bool:
    """Whether nothing says that the column "Name" is of artists, and not of shows or agents."""
    return bool(_columns(grid, "name")) and not (
        _columns(grid, "artist", "source")
        or describes_artists(grid.headers)
        or role_of(grid.part) == "artist"
        or holds_nodes(grid)
    )


def _without_strangers(grids: list[Grid]) -> list[Grid]:
    """Beside tables of artists, a table of mere names must be like one or share a name with one."""
    doubtful = set(filter(_only_has_names, grids))
    sure = [
        grid
        for grid in grids
        if grid not in doubtful and _columns(grid, "artist", "name", "source")
    ]
    # Unlike a workbook's sheets, the lists of a document may as well be each artist's albums.
    if not sure and len(doubtful) > 1 and not grids[0].guarded:
        raise InputError(
            f"{grids[0].file} has several lists of names, and does not say whose they are. Import "
            "it with --column artist=name if all are artists, or choose a list with --sheet: "
            f"{shortened(', '.join(grid.part for grid in grids))}."
        )

    def belongs(grid: Grid) -> bool:
        names = as_text(grid.columns[_columns(grid, "name")[0]]).drop_null()
        return any(grid.headers == other.headers for other in sure) or any(
            pc.is_in(as_text(other.columns[column]), names).true_count
            for other in sure
            for column in _columns(other, "artist", "name", "source", "target")
        )

    return [grid for grid in grids if not (grid in doubtful and sure) or belongs(grid)]


def _tables_on(sheet: Grid, options: ReadOptions) -> list[Grid]:
    sheet = as_export(sheet, options)
    if sheet.export:
        return [sheet]
    return [with_plain_headers(trimmed(block, options.kind), options) for block in blocks_of(sheet)]


def place_tables(
    path: Path,
    options: ReadOptions,
    place: Callable[[Grid], Found],
    *,
    beside: Sequence[Path] = (),
) -> tuple[list[Found], list[str]]:
    """What `place` makes of the tables that it can make sense of, and the other parts' names."""
    grids = [grid for sheet in read_grids(path, options) for grid in _tables_on(sheet, options)]
    grids = [grid for grid in grids if grid.headers or len(grid)]
    if not grids:
        raise InputError(f"{path} is empty. Export or save it again.")
    # Beside a proper table, a sheet with no header is somebody's notes.
    headed = [grid for grid in grids if grid.headers] or grids[:1]
    placed, read, errors = [], set(), []
    for grid in headed if options.columns else _without_strangers(headed):
        try:
            placed.append(place(with_named_ends(grid, headed, beside, options)))
            read.add(grid.label)
        except UnplacedError as error:
            errors.append(error)
    if not placed:
        raise errors[0]
    if len(grids) > 1 and not headed[0].headers:
        names = ", ".join(grid.part for grid in grids)
        raise InputError(f"No part of {path} has a header. Choose one with --sheet: {names}.")
    return placed, [grid.label for grid in grids if grid.label not in read]
