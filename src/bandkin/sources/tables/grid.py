"""A table as named columns, whatever format it came in.

Nothing here hands Arrow a Python value, because Arrow then imports pandas, which would double the
time that a query takes to read a short list.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from bandkin import limits
from bandkin.errors import InputError

_SPACES = " \t\r\n\0\xa0\u2009\u202f\u3000\ufeff\u200b"


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid:
    # The file, as messages name it, and the sheet or member of an archive, if there are several.
    file: str
    part: str = ""
    # The title or the place of one of several tables on a sheet.
    block: str = ""
    # Empty for a bare list.
    headers: list[str]
    # The row above the header.
    above: list[str] = field(default_factory=list)
    # Text, unless the format says that a column holds numbers or lists.
    columns: list[pa.Array]
    # The first row's number, as a spreadsheet would show it.
    first_row: int = 1
    # For delimited text only.
    separator: str = ""
    # Whether a leading apostrophe may be there to keep a spreadsheet from running the cell.
    guarded: bool = False
    # The original position of each row, once some are left out.
    positions: pa.Array | None = None
    # How many of the last columns come from another table, and sentences for the summary.
    added: int = 0
    notes: tuple[str, ...] = ()
    # Which known export it is, how many rows that left out and why, and its plays by row.
    export: str = ""
    skipped: Mapping[str, int] = field(default_factory=dict)
    plays: pa.Table | None = None

    @property
    def label(self) -> str:
        """Which of its file's tables this is."""
        return ", ".join(filter(None, (self.part, self.block)))

    @property
    def origin(self) -> str:
        return f"{self.file} ({self.label})" if self.label else self.file

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def own_headers(self) -> list[tuple[int, str]]:
        """The file's own columns that have a header, each with it."""
        own = self.headers[: len(self.columns) - self.added]
        return [(at, header) for at, header in enumerate(own) if header.strip()]

    def header(self, column: int) -> str:
        return self.headers[column] if self.headers else ""

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """A few rows as trimmed text."""
        columns = (as_text(cells[max(0, start) : stop]).to_pylist() for cells in self.columns)
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]

    def row_number(self, row: int) -> int:
        return self.first_row + (row if self.positions is None else self.positions[row].as_py())

    def error(self, row: int, column: int, problem: str) -> InputError:
        where = f', column "{shortened(self.header(column))}"' if self.header(column) else ""
        return InputError(f"{self.origin}, row {self.row_number(row)}{where}: {problem}")

    def where(self, keep: pa.Array) -> Grid:
        """The rows for which `keep` is true."""
        if keep.true_count == len(self):
            return self
        rows = pc.indices_nonzero(keep)
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            positions=rows if self.positions is None else self.positions.take(rows),
        )

    def filled_rows(self) -> pa.Array:
        """Which rows have something in some cell."""
        return reduce(pc.or_, (as_text(cells).is_valid() for cells in self.columns))

    def check_lengths(
        self, column: int, cells: pa.Array, limit: int, what: str, *, rows: pa.Array | None = None
    ) -> None:
        """Refuse the table if one of `cells` is too long. They are one a row, or else in `rows`."""
        if (pc.max(pc.binary_length(cells)).as_py() or 0) <= limit:
            return
        lengths = pc.utf8_length(cells)
        longest = pc.max(lengths)
        if longest.as_py() > limit:
            at = first(pc.equal(lengths, longest))
            raise self.error(
                at if rows is None else rows[at].as_py(),
                column,
                f"{what} has {longest.as_py():,} characters, and the limit is {limit:,}. "
                "Shorten it, or look for a missing quote.",
            )


def shortened(text: str) -> str:
    """A cell as a message quotes it."""
    line = " ".join(text[:200].split())
    return line if len(line) <= 60 else f"{line[:59]}…"


def check_size(origin: str, rows: int, columns: int, limit: int) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise InputError(
            f"{origin} has {columns:,} columns, and the limit is {limits.TABLE_COLUMNS:,}. "
            "Keep the columns that you need."
        )
    if rows * columns > limit:
        raise InputError(
            f"{origin} spans {rows * columns:,} cells, and the limit is {limit:,}. "
            "Delete stray rows and columns, or split it into several files."
        )


def chosen_part(names: Sequence[str], wanted: str, file: str) -> str:
    """The sheet, member or list that --sheet names or numbers."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    named = numbered | {name.strip().casefold(): name for name in names}
    if name := named.get(wanted.strip().casefold()):
        return name
    raise InputError(f'{file} has no sheet "{wanted}". Give --sheet one of: {", ".join(names)}.')


def as_one_cell(data: bytes, kind: pa.DataType) -> pa.Array:
    """A whole file as the only cell of a `large_binary` or `large_string` array, uncopied."""
    offsets = pa.py_buffer(bytes(8) + len(data).to_bytes(8, "little"))
    return pa.Array.from_buffers(kind, 1, [None, offsets, pa.py_buffer(data)])


def first(mask: pa.Array) -> int:
    """The position of the first true value."""
    return pc.indices_nonzero(mask)[0].as_py()


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    """Which cells an RE2 pattern is found in; false for missing ones."""
    return pc.and_kleene(pc.match_substring_regex(cells, pattern), pc.is_valid(cells))


def without(cells: pa.Array, unwanted: pa.Array) -> pa.Array:
    """The cells, with the unwanted ones missing."""
    if not unwanted.true_count:
        return cells
    return pc.if_else(unwanted, pa.nulls(len(cells), cells.type), cells)


def bytes_of(cells: pa.Array) -> npt.NDArray[np.uint8]:
    """The bytes of a text column, end to end. One look at them can spare a search of each cell."""
    _, offsets, data = cells.buffers()
    if not (len(cells) and data):
        return np.empty(0, np.uint8)
    ends = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return np.frombuffer(data, np.uint8)[ends[0] : ends[-1]]


def as_text(cells: pa.Array) -> pa.Array:
    """Any column as trimmed text, with blank cells missing."""
    if pa.types.is_list(cells.type):
        cells = column_of(cells.to_pylist())
    cells = cells.cast(pa.string())
    # Taken as signed, the bytes of every kind of space are at most that of " ".
    if bytes_of(cells).view(np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim(cells, _SPACES)
    return without(cells, pc.invert(pc.binary_length(cells).cast(pa.bool_())))


def cell_text(value: Any) -> str:
    """One value of a workbook or a JSON document as text."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # With exactly three decimals, a true number would look like one with grouped digits.
        text = repr(value)
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def column_of(values: Sequence[Any]) -> pa.Array:
    """Python values as a column: of numbers if they all are, else of text."""
    types = set(map(type, values)) - {type(None)}
    if types and types <= {int, float}:
        try:
            return pa.array(values, pa.float64())
        except (pa.ArrowInvalid, OverflowError):
            pass  # Whole numbers too long for a float, such as ids.
    return pa.array(values if types <= {str} else list(map(cell_text, values)), pa.string())
