"""Rows of totals and averages, wherever in a table they stand."""

import math
import re
from collections.abc import Callable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.sources.tables.grid import Grid, as_text, matches
from bandkin.sources.tables.numbers import Spellings
from bandkin.sources.tables.reading import Reading

_TOTAL = r"totals?|totale|totaal|sum|summe|gesamt|ergebnis|итого|всего|合計|合计"
_MEAN = r"average|avg\.?|mean|mittelwert|durchschnitt|moyenne|promedio"
_SURE = (
    r"grand totals?|sub[- ]?totals?|sous-total|total g[eé]n[eé]ral|total geral"
    r"|gesamt(?:ergebnis|summe)|zwischensumme|総計|小計|总计"
)
_ASIDE = r"(?:\.| ?:| \(\d.*\))"
# Labels that no artist has, and those that one may have: Total and Total Control are bands.
_IS_SURE = re.compile(rf"(?:{_SURE}){_ASIDE}?|(?:{_TOTAL}|{_MEAN}){_ASIDE}", re.IGNORECASE)
_LABEL = rf"(?i)^(?:(?:{_SURE}|{_TOTAL}|{_MEAN}){_ASIDE}?|totals? .*|.* (?:total|ergebnis))$"
_IS_BARE = re.compile(f"{_TOTAL}|{_MEAN}", re.IGNORECASE)
# Ranks, keys and ratings up to this add up by chance.
_SMALL = 20
# A table with totals has some within this many rows of its top or its bottom.
_EDGE_ROWS = 5_000
# Once so many rows have not added up, such labels are artists' here, and only the last is tried.
_MOST_MISSES = 50


class _Sums:
    """A table's columns of numbers, without the rows that may be totals."""

    def __init__(self, grid: Grid, columns: list[int], labelled: pa.Array) -> None:
        spellings = [Spellings(as_text(grid.columns[column])) for column in columns]
        self._columns = [(each.cells, [*map(each.values, ".,")]) for each in spellings]
        self._is_fact = pc.invert(labelled)

    def count(self, row: int) -> int | None:
        """How many cells of the row are filled; None if the table has no numbers."""
        return sum(cells[row].is_valid for cells, _ in self._columns) if self._columns else None

    def _agreeing(self, row: int, rows: slice, whole: Callable[..., pa.Scalar]) -> list[float]:
        """The row's numbers that are the `whole` of their column's `rows`."""
        found = []
        for cells, readings in self._columns:
            for values in readings:
                own, text = values[row].as_py(), cells[row].as_py()
                parts = whole(values[rows].filter(self._is_fact[rows])).as_py()
                # "5.5M" is rounded, and so were its parts.
                slack = 0.002 if own and text[-1].isdigit() else 0.03
                if own and parts and math.isclose(own, parts, rel_tol=slack):
                    found.append(own)
                    break
        return found

    def add_up(self, row: int, rows: slice) -> bool:
        """Whether the row has a sum too large for chance, or mostly sums and means."""
        sums, means = (self._agreeing(row, rows, whole) for whole in (pc.sum, pc.mean))
        is_most = 2 * len({*sums, *means}) > (self.count(row) or 0)
        return is_most or any(value > _SMALL and value not in means for value in sums)


def _totals(reading: Reading, names: list[str], labelled: pa.Array) -> Iterator[int]:
    grid, rows = reading.grid, pc.indices_nonzero(labelled).to_pylist()
    columns = [at for at in range(len(grid.columns)) if at != reading.column("artist")]
    sums = _Sums(grid, list(filter(reading.is_numeric, columns)), labelled)

    def adds_up(start: int, row: int) -> bool:
        if not _IS_BARE.fullmatch(names[row]):
            return row - start > 1 and sums.add_up(row, slice(start, row))
        # A formula has no value until a spreadsheet has opened the file.
        is_pending = row == len(names) - 1 and not grid.separator and sums.count(row) == 0
        return is_pending or any(sums.add_up(row, of) for of in (slice(start, row), slice(None)))

    start = misses = 0
    for row in rows:
        # A pivot table closes each artist's rows with "Low Total".
        closes = row > 0 and names[row].rpartition(" ")[0] == names[row - 1]
        is_tried = misses < _MOST_MISSES or row == rows[-1]
        if closes or _IS_SURE.fullmatch(names[row]) or (is_tried and adds_up(start, row)):
            yield row
            start = row + 1
        else:
            misses += 1


def drop_totals(reading: Reading) -> None:
    """Leave out the rows that say they are totals and, where an artist could say so, add up."""
    names = reading.text("artist")
    if not any(
        matches(end, _LABEL).true_count for end in (names[:_EDGE_ROWS], names[-_EDGE_ROWS:])
    ):
        return
    labelled = matches(names, _LABEL)
    if labelled.false_count:
        totals = pa.array(_totals(reading, names.to_pylist(), labelled), pa.int64())
        reading.keep(pc.invert(pc.is_in(pa.arange(0, len(names)), totals)), "rows of totals")
