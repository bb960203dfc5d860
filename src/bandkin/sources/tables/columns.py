"""What became of each column of a table, for the user to check before it is stored."""

from collections.abc import Mapping
from pathlib import Path

from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.records import Batch, Column, TableShown
from bandkin.sources.tables.grid import Grid, as_text, shortened
from bandkin.sources.tables.headers import snake_case
from bandkin.sources.tables.placing import place_tables
from bandkin.sources.tables.reading import Reading
from bandkin.sources.tables.roles import Roles, find_roles

_EXAMPLES, _ROWS_SEARCHED = 3, 50


def _shown(grid: Grid, kind: str | None, roles: Mapping[int, str]) -> TableShown:
    columns = []
    for at, header in grid.own_headers:
        cells = as_text(grid.columns[at][:_ROWS_SEARCHED]).drop_null().unique()[:_EXAMPLES]
        examples = [shortened(cell) for cell in cells.to_pylist()]
        columns.append(Column(header, roles.get(at, "ignore"), examples))
    return TableShown(grid.label, kind, len(grid), columns)


def _by_column(roles: Roles) -> dict[int, str]:
    return {at: role.partition(":")[0] for role, columns in roles.items() for at in columns}


def as_read(reading: Reading, batch: Batch) -> TableShown:
    """Of a table that has been read into `batch`."""
    headed = _by_column(reading.roles)
    # Columns that no header places are taken by what they hold.
    found = {
        name: role
        for records, role in [("attributes", "attribute"), ("artist_features", "feature")]
        if role in getattr(batch.get(records), "column_names", ())
        for name in batch[records][role].unique().to_pylist()
    }
    has_metrics = len(batch.get("metrics", ())) > 0
    is_long = reading.has("metric", "value") or reading.kind in ("tracks", "tags")
    now_metrics = ("popularity", "value", "weight") if has_metrics and not is_long else ()

    def role(column: int) -> str:
        name, given = snake_case(reading.grid.header(column)), headed.get(column)
        if given and given not in now_metrics:
            return given
        return found.get(name, "metric" if has_metrics else "feature")

    return _shown(reading.grid, reading.kind, {column: role(column) for column in reading.used})


def as_headed(path: Path, options: ReadOptions) -> list[TableShown]:
    """Of a file that cannot be read as it stands: what its headers say, if it has any."""

    def shown(grid: Grid) -> TableShown:
        return _shown(grid, None, _by_column(find_roles(grid, options)))

    try:
        return place_tables(path, options, shown)[0]
    except InputError:
        return []
