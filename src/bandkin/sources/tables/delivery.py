"""A file's tables as one delivery, with the account of how they were read."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from bandkin.errors import InputError
from bandkin.names.ids import ID_SCHEMES
from bandkin.sources.options import ReadOptions
from bandkin.sources.records import Delivery
from bandkin.sources.tables.artists import read_artists
from bandkin.sources.tables.columns import as_read
from bandkin.sources.tables.dates import ORDERS, parse_date
from bandkin.sources.tables.headers import role_of, snake_case
from bandkin.sources.tables.history import check_past
from bandkin.sources.tables.kinds import KINDS
from bandkin.sources.tables.links import read_links
from bandkin.sources.tables.placing import place_tables
from bandkin.sources.tables.reading import Reading
from bandkin.sources.tables.segments import read_segments
from bandkin.sources.tables.sheets import tell_apart
from bandkin.sources.tables.tracks import read_tracks
from bandkin.sources.tables.vectors import read_vectors

_READERS = {
    "links": read_links,
    "tracks": read_tracks,
    "lyrics": read_tracks,
    "segments": read_segments,
    "vectors": read_vectors,
}
_ALSO_ABOUT = {
    "genres": ["genre"],
    "tag": ["genre"],
    "playlist_genre": ["playlist genre"],
    "similar_list": ["similar"],
    "duration_ms": ["seconds"],
    "id": ["uri", *ID_SCHEMES],
    "artist_id": ID_SCHEMES,
}


def _check(options: ReadOptions) -> None:
    if options.name and options.kind != "vectors":
        raise InputError("--name is for vectors. Add --as vectors, or leave it out.")
    for option, value, choices in [
        ("--as", options.kind, KINDS),
        ("--decimal", options.decimal, (".", ",")),
        ("--date-order", options.date_order, ORDERS),
    ]:
        if value is not None and value not in choices:
            listed = " or ".join(f'"{choice}"' for choice in choices)
            raise InputError(f'For a table, {option} takes {listed}, not "{value}".')


def _given_date(options: ReadOptions) -> date | None:
    if options.date is None:
        return None
    orders = [options.date_order] if options.date_order else ORDERS
    days = {parse_date(str(options.date), order) for order in orders} - {None}
    if len(days) != 1:
        raise InputError(f'--date cannot be sure of "{options.date}". Write it as 2024-01-31.')
    check_past(days, "--date")
    return days.pop()


def _account(reading: Reading) -> list[str]:
    grid = reading.grid
    if not grid.headers:
        opening = "Read as a list of artists, with no header."
    elif grid.export:
        opening = f"Read as {grid.export}."
    else:
        roles = [role for role in ("artist", "source", "target", "title") if reading.has(role)]
        used = [role for role in roles if reading.column(role) in reading.used]
        who = ", ".join(f"{role} from {reading.named([reading.column(role)])}" for role in used)
        opening = f"Read as {reading.kind}: {who}."
    headed = (at for at, header in grid.own_headers if not (grid.export and role_of(header)))
    unused = [column for column in headed if column not in reading.used]
    return [
        f"{grid.label}: {opening}" if grid.label not in ("", grid.export) else opening,
        *grid.notes,
        *reading.understood,
        *([f"Not used: {reading.named(unused)}."] if unused else []),
        *([] if len(reading) else ["It has no rows."]),
    ]


def _subjects(reading: Reading) -> set[str]:
    """What the table has columns for, filled or not, by the names that the store has for it."""
    roles = reading.roles.keys() - {"metric", "feature", "attribute"}
    headers = set(map(snake_case, reading.grid.headers))
    if reading.grid.plays is not None:
        headers.add("plays")
    return headers.union(roles, *(_ALSO_ABOUT.get(role, ()) for role in roles))


def deliver(path: Path, options: ReadOptions, together: Sequence[Path] = ()) -> Delivery:
    _check(options)
    given = _given_date(options)
    place = partial(Reading, options=options)
    readings, passed_over = place_tables(path, options, place, beside=together)
    day = (given or min(date.fromtimestamp(path.stat().st_mtime), date.today())).isoformat()
    delivery = Delivery(str(path.resolve()), "table", [], date=day)
    delivery.date_stated, delivery.columns = bool(given), set()
    batches = {}
    parts = Counter(kind for kind, _ in {(each.kind, each.grid.part) for each in readings})
    for reading in readings:
        reading.has_siblings = parts[reading.kind] > 1
        facts = _READERS.get(reading.kind, read_artists)(reading)
        batch = {"artists": reading.people.table(), **facts}
        batches[reading.grid] = {kind: records for kind, records in batch.items() if len(records)}
        delivery.columns |= _subjects(reading)
        for vectors in (batch[kind] for kind in batch if kind.endswith("_vectors")):
            delivery.columns.update(vectors["space"].unique().to_pylist())
        delivery.understood += _account(reading)
        delivery.tables.append(as_read(reading, batch))
        delivery.skipped.update(reading.skipped)
    delivery.understood += tell_apart(batches, options)
    dates = [batch["metrics"]["date"] for batch in batches.values() if "metrics" in batch]
    for days in dates:
        check_past(days.unique().to_pylist(), str(path))
    if passed_over:
        delivery.understood.append(
            f"Not read, as no column is plainly of artists: {', '.join(passed_over)}."
        )
    if any(days.null_count for days in dates):
        why = "from --date" if given else "when the file was last changed; --date sets another day"
        delivery.understood.append(f"Metrics are dated {day}, {why}.")
    delivery.batches = [batch for batch in batches.values() if batch]
    # Among several files, one with only a header is harmless: `export` writes such.
    if not delivery.batches and (delivery.skipped or len(together) < 2):
        left_out = "; ".join(f"{count:,} {why}" for why, count in delivery.skipped.items())
        raise InputError(
            f"{path} gives no artist: it has {f'only {left_out}' if left_out else 'no rows'}. "
            "Export it again or, if it came in a download, import all of that."
        )
    return delivery
