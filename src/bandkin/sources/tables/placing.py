"""The tables of a file, each without its trimmings and with its layout."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.exportify import in_english
from bandkin.sources.tables.formats import read_grids
from bandkin.sources.tables.grid import Grid, as_text, matches
from bandkin.sources.tables.headers import FRAME, filled
from bandkin.sources.tables.roles import UnplacedError

Found = TypeVar("Found")

_FOOTER = re.compile(
    r"(?:sources?|notes?|exported|generated|updated|downloaded)(?::| (?:on|at|by|from)\b)"
    r"|©|\(\d+ rows?\)",
    re.IGNORECASE,
)
_FOOTER_ROWS = 10


def _without_footer(grid: Grid) -> Grid:
    tail = [as_text(cells[max(0, len(grid) - _FOOTER_ROWS) :]) for cells in grid.columns]
    rows = len(grid)
    for row in reversed(list(zip(*(cells.to_pylist() for cells in tail), strict=True))):
        cells = filled([cell or "" for cell in row])
        if len(cells) > 1 or (cells and not _FOOTER.match(cells[0])):
            break
        rows -= 1
    return replace(grid, columns=[cells[:rows] for cells in grid.columns])


def _without_repeated_headers(grid: Grid) -> Grid:
    """Files that were joined end to end repeat their header, and a list may have comments."""
    if len(grid.columns) == 1 and grid.headers is None:
        return grid.where(pc.invert(matches(as_text(grid.columns[0]), rf"^{FRAME}")))
    repeats = None
    for header, cells in zip(grid.headers or [], grid.columns, strict=False):
        if header.strip() and len(grid.columns) > 1:
            text = as_text(cells)
            same = pc.and_kleene(pc.starts_with(text, header.strip()), text.is_valid())
            repeats = same if repeats is None else pc.and_(repeats, same)
            if not repeats.true_count:
                break
    return grid if repeats is None else grid.where(pc.invert(repeats))


def place_tables(
    path: Path, options: ReadOptions, place: Callable[[Grid], Found]
) -> tuple[list[tuple[Grid, Found]], list[str]]:
    """The tables that `place` can make sense of, with its answers, and the other sheets' names."""
    grids = [in_english(grid) for grid in read_grids(path, options)]
    grids = [_without_repeated_headers(_without_footer(grid)) for grid in grids]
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
