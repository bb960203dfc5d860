"""Knowing artists, tags and texts again after an edit has renumbered them, without keeping them."""

import zlib

import numpy as np

from bandkin.arrays import Array, Texts, pieces
from bandkin.store.facts import Facts

_TEXTS_AT_ONCE = 2_000


def artist_marks(facts: Facts) -> Array:
    return facts.artists.names.hashes("name") + facts.artists.handles.hashes("handle")


def checksums(texts: Texts) -> Array:
    """For long texts, which are read a block at a time."""
    blocks = pieces(np.arange(len(texts)), _TEXTS_AT_ONCE)
    every = (text for some in blocks for text in texts.take(some))
    return np.fromiter((zlib.crc32(text.encode()) for text in every), np.uint32, len(texts))


def found(wanted: Array, among: Array) -> tuple[Array, Array]:
    """Where each number stands among others, and whether it is there. If not, some valid place."""
    order, asked = np.argsort(among), np.argsort(wanted)
    places = np.empty(len(wanted), np.int64)
    places[asked] = order[among[order].searchsorted(wanted[asked]).clip(max=len(among) - 1)]
    return places, among[places] == wanted
