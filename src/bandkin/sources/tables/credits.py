"""Who is credited on each row of a table of tracks.

Where the table says exactly how a cell divides, it is split here. Any other cell goes on whole, as
a "credit", to be split on the evidence of the whole catalogue.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.ids import ID_SCHEMES
from bandkin.sources.tables.cells import is_list, items_of, map_distinct, split_lists
from bandkin.sources.tables.grid import as_text, matches, without
from bandkin.sources.tables.people import Ids, People, parse_ids, row_ids
from bandkin.sources.tables.reading import Reading

_LISTS = pa.list_(pa.string())
_SPACED_COMMA = re.compile(r"(?<!\\), ")
# Not the comma of "10,000 Maniacs".
_BARE_COMMA = re.compile(r"(?<!\\),(?! )(?!(?<=\d,)\d{3}\b)")
_SURELY_SEVERAL = r"(?i);| (feat\.?|ft\.|featuring) "


def _split_at(cells: pa.Array, comma: re.Pattern[str]) -> pa.Array:
    def split(text: str) -> list[str]:
        return [name.replace("\\,", ",") for name in comma.split(text)]

    return map_distinct(cells, split, _LISTS)


def _exportify_lists(reading: Reading, cells: pa.Array) -> pa.Array | None:
    """The names in each cell, if the table is in one of Exportify's dialects."""
    if reading.key("artist") not in ("artistnames", "kunstlernamen"):
        return None
    if reading.has("artist_id") or pc.match_substring(cells, "\\, ").true_count:
        return _split_at(cells, _SPACED_COMMA)
    semicolons = pc.match_substring(cells, ";").true_count
    bare_commas = sum(bool(_BARE_COMMA.search(text)) for text in cells.unique().to_pylist())
    if bare_commas > semicolons:
        return _split_at(cells, _BARE_COMMA)
    # With neither, only the other headers say that "Tyler, The Creator" is not two artists.
    if semicolons or reading.key("duration_ms") == "durationms":
        return pc.split_pattern(cells, ";")
    return None


def _paired(reading: Reading, cells: pa.Array, names: pa.Array) -> tuple[pa.Array, Ids, pa.Array]:
    """Match lists of names with lists of ids: the names, their ids, and which rows are sure."""
    id_lists = split_lists(reading.plain("artist_id"), joints=",;|")
    counts = pc.list_value_length(id_lists).fill_null(0)
    # One id is one artist, whatever commas an older export left in the name.
    single = pc.and_(pc.equal(counts, 1), pc.invert(is_list(cells)))
    whole = pc.split_pattern(pc.replace_substring(cells, "\\,", ","), "\x1f")
    names = pc.if_else(single, whole, names)
    for comma in (_BARE_COMMA, _SPACED_COMMA):
        uneven = pc.and_(pc.not_equal(counts, pc.list_value_length(names)), pc.greater(counts, 0))
        if uneven.true_count:
            names = pc.if_else(uneven, _split_at(without(cells, pc.invert(uneven)), comma), names)
    even = pc.equal(counts, pc.list_value_length(names))
    sure = pc.or_(even, pc.or_(pc.equal(counts, 0), is_list(cells)))
    names = pc.if_else(even, names, pc.if_else(is_list(cells), split_lists(cells), whole))
    lacking = pc.invert(even).take(pc.list_parent_indices(names))
    given = as_text(id_lists.filter(even).flatten())
    ids = pc.replace_with_mask(pa.nulls(len(lacking), pa.string()), pc.invert(lacking), given)
    return names, parse_ids(ids), pc.and_(sure, pc.or_(even, is_list(cells)))


def read_credits(reading: Reading, people: People) -> tuple[pa.Array, pa.Array]:
    """Each credit's row of the table and row in `people`, with a track's main artist first."""
    cells = reading.text("artist")
    if reading.has("credit") or reading.kind == "segments":
        ids = row_ids(reading, "artist_id", *ID_SCHEMES[:1])
        return pa.arange(0, len(cells)), people.add(cells, "named", ids)

    names = _exportify_lists(reading, cells)
    sure = is_list(cells) if names is None else pa.repeat(True, len(cells))
    if names is None:
        names = split_lists(cells)
    ids = {}
    if reading.has("artist_id") and parse_ids(_first_ids(reading)):
        names, ids, paired = _paired(reading, cells, names)
        # A lone id beside "A feat. B" is only A's.
        partly = pc.and_not(matches(cells, _SURELY_SEVERAL), sure)
        sure = pc.and_not(paired, partly)
        unsure = pc.invert(sure).take(pc.list_parent_indices(names))
        ids = {scheme: without(found, unsure) for scheme, found in ids.items()}

    # As lists of one, so that the positions of those that are no name are known.
    kept, artists = items_of(pc.split_pattern(names.flatten(), "\x1f"))
    rows = pc.list_parent_indices(names).take(kept)
    roles = pc.if_else(sure.take(rows), "named", "credit")
    return rows, people.add(artists, roles, {scheme: ids[scheme].take(kept) for scheme in ids})


def _first_ids(reading: Reading) -> pa.Array:
    return items_of(split_lists(reading.plain("artist_id")[:1_000], joints=",;|"))[1]
