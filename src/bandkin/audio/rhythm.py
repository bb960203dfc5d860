"""Tempo and fluctuation from a mel spectrogram in decibels, frames x bands."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from bandkin.arrays import Array
from bandkin.audio.filters import hann
from bandkin.audio.settings import (
    FRAME,
    FRAMES_PER_SECOND,
    HOP,
    MODULATION_BANDS,
    MODULATION_RATES,
)

# Beats are looked for in eight seconds around each frame.
_SPAN = int(8 * FRAMES_PER_SECOND)
_SPAN_WINDOW = hann(_SPAN)
_PADDED_SPAN = fft.next_fast_len(2 * _SPAN - 1, real=True)
_LAGS = np.arange(int(60 * FRAMES_PER_SECOND / 320) + 1, _SPAN)
_TEMPOS = 60 * FRAMES_PER_SECOND / _LAGS
_TEMPO_PRIOR = -0.5 * np.log2(_TEMPOS / 120) ** 2

# Where slow swells, beats, their subdivisions and flutter meet, in hertz.
_RATE_EDGES = (1.5, 4, 10)


def onset_strength(decibels: Array) -> Array:
    """How much the bands grow louder at each frame."""
    rises = np.maximum(np.diff(decibels, axis=0), 0).mean(axis=1)
    delay = np.zeros(1 + FRAME // (2 * HOP), np.float32)
    return np.concatenate((delay, rises))[: len(decibels)]


def tempo(onsets: Array) -> float:
    """Beats a minute: the peak of the mean local autocorrelation, with a prior (Ellis, 2007)."""
    fade = np.linspace(0, 1, _SPAN // 2, endpoint=False, dtype=np.float32)
    padded = np.concatenate((onsets[0] * fade, onsets, onsets[-1] * fade[::-1]))
    spans = sliding_window_view(padded, _SPAN)[: len(onsets)] * _SPAN_WINDOW
    # An autocorrelation peaks at its span's energy, so the mean of the normalised ones needs only
    # one inverse transform.
    energies = np.einsum("ij,ij->i", spans, spans)
    weights = np.divide(1 / len(spans), energies, np.zeros_like(energies), where=energies > 1e-20)
    spectra = np.abs(fft.rfft(spans, _PADDED_SPAN))
    correlation = fft.irfft(weights @ np.square(spectra), _PADDED_SPAN)[_LAGS]
    return float(_TEMPOS[np.argmax(np.log1p(1e6 * np.maximum(correlation, 0)) + _TEMPO_PRIOR)])


def pulse(onsets: Array) -> float:
    """How exactly the onsets repeat, from 0 to 1."""
    centred = onsets - onsets.mean()
    correlation = fft.irfft(np.abs(fft.rfft(centred, 2 * len(centred))) ** 2)[: len(centred)]
    return float(correlation[_LAGS[0] :].max(initial=0) / max(correlation[0], 1e-12))


@cache
def _rate_groups(frames: int) -> Array:
    """Rates x Fourier terms: 1 where a term belongs to a rate."""
    rates = np.searchsorted(_RATE_EDGES, fft.rfftfreq(frames, 1 / FRAMES_PER_SECOND))
    return (np.arange(MODULATION_RATES)[:, None] == rates).astype(np.float32)


def modulation(decibels: Array) -> Array:
    """By how many decibels each broad band fluctuates at each rate: bands x rates, flattened."""
    frames = len(decibels)
    swings = np.abs(fft.rfft(decibels - decibels.mean(axis=0), axis=0)) / frames
    by_band = (_rate_groups(frames) @ np.square(swings)).T
    return np.sqrt(2 * by_band.reshape(MODULATION_BANDS, -1, MODULATION_RATES).mean(axis=1)).ravel()
