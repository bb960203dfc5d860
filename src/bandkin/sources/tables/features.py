"""Audio features, under Spotify's names and on its scales, however the table wrote them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.sources.records import stacked
from bandkin.sources.tables.cells import changed, map_distinct
from bandkin.sources.tables.grid import matches, without
from bandkin.sources.tables.headers import snake_case
from bandkin.sources.tables.kinds import FEATURES, SHARES
from bandkin.sources.tables.numbers import Spellings
from bandkin.sources.tables.reading import Reading

Features = dict[str, pa.Array]

_NOTE = re.compile(r"([a-g])\s?([#♯b♭]?)\s*(?:m|min|minor|maj|major)?")
_CAMELOT = re.compile(r"(0?[1-9]|1[0-2])([ab])")
_OPEN_KEY = re.compile(r"(0?[1-9]|1[0-2])([dm])")
_PITCHES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"#": 1, "♯": 1, "b": -1, "♭": -1, "": 0}
_CLOCK = r"^\d+:\d\d(:\d\d)?([.,]\d+)?$"


def _as_number(text: str) -> str:
    """A key ("C#", "8A"), a mode ("Major") or a metre ("3/4"), as Spotify counts."""
    word = text.lower()
    if wheel := _CAMELOT.fullmatch(word):
        # Each step is a fifth, from 8B for C major and 8A for A minor.
        return str((7 * (int(wheel[1]) - 8) + 9 * (wheel[2] == "a")) % 12)
    if wheel := _OPEN_KEY.fullmatch(word):
        return str((7 * (int(wheel[1]) - 1) + 9 * (wheel[2] == "m")) % 12)
    if note := _NOTE.fullmatch(word):
        return str((_PITCHES[note[1]] + _ACCIDENTALS[note[2]]) % 12)
    return {"major": "1", "minor": "0"}.get(word, word.partition("/")[0])


def _clock_seconds(text: str) -> float:
    parts = reversed(text.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def _median(values: pa.Array) -> float:
    return pc.quantile(values)[0].as_py() or 0.0


def track_seconds(reading: Reading) -> pa.Array:
    """Each row's duration. Where the header gives no unit, the length of a usual song does."""
    role = "seconds" if reading.has("seconds") else "duration_ms"
    cells = reading.plain(role)
    clock = matches(cells, _CLOCK)
    if clock.true_count:
        seconds = map_distinct(without(cells, pc.invert(clock)), _clock_seconds, pa.float64())
        # A spreadsheet takes 3:45 for hours and minutes, and shows it as 03:45:00.
        mistaken = matches(cells, r":\d\d:00$").true_count == clock.true_count
        return pc.divide(seconds, 60.0) if mistaken and _median(seconds) >= 3_600 else seconds
    values = reading.number(role)
    if role == "duration_ms":
        return pc.divide(values, 1_000.0)
    usual = _median(values)
    if re.search(r"sec|[nh]s$", reading.key(role)):
        return values
    if usual > 20_000:
        return pc.divide(values, 1_000.0)
    return pc.multiply(values, 60.0) if usual < 15 or "min" in reading.key(role) else values


def _rescale_shares(reading: Reading, features: Features) -> None:
    """Bring shares that run from 0 to 100 down to 0 to 1, and drop what then lies outside."""
    shares = {name: features[name] for name in SHARES if name in features}
    fractions = {
        name: pc.not_equal(values, pc.floor(values)).true_count for name, values in shares.items()
    }
    # One stray 65 among fractions is a slip, and does not set the scale.
    in_hundreds = [
        name
        for name, values in shares.items()
        if 2 * pc.greater(values, 1.0).true_count > fractions[name]
    ]
    all_alike = 2 * len(in_hundreds) > len(shares)
    if in_hundreds:
        reading.understood.append("Features from 0 to 100 are scaled to 0 to 1.")
    for name, values in shares.items():
        # A column that stays near 0 follows the others, unless it alone has fractions.
        follows = all_alike and (not fractions[name] or any(map(fractions.get, in_hundreds)))
        if name in in_hundreds or follows:
            values = pc.divide(values, 100.0)
        outside = pc.or_(pc.less(values, 0.0), pc.greater(values, 1.0))
        reading.skip(f"values of {name} outside its scale", outside.true_count)
        features[name] = without(values, outside)


def _feature(reading: Reading, name: str) -> pa.Array:
    if name not in ("key", "mode", "time_signature"):
        values = reading.number(name, small=name != "duration_ms")
        # Players write a tempo of 0 until they have measured it.
        return without(values, pc.less_equal(values, 0.0)) if name == "tempo" else values
    cells = reading.plain(name)
    words = matches(cells, "[A-Za-z/]")
    return Spellings(changed(cells, words, lambda some: map_distinct(some, _as_number))).values(".")


def read_features(reading: Reading, *, exported: bool) -> Features:
    """The recognised features and those named with --column. Call it after the other readers.

    In one of bandkin's own exports, every column of numbers that is left is a feature as it stands.
    """
    chosen = reading.columns("feature")
    names = [name for name in FEATURES if reading.has(name)]
    # A key or a duration alone says nothing about how music sounds.
    if not (chosen or exported or set(names) - {"key", "mode", "time_signature", "duration_ms"}):
        return {}
    features = {name: _feature(reading, name) for name in names}
    if exported:
        left = set(range(len(reading.grid.columns))) - reading.used
        chosen = [column for column in sorted(left) if reading.is_numeric(column)]
    else:
        _rescale_shares(reading, features)
        if reading.has("seconds") and "duration_ms" not in features:
            features["duration_ms"] = pc.multiply(track_seconds(reading), 1_000.0)
    for column in chosen:
        features[snake_case(reading.grid.header(column))] = reading.numbers(column)
    features = {
        name: values for name, values in features.items() if values.null_count < len(values)
    }
    if features:
        reading.understood.append(f"Features: {', '.join(features)}.")
    return features


def long_table(label: str, values: Features, **shared: pa.Array) -> pa.Table:
    """Columns of values as records of one value each, with their names under `label`."""
    parts = []
    for name, cells in values.items():
        part = pa.table({**shared, "value": cells})
        part = part.filter(cells.is_valid()) if cells.null_count else part
        parts.append(part.append_column(label, pa.repeat(name, len(part))))
    return stacked(parts)
