"""Metrics: a column of numbers for each, or `metric` and `value` columns."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.errors import InputError
from bandkin.names.credits import may_be_several
from bandkin.names.ids import ID_SCHEMES
from bandkin.names.metrics import is_audience
from bandkin.sources.records import table
from bandkin.sources.tables.cells import is_list, map_distinct
from bandkin.sources.tables.features import long_table
from bandkin.sources.tables.grid import shortened
from bandkin.sources.tables.headers import snake_case
from bandkin.sources.tables.people import People
from bandkin.sources.tables.reading import Reading

# Numbers that count rows, identify or date something.
_BOOKKEEPING = re.compile(
    r"|unnamed(_\d+)?|index(_level)?(_\d+)?|level_0|idx|rows?(_n\w*)?|n[or]|num|number|s_?no|sr_no"
    r"|x|column_?\d+|fold|cm_artist|key|(track|disc|line)_?(number|no|nr)|(.+_)?(ids?|uuid|upc|isni|ipi)"
)
_NO_MEASURE = re.compile(
    r"(^|_)(year|decade|date|time|timestamp|born|died|birth|phone|tel|mobile|zip|postcode|code"
    r"|lat|latitude|lon|lng|longitude)(_|$)"
)
_OF_ARTIST = re.compile("^artists?_|followers|monthly_listeners")
# Roles that a column keeps only if it holds no numbers, or only in another kind of table.
_OPEN_ROLES = {"popularity", "weight", "value", "link", "video", "target", *ID_SCHEMES}


def _is_measure(name: str) -> bool:
    return not _BOOKKEEPING.fullmatch(name) and (is_audience(name) or not _NO_MEASURE.search(name))


def _metric_columns(reading: Reading) -> dict[str, int]:
    grid = reading.grid
    chosen = {
        role.removeprefix("metric:"): columns[0]
        for role, columns in reading.roles.items()
        if role.startswith("metric:")
    }
    if "metric" in reading.options.columns:
        chosen |= {snake_case(grid.header(column)): column for column in reading.roles["metric"]}
    taken = reading.used | {
        column
        for role, columns in reading.roles.items()
        if role not in _OPEN_ROLES
        for column in columns
    }
    found: dict[str, int] = {}
    for column, header in enumerate(grid.headers or []):
        name = snake_case(header)
        if column in taken or name in chosen or not _is_measure(name):
            continue
        if not reading.is_numeric(column, at_all=is_audience(name)):
            continue
        if name in found:
            raise InputError(
                f'{grid.origin} has two columns of numbers called "{shortened(header)}". '
                'Give each its own header, such as "Spotify followers".'
            )
        found[name] = column
    return found | chosen


def artist_metrics_of_tracks(reading: Reading, people: People) -> pa.Table:
    """Columns such as `artist_followers` in a table of tracks, where a row credits one artist."""
    columns = {
        re.sub("^artists?_", "", name): column
        for column, header in enumerate(reading.grid.headers or [])
        if _OF_ARTIST.search(name := snake_case(header)) and is_audience(name)
    }
    numbers = {name: reading.numbers(at) for name, at in columns.items() if reading.is_numeric(at)}
    if not numbers:
        return table("metrics")
    names = reading.text("artist")
    several = map_distinct(names, may_be_several, pa.bool_()).fill_null(True)
    alone = pc.invert(pc.or_(several, is_list(names)))
    artists = people.add(names.filter(alone), "named")
    reading.understood.append(f"Metrics of artists: {', '.join(numbers)}.")
    numbers = {name: values.filter(alone) for name, values in numbers.items()}
    return long_table("metrics", "metric", numbers, artist=artists)


def _dates(reading: Reading) -> pa.Array:
    """A year dates the readings only where artists have a row for each of several."""
    if reading.has("date"):
        return reading.dates("date")
    if reading.key("year") == "year" and len(reading.text("artist").unique()) < len(reading):
        return reading.dates("year")
    return pa.nulls(len(reading), pa.date32())


def _long_metrics(reading: Reading, shared: dict[str, pa.Array]) -> pa.Table:
    names = map_distinct(reading.text("metric"), lambda name: snake_case(name) or None)
    values = reading.number("value")
    whole = pc.and_(names.is_valid(), values.is_valid())
    reading.skip("rows with no metric or no value", whole.false_count)
    return table("metrics", **shared, metric=names, value=values).filter(whole)


def read_metrics(reading: Reading, artists: pa.Array) -> pa.Table:
    """The table's metrics. Call it last: it takes the columns of numbers that are left."""
    is_long = reading.has("metric", "value") and not reading.is_numeric(reading.column("metric"))
    columns = {} if is_long else _metric_columns(reading)
    if not (is_long or columns):
        return table("metrics")
    # Until the end, a record has its row in place of its artist.
    shared = {"artist": pa.arange(0, len(reading)), "date": _dates(reading)}
    if is_long:
        found = _long_metrics(reading, shared)
    else:
        numbers = {name: reading.numbers(column) for name, column in columns.items()}
        found = long_table("metrics", "metric", numbers, **shared)
    rows, names = found["artist"], found["metric"]
    if reading.has("platform"):
        # Followers on one platform are not followers on another.
        prefixes = map_distinct(reading.text("platform"), lambda name: f"{snake_case(name)}_")
        names = pc.binary_join_element_wise(prefixes.fill_null("").take(rows), names, "")
    listed = names.unique().to_pylist() if is_long or reading.has("platform") else list(columns)
    reading.understood.append(f"Metrics: {', '.join(listed[:30])}{', …' * (len(listed) > 30)}.")
    return table(
        "metrics", artist=artists.take(rows), metric=names, value=found["value"], date=found["date"]
    )
