"""Excel and OpenDocument workbooks: a grid for each visible sheet."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.documents import grid_of_rows
from bandkin.sources.tables.grid import Grid, check_size

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_CHUNK_BYTES = 1 << 22


def _check_extents(archive: zipfile.ZipFile, file: str) -> None:
    """Refuse a sheet with a cell far out, before calamine takes memory for the whole rectangle."""
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            letters: set[bytes] = set()
            rows = 0
            with archive.open(member) as sheet:
                chunk = b""
                while more := sheet.read(_CHUNK_BYTES):
                    chunk = chunk[-200:] + more
                    if cells := _FILLED_CELL.findall(chunk):
                        letters.update(column for column, _ in cells)
                        rows = max(rows, int(cells[-1][1]))
            check_size(file, rows, max(map(_column_number, letters), default=0), limits.SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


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
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_extents(archive, file)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return list(_grids(workbook, options, file))
    except PasswordError:
        raise InputError(f"{file} has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(
            f"{file} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
