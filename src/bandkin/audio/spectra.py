"""Fourier transforms in single precision, and what is read straight from a spectrogram."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from bandkin.arrays import Array
from bandkin.audio.filters import FREQUENCIES, hann, mel_groups
from bandkin.audio.settings import FRAME, HOP

# Undoes the division in `scaled_spectrum`, and exactly, being a power of two.
_WINDOW = hann(FRAME) * FRAME
# So many frames and their spectra stay in the processor's cache.
_FRAMES_AT_ONCE = 68
_FREQUENCIES = FREQUENCIES.astype(np.float32)
_SQUARED_FREQUENCIES = np.square(FREQUENCIES).astype(np.float32)
_ROLLOFF_SHARE = 0.85
# The 1,025 bins are 25 runs of 41. Products with these give their sums and running sums.
_RUNS, _RUN = 25, 41
_RUN_ONES = np.ones(_RUN, np.float32)
_UP_TO = np.triu(np.ones((_RUN, _RUN), np.float32))
# The bins at which octaves start, from about 170 Hz.
_OCTAVES = (16, 32, 64, 128, 256, 512, 768)
_OCTAVE_WIDTHS = np.diff(_OCTAVES).astype(np.float32)


def scaled_spectrum(rows: Array) -> Array:
    """The Fourier terms of each row, divided by its length.

    With any other scaling NumPy works in double precision, and SciPy is slow to load.
    """
    return np.fft.rfft(rows, norm="forward")


def windows(samples: Array, count: int, length: int, step: int = 1) -> Array:
    """A view of `count` overlapping runs, which must all lie within `samples`."""
    stride = samples.strides[0]
    return as_strided(samples, (count, length), (step * stride, stride), writeable=False)


def magnitudes(padded: Array, frames: int) -> Array:
    """The spectrogram, frames x bins."""
    framed = windows(padded, frames, FRAME, HOP)
    magnitude = np.empty((frames, len(FREQUENCIES)), np.float32)
    for start in range(0, frames, _FRAMES_AT_ONCE):
        some = slice(start, start + _FRAMES_AT_ONCE)
        np.abs(scaled_spectrum(framed[some] * _WINDOW), out=magnitude[some])
    return magnitude


def mel_bands(power: Array) -> Array:
    """Frames x bands."""
    return np.concatenate([power[:, bins] @ weights for bins, weights in mel_groups()], axis=1)


def brightness(magnitude: Array) -> Array:
    """The centroid, bandwidth and roll-off x frames, in hertz."""
    runs = magnitude.reshape(-1, _RUNS, _RUN)
    sums = (runs.reshape(-1, _RUN) @ _RUN_ONES).reshape(-1, _RUNS)
    reached = sums @ _UP_TO[:_RUNS, :_RUNS]
    total = np.maximum(reached[:, -1], np.finfo(np.float32).tiny, dtype=np.float64)
    centroid = magnitude @ _FREQUENCIES / total
    bandwidth = np.sqrt(np.maximum(magnitude @ _SQUARED_FREQUENCIES / total - centroid**2, 0))

    # The frequency below which 85% of a frame lies: first the run of bins, then the bin.
    wanted = _ROLLOFF_SHARE * reached[:, -1:]
    frames, run = np.arange(len(runs)), (reached >= wanted).argmax(axis=1)
    within = runs[frames, run] @ _UP_TO + (reached - sums)[frames, run, None]
    rolloff = FREQUENCIES[run * _RUN + np.minimum((within < wanted).sum(axis=1), _RUN - 1)]
    return np.array([centroid, bandwidth, rolloff])


def contrast(magnitude: Array) -> Array:
    """How far each octave's peaks stand above its floor: its arithmetic over its geometric mean."""
    bins = magnitude[::2, : _OCTAVES[-1]] + 1e-5
    arithmetic = np.log(np.add.reduceat(bins, _OCTAVES[:-1], axis=1) / _OCTAVE_WIDTHS)
    geometric = np.add.reduceat(np.log(bins, out=bins), _OCTAVES[:-1], axis=1) / _OCTAVE_WIDTHS
    return (arithmetic - geometric).mean(axis=0, dtype=np.float64)
