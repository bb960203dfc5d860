"""Tempo and fluctuation from mel spectrograms in decibels, segments x bands x frames."""

from functools import cache

import numpy as np

from bandkin.arrays import Array
from bandkin.audio.filters import hann
from bandkin.audio.settings import (
    FRAME,
    FRAMES_PER_SECOND,
    HOP,
    MODULATION_BANDS,
    MODULATION_RATES,
)
from bandkin.audio.spectra import scaled_spectrum, windows

# Beats are looked for in eight seconds around each frame.
_SPAN = int(8 * FRAMES_PER_SECOND)
_SPAN_WINDOW = hann(_SPAN)
_FADE = np.linspace(0, 1, _SPAN // 2, endpoint=False, dtype=np.float32)
# Lengths that are quick to transform. Lags are exact as far as the zeros after the span reach:
# down to 46 beats a minute with the first, and all of them with the second.
_PADDED_SPANS = (400, 720)
_FIRST_LAG = int(60 * FRAMES_PER_SECOND / 320) + 1
_TEMPOS = 60 * FRAMES_PER_SECOND / np.arange(_FIRST_LAG, _SPAN)
_TEMPO_PRIOR = -0.5 * np.log2(_TEMPOS / 120) ** 2
_GAIN = 1e6

# Where slow swells, beats, their subdivisions and flutter meet, in hertz.
_RATE_EDGES = (1.5, 4, 10)


def onset_strength(decibels: Array) -> Array:
    """Segments x frames: how much the bands grow louder."""
    delay = 1 + FRAME // (2 * HOP)
    rises = np.diff(decibels)
    onsets = np.zeros_like(decibels[:, 0])
    onsets[:, delay:] = np.maximum(rises, 0, out=rises).mean(axis=1)[:, : 1 - delay]
    return onsets


def tempo(onsets: Array) -> float:
    """One segment's beats a minute: the peak of the mean local autocorrelation, with a prior
    (Ellis, 2007)."""
    faded = np.concatenate((onsets[0] * _FADE, onsets, onsets[-1] * _FADE[::-1]))
    for length in _PADDED_SPANS:
        spans = np.zeros((len(onsets), length), np.float32)
        np.multiply(windows(faded, len(onsets), _SPAN), _SPAN_WINDOW, out=spans[:, :_SPAN])
        correlation = _mean_correlation(spans)[_FIRST_LAG : min(length - _SPAN + 1, _SPAN)]
        merits = np.log1p(_GAIN * np.maximum(correlation, 0)) + _TEMPO_PRIOR[: len(correlation)]
        # No correlation exceeds 1, so the prior mostly rules out all the slower tempos.
        if merits.max() > np.log1p(_GAIN) + _TEMPO_PRIOR[len(merits) :].max(initial=-np.inf):
            break
    return float(_TEMPOS[merits.argmax()])


def _mean_correlation(rows: Array) -> Array:
    """The mean of the rows' circular autocorrelations, each scaled to start at 1."""
    # An autocorrelation starts at its row's energy, so the mean needs only one inverse transform.
    energies = np.vecdot(rows, rows)
    weights = np.divide(1 / len(rows), energies, np.zeros_like(energies), where=energies > 1e-20)
    parts = scaled_spectrum(rows).view(np.float32)
    squares = weights @ np.square(parts, out=parts)
    return np.fft.irfft(squares[::2] + squares[1::2]) * rows.shape[1] ** 2


def pulse(onsets: Array) -> Array:
    """How exactly each segment's onsets repeat, from 0 to 1."""
    centred, frames = onsets - onsets.mean(axis=1, keepdims=True), onsets.shape[1]
    correlation = np.fft.irfft(np.abs(np.fft.rfft(centred, 2 * frames)) ** 2)
    highest = correlation[:, _FIRST_LAG:frames].max(axis=1, initial=0)
    return highest / np.maximum(correlation[:, 0], 1e-12)


@cache
def _rate_groups(frames: int) -> Array:
    """The real and imaginary part of each Fourier term x rates: 1 where it belongs to the rate."""
    rates = np.searchsorted(_RATE_EDGES, np.fft.rfftfreq(frames, 1 / FRAMES_PER_SECOND))
    return (rates.repeat(2)[:, None] == np.arange(MODULATION_RATES)).astype(np.float32)


def modulation(decibels: Array) -> Array:
    """Segments x broad bands x rates: by how many decibels each band fluctuates at each rate."""
    parts = scaled_spectrum(decibels - decibels.mean(axis=-1, keepdims=True)).view(np.float32)
    by_band = np.square(parts, out=parts) @ _rate_groups(decibels.shape[-1])
    broad = by_band.reshape(len(decibels), MODULATION_BANDS, -1, MODULATION_RATES)
    return np.sqrt(2 * broad.mean(axis=2))
