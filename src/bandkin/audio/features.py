"""The features of segments, all from one spectrogram of each.

The study's columns follow librosa's definitions and defaults (McFee and others, 2015).
"""

from collections.abc import Iterable

import numpy as np

from bandkin.arrays import Array
from bandkin.audio import harmony, rhythm, spectra
from bandkin.audio.filters import cosine_transform, tonal_circles
from bandkin.audio.settings import FRAME, HOP

_HOPS_PER_FRAME = FRAME // HOP
_DYNAMIC_RANGE_DB = 80


def segment_features(segments: Iterable[Array], mfcc: int) -> Array:
    """Segments x `feature_names(mfcc)`, from equally long runs of mono float32 at 22,050 Hz.

    Spectrograms are large, and are made one at a time. What is read from them is small, and is
    quicker to work on for all the segments at once. It has frames on its last axis.
    """
    energies, crossings, brightness, chroma, bands, contrast = map(
        np.array, zip(*map(_by_frame, segments), strict=True)
    )
    decibels = 10 * np.log10(np.maximum(bands, 1e-10, out=bands), out=bands)
    np.maximum(decibels, decibels.max(axis=(1, 2), keepdims=True) - _DYNAMIC_RANGE_DB, out=decibels)
    coefficients = cosine_transform(mfcc) @ decibels
    onsets = rhythm.onset_strength(decibels)
    chroma = harmony.strongest_at_one(chroma)
    shares = harmony.pitch_shares(chroma)
    count = len(chroma)
    parts = [
        np.array(list(map(rhythm.tempo, onsets))),
        _moments(chroma.reshape(count, -1)),
        _moments(np.sqrt(energies / FRAME)),
        _moments(brightness),
        _moments(crossings / FRAME),
        _moments((tonal_circles() @ shares).reshape(count, -1)),
        _moments(coefficients),
        np.diff(coefficients).var(axis=-1),
        rhythm.modulation(decibels),
        harmony.interval_strengths(shares),
        contrast,
        _moments(onsets),
        rhythm.pulse(onsets),
    ]
    return np.hstack([part.reshape(count, -1) for part in parts], dtype=np.float32)


def _by_frame(samples: Array) -> tuple[Array, ...]:
    frames = 1 + len(samples) // HOP
    padded = np.zeros((frames + _HOPS_PER_FRAME) * HOP, np.float32)
    padded[FRAME // 2 : FRAME // 2 + len(samples)] = samples
    hops = padded.reshape(-1, HOP)
    energies = _frame_sums(np.vecdot(hops, hops), frames)
    crossings = _zero_crossings(samples, frames)
    magnitude = spectra.magnitudes(padded, frames)
    brightness, contrast = spectra.brightness(magnitude), spectra.contrast(magnitude)
    power = np.square(magnitude, out=magnitude)
    chroma, bands = harmony.pitch_classes(power), spectra.mel_bands(power)
    return energies, crossings, brightness, chroma.T, bands.T, contrast


def _moments(values: Array) -> Array:
    """The mean and the variance along the last axis, in its place."""
    deviations = values.astype(np.float64)
    mean = deviations.mean(axis=-1)
    deviations -= mean[..., None]
    return np.stack([mean, np.vecdot(deviations, deviations) / values.shape[-1]], axis=-1)


def _frame_sums(by_hop: Array, frames: int) -> Array:
    return np.convolve(by_hop, np.ones(_HOPS_PER_FRAME), "valid")[:frames]


def _zero_crossings(samples: Array, frames: int) -> Array:
    negative = samples < -1e-10
    crossings = np.zeros((frames + _HOPS_PER_FRAME, HOP), bool)
    first = FRAME // 2 + 1
    np.not_equal(negative[1:], negative[:-1], crossings.ravel()[first : first + len(samples) - 1])
    by_hop = np.bitwise_count(np.packbits(crossings, axis=1).view(np.uint64)).sum(axis=1)
    # A crossing into a frame's first sample is not within the frame.
    return _frame_sums(by_hop, frames) - crossings[:frames, 0]
