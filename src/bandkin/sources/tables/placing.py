"""The tables of a file, each without its trimmings and with its layout."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.exportify import in_english
from bandkin.sources.tables.formats import read_grids
from bandkin.sources.tables.grid import Grid
from bandkin.sources.tables.roles import UnplacedError
from bandkin.sources.tables.trimming import trimmed

Found = TypeVar("Found")


def place_tables(
    path: Path, options: ReadOptions, place: Callable[[Grid], Found]
) -> tuple[list[tuple[Grid, Found]], list[str]]:
    """The tables that `place` can make sense of, with its answers, and the other sheets' names."""
    grids = [in_english(trimmed(grid)) for grid in read_grids(path, options)]
    grids = [grid for grid in grids if grid.headers or len(grid)]
    if not grids:
        raise InputError(f"{path} is empty. Export or save it again.")
    placed, errors = [], []
    # Beside a proper table, a sheet with no header is somebody's notes.
    for grid in [grid for grid in grids if grid.headers] or grids[:1]:
        try:
            placed.append((grid, place(grid)))
        except UnplacedError as error:
            errors.append(error)
    if not placed:
        raise errors[0]
    if len(grids) > 1 and placed[0][0].headers is None:
        names = ", ".join(grid.part for grid in grids)
        raise InputError(f"No part of {path} has a header. Choose one with --sheet: {names}.")
    read = {grid.part for grid, _ in placed}
    return placed, [grid.part for grid in grids if grid.part not in read]
