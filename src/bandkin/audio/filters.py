"""The fixed matrices that turn a spectrum into bands, coefficients and pitch classes."""

from functools import cache

import numpy as np

from bandkin.arrays import Array
from bandkin.audio.settings import FRAME, SAMPLE_RATE

MEL_BANDS = 128
FREQUENCIES = np.fft.rfftfreq(FRAME, 1 / SAMPLE_RATE)

_MEL_GROUP = 16


def hann(length: int) -> Array:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


@cache
def mel_groups() -> list[tuple[slice, Array]]:
    """Slaney's mel filters (1998), as runs of bins and the bins x bands weights of each.

    A band covers few bins, so products with these pieces skip nearly all of the zeros.
    """
    # Linear up to 1 kHz, which is 15 mels, and logarithmic above.
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(FREQUENCIES[-1] / 1000) / step, MEL_BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    triangles = [
        np.interp(FREQUENCIES, corners, [0, 2 / (corners[2] - corners[0]), 0])
        for corners in np.lib.stride_tricks.sliding_window_view(edges, 3)
    ]
    groups = []
    for weights in np.hsplit(np.column_stack(triangles), MEL_BANDS // _MEL_GROUP):
        used = np.flatnonzero(weights.any(axis=1))
        bins = slice(used[0], used[-1] + 1)
        groups.append((bins, weights[bins].astype(np.float32)))
    return groups


@cache
def cosine_transform(count: int) -> Array:
    """Coefficients x mel bands: the orthonormal DCT-II."""
    basis = np.cos(np.pi / MEL_BANDS * np.outer(np.arange(MEL_BANDS) + 0.5, np.arange(count)))
    return (basis / np.linalg.norm(basis, axis=0)).T.astype(np.float32)


@cache
def chroma_filters(cents: int) -> Array:
    """Bins x pitch classes from C, for music that is `cents` above A440 (Ellis, 2007)."""
    # Semitones above the lowest A of a piano. The constant bin is put well below the first.
    pitches = 12 * np.log2(np.arange(1, len(FREQUENCIES) + 1) * FREQUENCIES[1] / 27.5) - cents / 100
    pitches = np.concatenate(([pitches[0] - 18], pitches))
    widths = np.maximum(np.diff(pitches), 1)[:, None]
    pitches = pitches[:-1, None]
    offsets = (pitches - (np.arange(12) + 3) + 6) % 12 - 6
    bumps = np.exp(-2 * (offsets / widths) ** 2)
    middle_octaves = np.exp(-0.5 * ((pitches / 12 - 5) / 2) ** 2)
    weights = middle_octaves * bumps / np.linalg.norm(bumps, axis=1, keepdims=True)
    # Weights too small for float32's normal range would slow every product down.
    return np.where(weights < 1e-12, 0, weights).astype(np.float32)


@cache
def tonal_circles() -> Array:
    """6 x pitch classes: the circles of fifths, minor and major thirds (Harte and others, 2006)."""
    circles = [(7 / 6, 1.0), (3 / 2, 1.0), (2 / 3, 0.5)]
    return np.array(
        [
            radius * wave(np.pi * turn * np.arange(12))
            for turn, radius in circles
            for wave in (np.sin, np.cos)
        ]
    )
