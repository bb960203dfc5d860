"""Excel and OpenDocument workbooks: a grid for each visible sheet."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetVisibleEnum,
)

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.documents import grid_of_rows
from bandkin.sources.tables.grid import Grid, cell_text, check_size
from bandkin.sources.tables.headers import header_key, vocabulary
from bandkin.sources.tables.xlsx import Cell, check_extents, percent_cells


def _chosen_sheets(workbook: CalamineWorkbook, wanted: str | None, file: str) -> list[str]:
    names = workbook.sheet_names
    if wanted is None:
        sheets = workbook.sheets_metadata
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    named = numbered | {name.strip().casefold(): name for name in names}
    if name := named.get(wanted.strip().casefold()):
        return [name]
    raise InputError(f'{file} has no sheet "{wanted}". Give --sheet one of: {", ".join(names)}.')


def _as_shown(
    sheet: CalamineSheet, start: Cell, percents: set[Cell], merges: list[tuple[Cell, Cell]]
) -> list[list[Any]]:
    """A sheet's rows, with 45% as 45, and a cell that is merged downwards in each of its rows."""
    rows: list[list[Any]] = sheet.to_python(empty_as_none=True)
    down, across = range(start[0], start[0] + len(rows)), range(start[1], start[1] + len(rows[0]))
    for row, column in percents:
        if row in down and column in across:
            cells, at = rows[row - down.start], column - across.start
            # A number that was pasted as text counts too.
            with suppress(ValueError):
                cells[at] = float(f"{100 * float(cell_text(cells[at])):.15g}")
    for (top, left), (bottom, right) in merges:
        # A cell that is merged with its neighbour is a title, and one in the header is no fact.
        if left == right and left in across and top in down:
            first, *others = rows[top - down.start : bottom - down.start + 1]
            at = left - across.start
            if header_key(cell_text(first[at])) not in vocabulary():
                for cells in others:
                    cells[at] = first[at]
    return rows


def read_workbook(data: bytes, options: ReadOptions, *, file: str) -> list[Grid]:
    percents: dict[str, set[Cell]] = {}
    has_merges = True

    def grids(workbook: CalamineWorkbook) -> Iterator[Grid]:
        for name in _chosen_sheets(workbook, options.sheet, file):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
            if sheet.start is not None:
                check_size(f"{file} ({name})", sheet.height, sheet.width, limits.SHEET_CELLS)
                merges = sheet.merged_cell_ranges if has_merges else []
                rows = _as_shown(sheet, sheet.start, percents.get(name, set()), merges)
                grid = grid_of_rows(rows, options, file=file)
                first_row = grid.first_row + sheet.start[0]
                yield replace(grid, part=name, first_row=first_row, guarded=True)

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_extents(archive, file)
                percents = percent_cells(archive)
                # calamine cannot tell those of an OpenDocument file.
                has_merges = "content.xml" not in archive.namelist()
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return list(grids(workbook))
    except PasswordError:
        raise InputError(f"{file} has a password. Save a copy without one.") from None
    except (CalamineError, ParseError) as error:
        raise InputError(
            f"{file} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
