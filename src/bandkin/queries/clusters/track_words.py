"""Words for what sets a group of tracks apart."""

import re
from dataclasses import dataclass, replace

import numpy as np

from bandkin.arrays import Array


@dataclass(frozen=True)
class Trait:
    low: str
    high: str
    # Differences smaller than this, in the feature's own unit, are too small to hear.
    least_spread: float = 0.0
    # What a listener would call a measure of sound.
    spoken: str = ""


TABLE_TRAITS = {
    "acousticness": Trait("electric", "acoustic", 0.05),
    "danceability": Trait("less danceable", "danceable", 0.05),
    "energy": Trait("calm", "energetic", 0.05),
    "instrumentalness": Trait("vocal", "instrumental", 0.05),
    "liveness": Trait("studio", "live", 0.05),
    "loudness": Trait("quiet", "loud", 1.0),
    "speechiness": Trait("sung", "wordy", 0.05),
    "tempo": Trait("slow", "fast", 4.0),
    "valence": Trait("sombre", "cheerful", 0.05),
    "duration_ms": Trait("short", "long"),
    "mode": Trait("minor", "major"),
}
SOUND_TRAITS = {
    "tempo": TABLE_TRAITS["tempo"],
    "rms_mean": replace(TABLE_TRAITS["loudness"], spoken="loudness"),
    "rms_var": Trait("even", "dynamic", spoken="dynamics"),
    "spectral_centroid_mean": Trait("dark", "bright", spoken="brightness"),
    "spectral_bandwidth_mean": Trait("narrow", "full-range", spoken="range of pitches"),
    "zero_crossing_rate_mean": Trait("smooth", "noisy", spoken="noisiness"),
    "chroma_stft_mean": Trait("tonal", "dense", spoken="density of notes"),
    "onset_mean": Trait("flowing", "percussive", spoken="percussiveness"),
    "pulse_mean": Trait("free-time", "steady beat", spoken="steadiness of beat"),
}
_TRAITS = TABLE_TRAITS | SOUND_TRAITS
_SPOKEN = {name: trait.spoken for name, trait in SOUND_TRAITS.items()} | {
    # The cosines over the spectrum with half a period, and with a whole one.
    "mfcc_2_mean": "bass over treble",
    "mfcc_3_mean": "scooped mids",
}

# A feature decides a cluster if its mean there is this many standard deviations from the usual.
DECIDING = 0.4
_WORDS = 3
# True of most tracks, and so no news about two of them.
_ORDINARY = {"electric", "studio", "sung", "vocal"}


def spoken(name: str) -> str:
    """A feature's name for a reader. The finer MFCCs have no word each."""
    return _SPOKEN.get(name) or re.sub(r"^mfcc_(\d+)_mean$", r"tone colour \1", name)


def deciding(contrasts: Array) -> list[int]:
    """The features that set one cluster apart, strongest first."""
    order = np.argsort(-np.abs(contrasts), kind="stable")
    return [int(at) for at in order if abs(contrasts[at]) >= DECIDING]


def _words(names: list[str], contrasts: Array, features: list[int]) -> list[str]:
    words = []
    # An MFCC means nothing to a reader, and is named only for want of anything else.
    for at in [at for at in features if not names[at].startswith("mfcc")] or features:
        name = spoken(names[at])
        trait = _TRAITS.get(names[at]) or Trait(f"low {name}", f"high {name}")
        words.append(trait.high if contrasts[at] > 0 else trait.low)
    return words


def shared_traits(names: list[str], contrasts: Array) -> list[str]:
    """Up to two words that fit each of some tracks, from their standard scores."""
    least = contrasts.min(axis=0).clip(0) + contrasts.max(axis=0).clip(max=0)
    words = _words(names, least, [at for at in deciding(least) if names[at] in _TRAITS])
    return [word for word in words if word not in _ORDINARY][:2]


def cluster_names(names: list[str], contrasts: Array) -> list[str]:
    """A distinct name, such as "acoustic, slow, quiet", for each row of clusters x features."""
    labels: list[str] = []
    for number, row in enumerate(contrasts, 1):
        words = _words(names, row, deciding(row)) or ["middle of the road"]
        tries = [", ".join(words[:count]) for count in range(_WORDS, max(len(words), _WORDS) + 1)]
        labels.append(next((t for t in tries if t not in labels), f"{tries[0]} ({number})"))
    return labels
