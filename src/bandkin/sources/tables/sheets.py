"""What the names of a file's tables say of their metrics: each may be a month's or a platform's."""

import re
from collections.abc import Sequence
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.sources.options import ReadOptions
from bandkin.sources.records import Batch
from bandkin.sources.tables.dates import PERIOD, parse_dates
from bandkin.sources.tables.grid import Grid
from bandkin.sources.tables.headers import header_key, snake_case

_PLATFORM = re.compile(
    "spotify|apple(music)?|amazon(music)?|youtube(music)?|tiktok|instagram|facebook|twitter|x"
    "|deezer|tidal|soundcloud|bandcamp|lastfm|shazam|pandora|twitch|bandsintown|songkick"
)


def _name(grid: Grid) -> str:
    return grid.block or grid.part.removesuffix(".csv")


def _clash(batches: Sequence[Batch]) -> tuple[str, str] | None:
    """An artist and a metric to which two tables give different values for one day."""
    readings = [
        metrics.append_column(
            "name", batch["artists"]["name"].take(metrics["artist"])
        ).append_column("table", pa.repeat(number, len(metrics)))
        for number, batch in enumerate(batches)
        for metrics in [batch["metrics"]]
    ]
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


def _with(batch: Batch, column: str, values: pa.ChunkedArray) -> Batch:
    metrics = batch["metrics"]
    at = metrics.column_names.index(column)
    return {**batch, "metrics": metrics.set_column(at, column, values)}


def told_apart(
    grids: Sequence[Grid], batches: Sequence[Batch], options: ReadOptions
) -> tuple[list[Batch], list[str]]:
    """The batches, with no two values for one reading, and sentences on what that took."""
    done, notes = list(batches), list[str]()
    measured = {at: grids[at] for at, batch in enumerate(batches) if "metrics" in batch}
    if len(measured) < 2:
        return done, notes
    if any(batches[at]["metrics"]["date"].null_count for at in measured):
        for at, day in zip(measured, _days([*measured.values()], options), strict=False):
            done[at] = _with(done[at], "date", done[at]["metrics"]["date"].fill_null(day))
            notes.append(f"{grids[at].label}: Metrics are dated {day}, by that name.")
    clash = _clash([done[at] for at in measured])
    if clash and all(_PLATFORM.fullmatch(header_key(_name(grid))) for grid in measured.values()):
        for at, grid in measured.items():
            names = snake_case(_name(grid)), done[at]["metrics"]["metric"]
            done[at] = _with(done[at], "metric", pc.binary_join_element_wise(*names, "_"))
        notes.append("Each metric is named after its table's platform.")
        clash = _clash([done[at] for at in measured])
    if clash:
        raise InputError(
            f"The tables of {grids[0].file} disagree on the {clash[1]} of {clash[0]}. Give them "
            "different headers or a column of dates, or import each sheet with --sheet and --date: "
            f"{', '.join(grid.label for grid in measured.values())}."
        )
    return done, notes
