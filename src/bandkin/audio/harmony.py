"""Pitch classes from a power spectrogram, frames x bins."""

import numpy as np

from bandkin.arrays import Array
from bandkin.audio.filters import FREQUENCIES, chroma_filters

# Tuning is judged on the peaks from 150 Hz to 4 kHz that reach a tenth of their frame's highest.
_FIRST_BIN, _END_BIN = np.searchsorted(FREQUENCIES, [150, 4000])
_PEAK_SHARE = 0.1
_TINY = np.finfo(np.float32).tiny


def tuning_cents(power: Array) -> int:
    """How far above A440 the stronger half of the spectral peaks most often lies, -50 to 49."""
    floor = _PEAK_SHARE * power.max(axis=1, keepdims=True)
    loud = np.flatnonzero(power[:, _FIRST_BIN:_END_BIN] > floor)
    frames, bins = np.divmod(loud, _END_BIN - _FIRST_BIN)
    bins += _FIRST_BIN
    below, peak, above = (power[frames, bins + side] for side in (-1, 0, 1))
    is_peak = (peak > below) & (peak >= above)
    if not is_peak.any():
        return 0
    bins, below, peak, above = bins[is_peak], below[is_peak], peak[is_peak], above[is_peak]

    # The top of the parabola through each peak and its neighbours.
    slope = (above - below) / 2
    bend = 2 * peak.astype(np.float64) - (above + below)
    shift = (slope / np.maximum(bend, np.abs(slope))).astype(np.float32)
    heights = peak + slope * shift / 2
    pitches = ((bins + shift) * FREQUENCIES[1]).astype(np.float32)[heights >= np.median(heights)]
    semitones = 12 * np.log2(pitches / 27.5)
    cents = np.floor(100 * (semitones % 1).astype(np.float64)).astype(np.intp)
    return int(np.bincount((cents + 50) % 100).argmax()) - 50


def chromagram(power: Array) -> Array:
    """Frames x 12, with each frame's strongest pitch class at 1."""
    chroma = power @ chroma_filters(tuning_cents(power))
    return chroma / np.maximum(chroma.max(axis=1, keepdims=True), _TINY)


def pitch_shares(chroma: Array) -> Array:
    """Each pitch class's share of its frame."""
    return chroma / np.maximum(chroma.sum(axis=1, keepdims=True), _TINY)


def interval_strengths(shares: Array) -> Array:
    """Six measures of which intervals sound together, the same in every key (Quinn, 2006)."""
    return np.abs(np.fft.rfft(shares)[:, 1:]).mean(axis=0)
