"""Cells as text: cleaned, free of formula guards, and split where they hold lists."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.names.identity import tidy
from bandkin.results import FORMULA_START
from bandkin.sources.tables.grid import Grid, as_text, bytes_of, cell_text, matches, without

# What exporters and spreadsheets write for nothing. "NA" and "None" could be somebody's name.
_NO_NAME = (
    r"^(?:[-–—]+|[Nn]/[Aa]|#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)|undefined|\(blank\))$"
)
NO_VALUE = rf"{_NO_NAME}|(?i:^(?:n\.?a\.?|nan|null|none|nil|unknown|\?+|\.+|\\N|<na>)$)"
# What people tick a box with, and what they leave it open with.
YES, NO = r"(?i:^(?:1(\.0)?|true|yes|y|x|✓|✔)$)", r"(?i:^(?:0(\.0)?|false|no|n)$)"

_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f]")
_PROBE_ROWS = 50_000
_JOINT = "\x1f"
_LIST = r"""(?s)^(?:\[\s*(?:["'{].*)?\]|\(\s*["'].*\)|\{\s*(?:["'].*)?\})$"""
# Lists that need no parser: every item is in the same quotes, and nothing is escaped.
_PLAIN_LIST = r"""^\[(?:'[^'"\\]*'(?:, '[^'"\\]*')*|"[^"\\]*"(?:, ?"[^"\\]*")*)\]$"""


def map_distinct(cells: pa.Array, function: Callable[[str], Any], kind: Any = None) -> pa.Array:
    """Apply a Python function once to each different text."""
    coded = cells.dictionary_encode()
    values = [function(text) for text in coded.dictionary.to_pylist()]
    return pa.array(values, kind or pa.string()).take(coded.indices)


def is_repetitive(cells: pa.Array) -> bool:
    """Whether enough cells repeat, at the top, to make working on the distinct ones worthwhile."""
    top = cells[:_PROBE_ROWS]
    return 4 * len(top.unique()) < 3 * len(top)


def _fingerprints(cells: pa.Array) -> npt.NDArray[np.uint64]:
    """A number for each text, from its length and the eight bytes at its start, middle and end."""
    lengths = pc.binary_length(cells).to_numpy().astype(np.int64)
    padded = np.concatenate([bytes_of(cells), np.zeros(8, np.uint8)])
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    starts, spare = np.cumsum(lengths) - lengths, np.maximum(lengths - 8, 0)
    prints = lengths.astype(np.uint64)
    for shift in (0, spare // 2, spare):
        prints = (prints ^ words[starts + shift]) * np.uint64(0x9E3779B97F4A7C15)
    # Eight bytes would reach past the end of a shorter text.
    prints[lengths < 8] = 0
    return prints


def repeated(cells: pa.Array) -> pa.Array:
    """The texts that occur more than once, in a column with none missing.

    Sorting fingerprints is several times quicker than counting a million names, and leaves few.
    """
    pieces = (cells[at : at + _PROBE_ROWS] for at in range(0, len(cells) + 1, _PROBE_ROWS))
    prints = np.concatenate(list(map(_fingerprints, pieces)))
    ordered = np.sort(prints)
    twice = pa.array(ordered[1:][ordered[1:] == ordered[:-1]])
    counts = cells.filter(pc.is_in(pa.array(prints), twice)).value_counts()
    return counts.field("values").filter(pc.greater(counts.field("counts"), 1))


def once_each(cells: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """`change(cells)`, spending it on each different cell only once if that is quicker."""
    if pa.types.is_list(cells.type) or not is_repetitive(cells):
        return change(cells)
    coded = cells.dictionary_encode()
    return change(coded.dictionary).take(coded.indices)


def changed(cells: pa.Array, which: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """The cells, with `change` spent only on those that need it."""
    if not which.true_count:
        return cells
    if which.true_count == len(cells):
        return change(cells)
    return pc.replace_with_mask(cells, which, change(cells.filter(which)))


def unguarded(grid: Grid, cells: pa.Array) -> pa.Array:
    """The cells without the apostrophe that keeps a spreadsheet from running them."""
    if not grid.guarded or not pc.starts_with(cells, "'").true_count:
        return cells
    guarded = matches(cells, f"^'{FORMULA_START}")
    return changed(cells, guarded, lambda some: pc.utf8_slice_codeunits(some, 1))


def plain_text(
    grid: Grid, column: int, then: Callable[[pa.Array], pa.Array] | None = None
) -> pa.Array:
    """A column's cells, trimmed and `then` changed. Blanks and stand-ins like "N/A" are missing."""

    def clean(cells: pa.Array) -> pa.Array:
        cells = unguarded(grid, as_text(cells))
        cells = without(cells, matches(cells, _NO_NAME))
        return then(cells) if then else cells

    return once_each(grid.columns[column], clean)


def one_line(text: str) -> str | None:
    return tidy(_CONTROL.sub("", text)) or None


def tidied(cells: pa.Array) -> pa.Array:
    """Trimmed cells as they are stored: composed, on one line, without control characters."""
    untidy = matches(cells, r"[^ -~¡-¬®-ſЁ-џぁ-ゖァ-ー一-鿿가-힣]|  ")
    return changed(cells, untidy, lambda some: map_distinct(some, one_line))


def is_ticks(cells: pa.Array) -> bool:
    """Whether a column says only yes or no."""
    return 0 < matches(cells, f"{YES}|{NO}").true_count == len(cells) - cells.null_count


def is_list(cells: pa.Array) -> pa.Array:
    """Which cells are lists in JSON or Python style. The name "[dunkelbunt]" is none."""
    return matches(cells, _LIST)


def _joined_items(text: str) -> str:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        try:
            with warnings.catch_warnings(action="ignore"):
                items = ast.literal_eval(re.sub(r"'\s+'", "', '", text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            # Cut short, or quoted by hand.
            items = [item.strip("'\" ") for item in text[1:-1].split(",")]
    if isinstance(items, set):
        items = sorted(items, key=str)
    if not isinstance(items, list | tuple | dict):
        items = [items]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return _JOINT.join(cell_text(name).encode(errors="replace").decode() for name in names)


def _joined_plain_items(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_slice_codeunits(cells, 2, -2)
    single = pc.invert(pc.match_substring(cells, '"'))
    cells = changed(cells, single, lambda some: pc.replace_substring(some, "', '", _JOINT))
    for joint in ('", "', '","'):
        cells = pc.replace_substring(cells, joint, _JOINT)
    return cells


def split_lists(cells: pa.Array, *, joints: str = "", commas: bool = False) -> pa.Array:
    """Trimmed cells as lists of untrimmed items.

    A cell that is no list in JSON or Python style is split at any of `joints`. If it has no
    semicolon or bar, `commas` also splits it at commas and spaced slashes.
    """

    def join_lists(lists: pa.Array) -> pa.Array:
        plain = matches(lists, _PLAIN_LIST)
        lists = changed(lists, plain, _joined_plain_items)
        return changed(lists, pc.invert(plain), lambda some: map_distinct(some, _joined_items))

    def at_commas(texts: pa.Array) -> pa.Array:
        # Databases write a list without quotes, as {pop,rap}.
        bracketed = matches(texts, r"^(\[.*\]|\{.*\})$")
        texts = changed(texts, bracketed, lambda some: pc.utf8_slice_codeunits(some, 1, -1))
        for joint in (",", " / ", "、", " • ", " · "):
            texts = pc.replace_substring(texts, joint, _JOINT)
        return texts

    def join_texts(texts: pa.Array) -> pa.Array:
        if commas:
            if ord("&") in bytes_of(texts):
                texts = pc.replace_substring(texts, "&amp;", "&")
            # "Folk, World, & Country" is one genre.
            whole = matches(texts, "[;|]|, & ")
            texts = changed(texts, pc.invert(whole), at_commas)
        for joint in joints:
            texts = pc.replace_substring(texts, joint, _JOINT)
        return texts

    listed = is_list(cells)
    cells = changed(changed(cells, listed, join_lists), pc.invert(listed), join_texts)
    return pc.split_pattern(cells, _JOINT)


def names_in(items: pa.Array, *, missing: str = _NO_NAME) -> pa.Array:
    """The items of some lists, tidied; missing where one is empty or a word for none."""
    coded = items.dictionary_encode()
    distinct = tidied(as_text(coded.dictionary))
    return without(distinct, matches(distinct, missing)).take(coded.indices)
