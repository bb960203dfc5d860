"""Excel and OpenDocument workbooks: a grid for each visible sheet."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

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
from bandkin.sources.tables import percents
from bandkin.sources.tables.documents import grid_of_rows
from bandkin.sources.tables.grid import Grid, cell_text, check_size, chosen_part
from bandkin.sources.tables.headers import role_of
from bandkin.sources.tables.xlsx import Cell, check_extents


def _chosen_sheets(workbook: CalamineWorkbook, wanted: str | None, file: str) -> list[str]:
    if wanted is None:
        sheets = workbook.sheets_metadata
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    return [chosen_part(workbook.sheet_names, wanted, file)]


def _as_shown(
    sheet: CalamineSheet, start: Cell, in_percent: set[Cell], merges: list[tuple[Cell, Cell]]
) -> list[list[Any]]:
    """A sheet's rows, with 45% as 45, and a cell that is merged downwards in each of its rows."""
    rows: list[list[Any]] = sheet.to_python(empty_as_none=True)
    down, across = range(start[0], start[0] + len(rows)), range(start[1], start[1] + len(rows[0]))
    for row, column in in_percent:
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
            if role_of(cell_text(first[at])) is None:
                for cells in others:
                    cells[at] = first[at]
    return rows


def _percent_cells(data: bytes, archive: zipfile.ZipFile | None, file: str) -> percents.Percents:
    try:
        return percents.in_archive(archive, file) if archive else percents.in_old_excel(data)
    except (InputError, MemoryError):
        raise
    # xlrd meets damage with errors of any kind.
    except Exception as error:
        raise CalamineError(f"its number formats are damaged: {error}") from None


def read_workbook(data: bytes, options: ReadOptions, *, file: str) -> list[Grid]:
    def grids(workbook: CalamineWorkbook, archive: zipfile.ZipFile | None) -> Iterator[Grid]:
        in_percent = _percent_cells(data, archive, file)
        # calamine cannot tell those of an OpenDocument file.
        has_merges = not archive or "content.xml" not in archive.namelist()
        for name in _chosen_sheets(workbook, options.sheet, file):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
            if sheet.start is not None:
                check_size(f"{file} ({name})", sheet.height, sheet.width, limits.SHEET_CELLS)
                merges = sheet.merged_cell_ranges if has_merges else []
                rows = _as_shown(sheet, sheet.start, in_percent.get(name, set()), merges)
                grid = grid_of_rows(rows, options, file=file)
                first_row = grid.first_row + sheet.start[0]
                yield replace(grid, part=name, first_row=first_row, guarded=True)

    # An XLS file may hold its theme as an archive, so only the first bytes tell.
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    try:
        if archive:
            check_extents(archive, file)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return list(grids(workbook, archive))
    except PasswordError:
        raise InputError(f"{file} has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(
            f"{file} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
