"""The store's facts as tables that `import` reads back to the same catalogue."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.results import FORMULA_START, Tabular
from bandkin.store import database, location
from bandkin.store.kinds.registry import KINDS
from bandkin.store.reading import define_views
from bandkin.store.resolving import WRITTEN_ID
from bandkin.store.sql import value

if TYPE_CHECKING:
    import pandas as pd

_BATCH_ROWS = 65_536
# From here on, a float need not be the whole number that it looks like.
_LARGEST_WHOLE = 1e15


class Export(Tabular):
    """Exported facts; `arrow` holds them as a PyArrow table."""

    def __init__(self, arrow: pa.Table) -> None:
        self.arrow = arrow

    @property
    def columns(self) -> list[str]:
        return self.arrow.column_names

    def cells(self) -> Iterator[tuple[Any, ...]]:
        for batch in self.arrow.to_batches(_BATCH_ROWS):
            yield from zip(*map(_plain, batch.columns), strict=True)

    def __len__(self) -> int:
        return len(self.arrow)

    def write_csv(self, stream: TextIO) -> None:
        """As for any result, but a column at a time: exports run to millions of rows."""
        Tabular.write_csv(Export(self.arrow.slice(0, 0)), stream)
        for batch in self.arrow.to_batches(_BATCH_ROWS):
            cells = map(_csv_cells, batch.columns)
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
            stream.write("\n".join([*lines.to_pylist(), ""]))

    def to_pandas(self) -> "pd.DataFrame":
        return self.arrow.to_pandas()


def _plain(column: pa.Array) -> list[Any]:
    """Python values, with whole numbers as integers, as they were imported."""
    if pa.types.is_float32(column.type):
        # Through text, so that 0.1 is not widened to 0.10000000149.
        column = column.cast(pa.string()).cast(pa.float64())
    cells = column.to_pylist()
    if pa.types.is_floating(column.type):
        return [
            int(cell) if whole else cell
            for cell, whole in zip(cells, _is_whole(column).to_pylist(), strict=True)
        ]
    return cells


def _is_whole(column: pa.Array) -> pa.Array:
    return pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), _LARGEST_WHOLE))


def _csv_cells(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return pc.if_else(
            _is_whole(column), column.cast(pa.int64(), safe=False).cast(pa.string()), text
        )
    if pa.types.is_integer(column.type):
        return text
    text = pc.replace_substring_regex(text, f"^({FORMULA_START})", r"'\1", max_replacements=1)
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",\r\n]'), in_quotes, text)


QUERIES = {name: kind.export for name, kind in KINDS.items() if kind.export}


def export(folder: Path, what: str) -> Export:
    with location.reading(folder, "an export"), database.opened(folder) as connection:
        define_views(connection)
        # Only namesakes need an id to be told apart.
        connection.execute(f"""
            CREATE TEMP VIEW named AS
            SELECT artist, name, if(handle IS NULL, NULL, {WRITTEN_ID}) AS id FROM artists
        """)
        query = QUERIES[what]
        arrow = connection.sql(query(connection) if callable(query) else query).to_arrow_table()
        # DuckDB refuses a `COLUMNS` that is empty, which "padding" prevents.
        unused = {"padding"}
        if not value(connection, "SELECT count(id) FROM named"):
            unused |= {"artist_id", "source_id", "target_id"}
    return Export(arrow.select([name for name in arrow.column_names if name not in unused]))
