"""The features of one segment, all from one spectrogram.

The study's columns follow librosa's definitions and defaults (McFee and others, 2015).
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft

from bandkin.arrays import Array
from bandkin.audio import harmony, rhythm
from bandkin.audio.filters import FREQUENCIES, cosine_transform, hann, mel_groups, tonal_circles
from bandkin.audio.settings import FRAME, HOP

_WINDOW = hann(FRAME)
_HOPS_PER_FRAME = FRAME // HOP
_FREQUENCY_POWERS = (FREQUENCIES[:, None] ** np.arange(3)).astype(np.float32)
_ROLLOFF_SHARE = 0.85
# The 1,025 bins are 25 runs of 41.
_RUN = 41
_DYNAMIC_RANGE_DB = 80
# The bins at which octaves start, from about 170 Hz.
_OCTAVES = (16, 32, 64, 128, 256, 512, 768)


def segment_features(samples: Array, mfcc: int) -> Array:
    """A value for each of `feature_names(mfcc)`, from mono float32 samples at 22,050 Hz."""
    frames = 1 + len(samples) // HOP
    padded = np.zeros((frames + _HOPS_PER_FRAME) * HOP, np.float32)
    padded[FRAME // 2 : FRAME // 2 + len(samples)] = samples
    windowed = sliding_window_view(padded, FRAME)[::HOP][:frames] * _WINDOW
    magnitude = np.abs(fft.rfft(windowed, overwrite_x=True))
    power = np.square(magnitude)

    decibels = _mel_decibels(power)
    coefficients = decibels @ cosine_transform(mfcc)
    onsets = rhythm.onset_strength(decibels)
    chroma = harmony.chromagram(power)
    shares = harmony.pitch_shares(chroma)
    by_frame = [
        _rms(padded, frames),
        *_centroid_and_bandwidth(magnitude),
        _rolloff(magnitude),
        _zero_crossing_rate(samples, frames),
    ]
    parts: list[ArrayLike] = [
        [rhythm.tempo(onsets)],
        _moments(chroma.ravel()),
        _moments(np.column_stack(by_frame)),
        _moments((shares @ tonal_circles()).ravel()),
        _moments(coefficients),
        np.diff(coefficients, axis=0).var(axis=0),
        rhythm.modulation(decibels),
        harmony.interval_strengths(shares),
        _contrast(magnitude),
        _moments(onsets),
        [rhythm.pulse(onsets)],
    ]
    return np.concatenate(parts, dtype=np.float32)


def _moments(values: Array) -> Array:
    """The mean and the variance of each column in turn."""
    mean = values.mean(axis=0, dtype=np.float64)
    return np.array([mean, np.square(values - mean).mean(axis=0)]).ravel("F")


def _mel_decibels(power: Array) -> Array:
    bands = np.hstack([power[:, bins] @ weights for bins, weights in mel_groups()])
    decibels = 10 * np.log10(np.maximum(bands, 1e-10))
    return np.maximum(decibels, decibels.max() - _DYNAMIC_RANGE_DB)


def _frame_sums(by_hop: Array, frames: int) -> Array:
    return np.convolve(by_hop, np.ones(_HOPS_PER_FRAME), "valid")[:frames]


def _rms(padded: Array, frames: int) -> Array:
    hops = padded.reshape(-1, HOP)
    return np.sqrt(_frame_sums(np.vecdot(hops, hops), frames) / FRAME)


def _zero_crossing_rate(samples: Array, frames: int) -> Array:
    negative = samples < -1e-10
    crossings = np.zeros((frames + _HOPS_PER_FRAME, HOP), np.uint8)
    first = FRAME // 2 + 1
    crossings.ravel()[first : first + len(samples) - 1] = negative[1:] != negative[:-1]
    # A crossing into a frame's first sample is not within the frame.
    within = _frame_sums(crossings.sum(axis=1, dtype=np.uint16), frames) - crossings[:frames, 0]
    return within / FRAME


def _centroid_and_bandwidth(magnitude: Array) -> tuple[Array, Array]:
    total, first, second = (magnitude @ _FREQUENCY_POWERS).T.astype(np.float64)
    total = np.maximum(total, np.finfo(np.float32).tiny)
    centroid = first / total
    return centroid, np.sqrt(np.maximum(second / total - centroid**2, 0))


def _rolloff(magnitude: Array) -> Array:
    """The frequency below which 85% of a frame lies: first the run of bins, then the bin."""
    runs = magnitude.reshape(len(magnitude), -1, _RUN)
    sums = (runs.reshape(-1, _RUN) @ np.ones(_RUN, np.float32)).reshape(len(runs), -1)
    reached = sums.cumsum(axis=1)
    wanted = _ROLLOFF_SHARE * reached[:, -1:]
    frames, run = np.arange(len(runs)), (reached >= wanted).argmax(axis=1)
    within = runs[frames, run].cumsum(axis=1) + (reached - sums)[frames, run, None]
    return FREQUENCIES[run * _RUN + np.minimum((within < wanted).sum(axis=1), _RUN - 1)]


def _contrast(magnitude: Array) -> Array:
    """How far each octave's peaks stand above its floor: its arithmetic over its geometric mean."""
    bins = magnitude[::2, : _OCTAVES[-1]] + 1e-5
    widths = np.diff(_OCTAVES)
    arithmetic = np.log(np.add.reduceat(bins, _OCTAVES[:-1], axis=1) / widths)
    geometric = np.add.reduceat(np.log(bins), _OCTAVES[:-1], axis=1) / widths
    return (arithmetic - geometric).mean(axis=0)
