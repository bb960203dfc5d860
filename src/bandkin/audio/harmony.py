"""Pitch classes, and the tuning that they are measured from."""

import numpy as np

from bandkin.arrays import Array
from bandkin.audio.filters import FREQUENCIES, chroma_filters

# Tuning is judged on the peaks from 150 Hz to 4 kHz that reach a tenth of their frame's highest.
_FIRST_BIN, _END_BIN = np.searchsorted(FREQUENCIES, [150, 4000])
_PEAK_SHARE = 0.1
_SIDES = np.array([[-1], [0], [1]])
# Intervals x pitch classes: the terms of the Fourier transform, but for the constant one.
_INTERVAL_WAVES = np.fft.rfft(np.eye(12, dtype=np.float32), axis=0)[1:]
_TINY = np.finfo(np.float32).tiny


def tuning_cents(power: Array) -> int:
    """How far above A440 the stronger half of the peaks in frames x bins most often lies, from
    -50 to 49."""
    floor = _PEAK_SHARE * power.max(axis=1, keepdims=True)
    loud = np.flatnonzero(power[:, _FIRST_BIN:_END_BIN] > floor)
    frames = loud // (_END_BIN - _FIRST_BIN)
    bins = loud - frames * (_END_BIN - _FIRST_BIN) + _FIRST_BIN
    below, peak, above = around = power.take(frames * power.shape[1] + bins + _SIDES)
    peaks = np.flatnonzero((peak > below) & (peak >= above))
    if not len(peaks):
        return 0
    bins, (below, peak, above) = bins[peaks], around.take(peaks, axis=1)

    # The top of the parabola through each peak and its neighbours.
    slope = (above - below) / 2
    bend = 2 * peak.astype(np.float64) - (above + below)
    shift = (slope / np.maximum(bend, np.abs(slope))).astype(np.float32)
    heights = peak + slope * shift / 2
    median = np.partition(heights, len(peaks) // 2)[len(peaks) // 2]
    pitches = ((bins + shift) * FREQUENCIES[1]).astype(np.float32).compress(heights >= median)
    semitones = 12 * np.log2(pitches / 27.5)
    cents = (100 * (semitones - np.floor(semitones)).astype(np.float64)).astype(np.intp)
    return int(np.bincount((cents + 50) % 100).argmax()) - 50


def pitch_classes(power: Array) -> Array:
    """Frames x 12, from frames x bins."""
    return power @ chroma_filters(tuning_cents(power))


def strongest_at_one(chroma: Array) -> Array:
    """Segments x 12 x frames, as shares of each frame's strongest pitch class."""
    return chroma / np.maximum(chroma.max(axis=1, keepdims=True), _TINY)


def pitch_shares(chroma: Array) -> Array:
    """Each pitch class's share of its frame."""
    return chroma / np.maximum(chroma.sum(axis=1, keepdims=True), _TINY)


def interval_strengths(shares: Array) -> Array:
    """Six measures of which intervals sound together, the same in every key (Quinn, 2006)."""
    return np.abs(_INTERVAL_WAVES @ shares).mean(axis=-1)
