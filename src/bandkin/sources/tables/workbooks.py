"""Excel and OpenDocument workbooks: a grid for each visible sheet."""

import io
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.documents import grid_of_rows
from bandkin.sources.tables.grid import Grid, check_size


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


def _grids(workbook: CalamineWorkbook, options: ReadOptions, file: str) -> Iterator[Grid]:
    for name in _chosen_sheets(workbook, options.sheet, file):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is not None:
            check_size(f"{file} ({name})", sheet.height, sheet.width, limits.SHEET_CELLS)
            grid = grid_of_rows(sheet.to_python(empty_as_none=True), options, file=file)
            yield replace(grid, part=name, first_row=grid.first_row + sheet.start[0], guarded=True)


def read_workbook(data: bytes, options: ReadOptions, *, file: str) -> list[Grid]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return list(_grids(workbook, options, file))
    except PasswordError:
        raise InputError(f"{file} has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(
            f"{file} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
