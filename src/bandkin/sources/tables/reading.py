"""One table being read: its columns by role, as text, numbers, dates or lists."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from bandkin import limits
from bandkin.names.ids import ID_SCHEMES
from bandkin.names.metrics import is_audience
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables import dates
from bandkin.sources.tables.cells import (
    NO_VALUE,
    map_distinct,
    names_in,
    plain_text,
    split_lists,
    tidied,
)
from bandkin.sources.tables.grid import Grid, as_text, first, matches, shortened
from bandkin.sources.tables.headers import header_key
from bandkin.sources.tables.numbers import Spellings, finite
from bandkin.sources.tables.people import Ids, People, parse_ids
from bandkin.sources.tables.roles import find_layout

_SAMPLE_ROWS = 500


class Reading:
    """Hands out columns, and keeps account of what was used, who is named and what was left out."""

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self.grid = grid
        self.kind, self.roles = find_layout(grid, options)
        self.options = options
        # Whether the file has other tables of the same kind.
        self.has_siblings = False
        self.people = People()
        # Sentences for the summary, and counts by reason.
        self.understood: list[str] = []
        self.skipped = Counter(grid.skipped)
        self.used: set[int] = set()
        self.is_added_up = False
        self._texts: dict[str, tuple[Grid, pa.Array]] = {}

    def __len__(self) -> int:
        return len(self.grid)

    def has(self, *roles: str) -> bool:
        return all(role in self.roles for role in roles)

    def column(self, role: str) -> int:
        return self.roles[role][0]

    def columns(self, *roles: str) -> list[int]:
        """Every column that has one of these roles."""
        return [column for role in roles for column in self.roles.get(role, ())]

    def key(self, role: str) -> str:
        """The header of a role's column, as the vocabulary spells it."""
        return header_key(self.grid.header(self.column(role))) if self.has(role) else ""

    def named(self, columns: Iterable[int]) -> str:
        """Some columns' headers, for a sentence."""
        headers = [shortened(self.grid.header(column)) for column in columns]
        return ", ".join(headers[:14]) + (f" and {len(headers) - 14} more" * (len(headers) > 14))

    def unplaced(self) -> list[int]:
        """The file's own headed columns that have no role and are not used yet."""
        taken = self.used.union(*self.roles.values())
        return [at for at, _ in self.grid.own_headers if at not in taken]

    def skip(self, reason: str, count: int) -> None:
        if count:
            self.skipped[reason] += count

    def keep(self, wanted: pa.Array, reason: str) -> None:
        """Leave out the other rows, and count those among them that are not blank."""
        if wanted.false_count:
            self.skip(reason, self.grid.where(pc.invert(wanted)).filled_rows().true_count)
            self.grid = self.grid.where(wanted)

    def require(self, role: str) -> None:
        """Leave out the rows that have nothing for this role."""
        self.keep(self.text(role).is_valid(), f"rows with no {role}")

    def plain(self, role: str, then: Callable[[pa.Array], pa.Array] | None = None) -> pa.Array:
        """A role's cells, trimmed and `then` changed; all missing if there is no such column."""
        if not self.has(role):
            return pa.nulls(len(self), pa.string())
        self.used.add(self.column(role))
        return plain_text(self.grid, self.column(role), then)

    def text(self, role: str) -> pa.Array:
        """A role's cells as names, each tidied onto one line."""
        if not self.has(role):
            return self.plain(role)
        if role not in self._texts or self._texts[role][0] is not self.grid:
            cells = self.plain(role, tidied)
            is_credit = role == "artist" and self.kind in ("tracks", "lyrics")
            limit = limits.CREDIT_CHARACTERS if is_credit else limits.NAME_CHARACTERS
            self.grid.check_lengths(self.column(role), cells, limit, f"the {role}")
            self._texts[role] = self.grid, cells
        return self._texts[role][1]

    def items(
        self, column: int, *, joints: str = ";|\n", commas: bool = False, names: bool = False
    ) -> tuple[pa.Array, pa.Array]:
        """The items of a column of lists, and the row of each. Among `names`, "None" is one."""
        self.used.add(column)
        lists = self.grid.columns[column]
        if not pa.types.is_list(lists.type):
            lists = plain_text(
                self.grid, column, partial(split_lists, joints=joints, commas=commas)
            )
        items = names_in(lists.flatten()) if names else names_in(lists.flatten(), missing=NO_VALUE)
        rows = pc.list_parent_indices(lists)
        self.grid.check_lengths(column, items, limits.NAME_CHARACTERS, "an item", rows=rows)
        return rows.filter(items.is_valid()) if items.null_count else rows, items.drop_null()

    def ids(self, *roles: str) -> Ids:
        """The ids that the columns of these roles give each row."""
        ids: Ids = {}
        for role in roles:
            for column in self.columns(role):
                cells = plain_text(self.grid, column)
                for scheme, found in parse_ids(cells, role if role in ID_SCHEMES else None).items():
                    self.used.add(column)
                    ids[scheme] = pc.coalesce(ids[scheme], found) if scheme in ids else found
        return ids

    def years(self, role: str) -> pa.Array:
        return map_distinct(self.plain(role), dates.parse_year, pa.int32())

    def is_numeric(self, column: int, *, at_all: bool = False) -> bool:
        """Whether most of what the column holds is numbers, or with `at_all`, any of it."""
        cells = self.grid.columns[column]
        if pa.types.is_floating(cells.type):
            return True
        # A column that is nearly empty has to be searched in full.
        for stride in (len(cells) // _SAMPLE_ROWS + 1, 1):
            texts = as_text(cells[::stride]).drop_null()
            sample = Spellings(texts.filter(pc.invert(matches(texts, NO_VALUE)))[:_SAMPLE_ROWS])
            if len(sample.cells) >= 10:
                break
        numbers = len(sample.values(".").drop_null())
        return numbers > 0 and (at_all or 2 * numbers >= len(sample.cells))

    def numbers(self, column: int, *, small: bool = False) -> pa.Array:
        """A column as floats. `small` says that it never holds thousands, so "1,234" is 1.234."""
        self.used.add(column)
        cells = self.grid.columns[column]
        if pa.types.is_floating(cells.type):
            return finite(cells)
        spellings = Spellings(as_text(cells))
        values = spellings.values(self._decimal_mark(column, spellings, small))
        unreadable = spellings.unreadable(values)
        if unreadable.true_count:
            row = first(unreadable)
            example = (
                f'"{shortened(spellings.cells[row].as_py())}" in row {self.grid.row_number(row)}'
            )
            reason = f"cells of {self.named([column])} that are no number, such as {example}"
            self.skip(reason, unreadable.true_count)
        return values

    def number(self, role: str, *, small: bool = False) -> pa.Array:
        if not self.has(role):
            return pa.nulls(len(self), pa.float64())
        return self.numbers(self.column(role), small=small)

    def _decimal_mark(self, column: int, spellings: Spellings, small: bool) -> str:
        row = spellings.doubt()
        if row is None or self.options.decimal:
            return self.options.decimal or "."
        text = spellings.cells[row].as_py()
        written = "," if "," in text else "."
        marks = [mark for mark in ".," if spellings.proves(mark)]
        if not marks and (small or (written == "." and text[-1] in "kKmMbB%")):
            return written
        marks = marks or self._marks_elsewhere(column) or self._customary_marks(column, written)
        if len(marks) == 1:
            return marks[0]
        raise self.grid.error(
            row,
            column,
            f'in "{shortened(text)}", the "{written}" may mark thousands or decimals. '
            'Name the decimal mark with --decimal "." or --decimal ",".',
        )

    def _marks_elsewhere(self, column: int) -> list[str]:
        """The decimal marks that the table's other columns of numbers prove."""
        others = [
            Spellings(as_text(cells[: 20 * _SAMPLE_ROWS]))
            for other, cells in enumerate(self.grid.columns)
            if other != column and cells.type == pa.string() and self.is_numeric(other)
        ]
        return [mark for mark in ".," if any(other.proves(mark) for other in others)]

    def _customary_marks(self, column: int, written: str) -> list[str]:
        """Commas separate cells where the point marks decimals, and people are counted whole."""
        separator = self.grid.separator
        is_count = is_audience(self.grid.header(column)) or column in self.columns("duration_ms")
        if written == ",":
            return ["."] if separator == "," or (is_count and separator != ";") else []
        if is_count:
            return [","] if separator == ";" else []
        return ["."] if separator == "," else []
