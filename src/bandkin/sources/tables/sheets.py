"""What the names of a file's tables say of their metrics: each may be a month's or a platform's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.dates import PERIOD, parse_dates
from bandkin.sources.tables.grid import Grid
from bandkin.sources.tables.headers import header_key, snake_case

_PLATFORM = re.compile(
    "spotify|apple(music)?|amazon(music)?|youtube(music)?|tiktok|instagram|facebook|twitter|x"
    "|deezer|tidal|soundcloud|bandcamp|lastfm|shazam|pandora|twitch|bandsintown|songkick"
)


def _name(grid: Grid) -> str:
    return grid.block or grid.part.removesuffix(".csv")


def _clash(batches: Iterable[dict[str, pa.Table]]) -> tuple[str, str] | None:
    """An artist and a metric to which two tables give different values for one day."""
    readings = []
    for number, batch in enumerate(batches):
        metrics = batch["metrics"]
        named = metrics.append_column("name", batch["artists"]["name"].take(metrics["artist"]))
        readings.append(named.append_column("table", pa.repeat(number, len(metrics))))
    counts = [("value", "count_distinct"), ("table", "count_distinct")]
    groups = pa.concat_tables(readings).group_by(["name", "metric", "date"], use_threads=False)
    clashes = groups.aggregate(counts).filter(
        (pc.field("value_count_distinct") > 1) & (pc.field("table_count_distinct") > 1)
    )
    return next(((row["name"], row["metric"]) for row in clashes[:1].to_pylist()), None)


def _days(grids: Sequence[Grid], options: ReadOptions) -> list[date | None]:
    """The day in each table's name, if every one has one."""
    periods = [period[0] for grid in grids if (period := PERIOD.search(_name(grid)))]
    if options.date or len(periods) < len(grids):
        return []
    days = parse_dates(
        periods,
        options.date_order,
        lambda text, problem: InputError(f'{grids[0].file}: the name "{text}" {problem}'),
    )
    return [days[period] for period in periods]


def _set(batch: dict[str, pa.Table], column: str, values: pa.ChunkedArray) -> None:
    metrics = batch["metrics"]
    batch["metrics"] = metrics.set_column(metrics.column_names.index(column), column, values)


def tell_apart(batches: Mapping[Grid, dict[str, pa.Table]], options: ReadOptions) -> list[str]:
    """Change the batches so that no reading has two values, and say what that took."""
    measured = {grid: batch for grid, batch in batches.items() if "metrics" in batch}
    if len(measured) < 2:
        return []
    grids, notes = list(measured), []
    if any(batch["metrics"]["date"].null_count for batch in measured.values()):
        for (grid, batch), day in zip(measured.items(), _days(grids, options), strict=False):
            _set(batch, "date", batch["metrics"]["date"].fill_null(day))
            notes.append(f"{grid.label}: Metrics are dated {day}, by that name.")
    clash = _clash(measured.values())
    if clash and all(_PLATFORM.fullmatch(header_key(_name(grid))) for grid in grids):
        for grid, batch in measured.items():
            names = snake_case(_name(grid)), batch["metrics"]["metric"]
            _set(batch, "metric", pc.binary_join_element_wise(*names, "_"))
        notes.append("Each metric is named after its table's platform.")
        clash = _clash(measured.values())
    if clash:
        raise InputError(
            f"The tables of {grids[0].file} disagree on the {clash[1]} of {clash[0]}. Give them "
            "different headers or a column of dates, or import each sheet with --sheet and --date: "
            f"{', '.join(grid.label for grid in grids)}."
        )
    return notes
