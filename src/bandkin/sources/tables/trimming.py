"""What people put around and between the rows of a table: footers, bullets, further headers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import pyarrow.compute as pc

from bandkin.sources.tables.grid import Grid, as_text, matches
from bandkin.sources.tables.headers import FRAME, filled, header_key, vocabulary

_FOOTER = re.compile(
    r"(?:sources?|notes?):|(?:exported|generated|updated|downloaded)(?::| (?:on|at|by|from) )"
    r"|©|\(\d+ rows?\)",
    re.IGNORECASE,
)
_FOOTER_ROWS = 10
_BULLET = r"^(?:[-*•–]|\d+[.)])\s+"


def _rows(grid: Grid, start: int, stop: int) -> list[list[str]]:
    columns = (as_text(cells[max(0, start) : stop]).to_pylist() for cells in grid.columns)
    return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def _without_footer(grid: Grid) -> Grid:
    rows = len(grid)
    for cells in map(filled, reversed(_rows(grid, rows - _FOOTER_ROWS, rows))):
        if len(cells) > 1 or (cells and not _FOOTER.match(cells[0])):
            break
        rows -= 1
    return replace(grid, columns=[cells[:rows] for cells in grid.columns])


def _grouped(groups: list[str], headers: list[str]) -> list[str]:
    """Headers after the names of their groups, each of which spans the blanks to its right."""
    spanned: Iterator[str] = accumulate(groups, lambda left, group: group.strip() or left)
    return [
        f"{span} {header}".strip() if header.strip() else group
        for group, span, header in zip(groups, spanned, headers, strict=True)
    ]


def _with_one_header_row(grid: Grid, headers: list[str]) -> Grid:
    """Join a row of groups, such as "Spotify", with the "Followers" and "Listeners" below it."""
    named = filled(headers)
    if len(set(named)) < len(named) and filled(grid.above):
        groups = (grid.above + [""] * len(headers))[: len(headers)]
        joined = zip(headers, _grouped(groups, headers), strict=True)
        # "Details" above "Artist" would only hide what the column is.
        return replace(
            grid, headers=[old if header_key(old) in vocabulary() else new for old, new in joined]
        )
    for below in _rows(grid, 0, 1):
        fills_gaps = any(
            cell and not above.strip() for above, cell in zip(headers, below, strict=True)
        )
        if fills_gaps and not below[0] and not re.search(r"\d", "".join(below)):
            columns = [cells[1:] for cells in grid.columns]
            return replace(
                grid,
                headers=_grouped(headers, below),
                columns=columns,
                first_row=grid.first_row + 1,
            )
    return grid


def _without_repeated_headers(grid: Grid, headers: list[str]) -> Grid:
    """Files that were joined end to end repeat their header."""
    repeats = None
    for header, cells in zip(headers, grid.columns, strict=True):
        if header.strip() and (repeats is None or repeats.true_count):
            text = as_text(cells)
            same = pc.and_kleene(pc.starts_with(text, header.strip()), text.is_valid())
            repeats = same if repeats is None else pc.and_(repeats, same)
    return grid if repeats is None else grid.where(pc.invert(repeats))


def _bare_names(grid: Grid) -> Grid:
    """A single column without its comments, and without bullets if every line has one."""
    grid = grid.where(pc.invert(matches(as_text(grid.columns[0]), f"^{FRAME}")))
    names = as_text(grid.columns[0])
    if matches(names, _BULLET).true_count == len(names) - names.null_count > 1:
        return replace(grid, columns=[pc.replace_substring_regex(names, _BULLET, "")])
    return grid


def _with_titles_apart(grid: Grid) -> Grid:
    """Charts such as kworb's have "Artist - Title" in one column."""
    headers = list(grid.headers or [])
    for at, header in enumerate(headers):
        if header_key(header) == header_key("Artist and Title"):
            columns = list(grid.columns)
            parts = pc.extract_regex(as_text(columns[at]), "^(?P<artist>.*?) [-–] (?P<title>.*)$")
            headers[at : at + 1], columns[at : at + 1] = ["Artist", "Title"], parts.flatten()
            return replace(grid, headers=headers, columns=columns)
    return grid


def trimmed(grid: Grid) -> Grid:
    grid = _without_footer(grid)
    if grid.headers is None:
        return _bare_names(grid) if len(grid.columns) == 1 else grid
    if len(filled(grid.headers)) < 2:
        return grid
    grid = _with_one_header_row(grid, grid.headers)
    return _with_titles_apart(_without_repeated_headers(grid, grid.headers or []))
