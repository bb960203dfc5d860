"""Rows of totals and averages, wherever in a table they stand."""

import math
import re
from collections.abc import Callable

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
_ASIDE = r"(?: ?:| \(\d.*\))"
# Labels that no artist has, and those that one may have: Total and Total Control are bands.
_IS_SURE = re.compile(rf"(?:{_SURE}){_ASIDE}?|(?:{_TOTAL}|{_MEAN}){_ASIDE}", re.IGNORECASE)
_LABEL = rf"(?i)^(?:(?:{_SURE}|{_TOTAL}|{_MEAN}){_ASIDE}?|totals? .*|.* (?:total|ergebnis))$"
_IS_BARE = re.compile(f"{_TOTAL}|{_MEAN}", re.IGNORECASE)
# Ranks, keys and ratings up to this add up by chance.
_SMALL = 20
# More labels than this are no report's, and would take long to check.
_MOST_LABELS = 5_000
_EDGE_ROWS = 5
# Only a table up to this long is searched all through. A longer one has totals only at its ends.
_REPORT_ROWS = 100_000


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


def _labelled(names: pa.Array) -> pa.Array:
    if len(names) <= _REPORT_ROWS:
        return matches(names, _LABEL)
    top, bottom = (matches(end, _LABEL) for end in (names[:_EDGE_ROWS], names[-_EDGE_ROWS:]))
    return pa.concat_arrays([top, pa.repeat(False, len(names) - 2 * _EDGE_ROWS), bottom])


def drop_totals(reading: Reading) -> None:
    """Leave out the rows that say they are totals and, where an artist could say so, add up."""
    names = reading.text("artist")
    labelled = _labelled(names)
    if not 0 < labelled.true_count < min(len(names), _MOST_LABELS):
        return
    grid, rows = reading.grid, pc.indices_nonzero(labelled).to_pylist()
    columns = [at for at in range(len(grid.columns)) if at != reading.column("artist")]
    sums = _Sums(grid, list(filter(reading.is_numeric, columns)), labelled)
    totals, start = [], 0
    for row in rows:
        label = names[row].as_py()
        is_bare = _IS_BARE.fullmatch(label)
        if (
            _IS_SURE.fullmatch(label)
            # A pivot table closes each artist's rows with "Low Total".
            or (row > 0 and label.rpartition(" ")[0] == names[row - 1].as_py())
            or ((is_bare or row - start > 1) and sums.add_up(row, slice(start, row)))
            or (is_bare and sums.add_up(row, slice(None)))
            # A formula has no value until a spreadsheet has opened the file.
            or (is_bare and row == len(names) - 1 and not grid.separator and sums.count(row) == 0)
        ):
            totals.append(row)
            start = row + 1
    is_total = pc.is_in(pa.arange(0, len(names)), pa.array(totals, pa.int64()))
    reading.keep(pc.invert(is_total), "rows of totals")
