"""Who an unknown recording sounds like."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from bandkin import progress
from bandkin.analysis.attribution import Attribution
from bandkin.arrays import Array
from bandkin.audio.settings import MFCC_COUNTS, Settings, feature_names
from bandkin.errors import InputError, MissingDataError
from bandkin.index.fusion.models import fitted
from bandkin.index.snapshot import Index
from bandkin.signals import sound
from bandkin.signals.sound_reasons import shared_traits, traits
from bandkin.signals.sound_sets import audible, comparable_sets
from bandkin.signals.sound_space import Discographies

_MEASURED = feature_names(MFCC_COUNTS[-1])
# The length of the study's segments, for a table that does not give its own.
_USUAL_SECONDS = 30.0


def likeness(direction: Array, cosines: Array, centroids: Array, by_artist: Discographies) -> Array:
    """For each artist, the mean of the cosines with their centroid and with their nearest track."""
    return (centroids @ direction + by_artist.best(cosines)) / 2


def identify_recording(index: Index, path: str | os.PathLike[str], n: int) -> list[Attribution]:
    """The `n` artists that a file sounds most like, analysed as the catalogue's segments were."""
    model = _measurable_model(index)
    sounds, *others = model.sounds
    by_artist = sounds.discographies
    if unreached := {a for other in others for a in other.discographies.artists.tolist()} - set(
        by_artist.artists.tolist()
    ):
        progress.note(
            f"Comparing with the {sounds.label}. "
            f"{len(unreached):,} artists were analysed with other settings and are left out."
        )
    if sounds.seconds is None:
        progress.note(f"The segments' length is not known; taking it as {_USUAL_SECONDS:g} s.")

    values = _measure(Path(path), Settings(segment_seconds=sounds.seconds or _USUAL_SECONDS))
    mean = sounds.scaling.apply(_MEASURED, values).mean(axis=0, keepdims=True)
    direction = sounds.whitening.directions(mean)[0]
    cosines = sounds.directions @ direction
    scores = likeness(direction, cosines, by_artist.centroids(sounds.directions), by_artist)
    heard = traits(_MEASURED, values, np.zeros(1, np.intp))[0]

    def attribution(rank: int, at: int) -> Attribution:
        rows = by_artist.at(at)
        title = index.facts.tracks.titles[sounds.tracks[rows[cosines[rows].argmax()]]]
        phrases = shared_traits(heard, sounds.traits[at])
        because = ", ".join([*phrases, f'closest to "{title}"'] if title else phrases)
        artist = index.facts.artists.names[by_artist.artists[at]]
        return Attribution(os.fspath(path), rank, artist, round(float(scores[at]), 4), because)

    best = np.argsort(-scores, kind="stable")[:n].tolist()
    return [attribution(rank, at) for rank, at in enumerate(best, 1)]


def _measurable_model(index: Index) -> sound.SoundModel:
    """The signal, or if a table brought features that bandkin cannot measure, one without them."""
    model: sound.SoundModel = fitted(index, sound.SIGNAL.name)
    if model.sounds and not set(model.sounds[0].scaling.names) <= set(_MEASURED):
        model = index.derived(
            "measurable sound",
            sound.SoundModel,
            lambda: _fit_measurable(index),
            needs=sound.SIGNAL.needs,
        )
    if not model.sounds:
        raise MissingDataError(
            "The catalogue has no sound to compare a recording with. Import a folder of music, "
            "or a table of segments with features such as mfcc_1_mean."
        )
    return model


def _fit_measurable(index: Index) -> sound.SoundModel:
    sets = []
    for segments in comparable_sets(index.facts):
        if "mfcc_1_mean" in segments.names:
            kept = [at for at, name in enumerate(segments.names) if name in _MEASURED]
            names = [segments.names[at] for at in kept]
            sets.append(replace(segments, names=names, values=segments.values[:, kept]))
    return sound.fit_sets(sets, index.facts)


def _measure(path: Path, settings: Settings) -> Array:
    from bandkin.audio.analysis import analyse
    from bandkin.audio.decode import UnusableAudio, open_recording

    try:
        with open_recording(path) as recording:
            values = analyse(recording, settings).values
    except UnusableAudio as reason:
        raise InputError(f"{path} cannot be identified ({reason}). Give another file.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    return values[audible(_MEASURED, values)]
