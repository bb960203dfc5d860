"""What two sounds have in common, in a listener's words."""

import numpy as np

from bandkin.arrays import Array

TRAITS = ("tempo", "spectral_centroid_mean", "pulse_mean")
# Tempos and brightnesses are alike within these factors.
_SAME_TEMPO = 1.08
_SAME_BRIGHTNESS = 1.25
# Spectral centroids in hertz: pop and rock mostly lie between the two.
_MELLOW, _BRIGHT = 1500, 2400
_STEADY_PULSE, _FREE_PULSE = 0.55, 0.28


def traits(names: list[str], values: Array, starts: Array) -> Array:
    """The median tempo, brightness and pulse of each run of rows; NaN where it is not known."""
    counts = np.diff(starts, append=len(values))
    run_of = np.repeat(np.arange(len(starts)), counts)
    medians = np.full((len(starts), len(TRAITS)), np.nan, np.float32)
    for at, name in enumerate(TRAITS):
        if name in names:
            column = values[:, names.index(name)]
            medians[:, at] = column[np.lexsort((column, run_of))[starts + (counts - 1) // 2]]
    return medians


def shared_traits(first: Array, second: Array) -> list[str]:
    """Phrases for what two rows of `traits` agree on."""
    tempo, brightness, pulse = np.sort([first, second], axis=0).T.tolist()
    phrases = []
    if brightness[1] < _MELLOW:
        phrases.append("both mellow")
    elif brightness[0] > _BRIGHT and brightness[1] > _BRIGHT:
        phrases.append("both bright")
    elif brightness[1] < _SAME_BRIGHTNESS * brightness[0]:
        phrases.append("similar brightness")
    if pulse[1] < _FREE_PULSE:
        phrases.append("no strong beat")
    else:
        if pulse[0] > _STEADY_PULSE and pulse[1] > _STEADY_PULSE:
            phrases.append("a strong beat")
        if tempo[1] < _SAME_TEMPO * tempo[0]:
            phrases.append(f"tempo near {5 * round(sum(tempo) / 10)} BPM")
    return phrases
