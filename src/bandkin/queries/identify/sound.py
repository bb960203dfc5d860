"""Who an unknown recording sounds like."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bandkin import progress
from bandkin.arrays import Array
from bandkin.audio.settings import (
    MFCC_COUNTS,
    SHORTEST_SEGMENT_SECONDS,
    TOO_SHORT,
    Settings,
    feature_names,
)
from bandkin.errors import InputError, MissingDataError
from bandkin.files import expanded
from bandkin.fusion.models import fitted
from bandkin.index.snapshot import Index, kept
from bandkin.queries.identify.attribution import STRANGE, STRANGE_CHANCE, Attribution
from bandkin.queries.identify.sound_calibration import Calibration, calibrate
from bandkin.queries.identify.sound_trials import Trial, likeness
from bandkin.signals.sound import signal as sound
from bandkin.signals.sound.reasons import shared_traits, traits
from bandkin.signals.sound.sets import audible, comparable_sets
from bandkin.sources.music.cache import open_cache
from bandkin.sources.music.scan import scan

_MEASURED = feature_names(MFCC_COUNTS[-1])
# The length of the study's segments, for a table that does not give its own.
_USUAL_SECONDS = 30.0
# A "30-second" preview is often a little shorter, and is heard as one segment of this share.
_NEARLY = 0.9


def identify_recordings(
    index: Index, files: Sequence[str], n: int
) -> dict[str, list[Attribution] | InputError]:
    """For each file the `n` artists that it sounds most like, or why it cannot be used.

    Files are analysed as the catalogue's segments were.
    """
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

    centroids, calibration = by_artist.centroids(sounds.directions), _calibration(index, sounds)

    def ranking(file: str, values: Array) -> Iterator[Attribution]:
        values = values[audible(_MEASURED, values)]
        mean = sounds.scaling.apply(_MEASURED, values).mean(axis=0, keepdims=True)
        direction = sounds.whitening.directions(mean)[0]
        cosines = sounds.directions @ direction
        scores = likeness(direction, cosines, centroids, by_artist)
        chances, outsider = calibration.chances(scores, direction)
        doubt = STRANGE if outsider >= STRANGE_CHANCE else ""
        heard = traits(_MEASURED, values, np.zeros(1, np.intp))[0]
        for rank, at in enumerate(np.argsort(-scores, kind="stable")[:n].tolist(), 1):
            rows = by_artist.at(at)
            title = index.facts.tracks.titles[sounds.tracks[rows[cosines[rows].argmax()]]]
            phrases = shared_traits(heard, sounds.traits[at])
            because = ", ".join([*phrases, f'closest to "{title}"'] if title else phrases)
            artist = index.facts.artists.names[by_artist.artists[at]]
            because, score = "; ".join(filter(None, (doubt, because))), float(chances[at])
            yield Attribution(file, rank, artist, round(score, 6), because, round(outsider, 6))

    paths = {file: expanded(file).absolute() for file in files}
    measured = _measure(list(paths.values()), sounds.seconds or _USUAL_SECONDS)
    return {
        file: InputError(f"{file} cannot be identified ({values}). Give another file.")
        if isinstance(values := measured[path], str)
        else list(ranking(file, values))
        for file, path in paths.items()
    }


def _calibration(index: Index, sounds: sound.Sounds) -> Calibration:
    def build() -> Calibration:
        segments = next(
            segments
            for segments in comparable_sets(index.facts)
            if segments.seconds == sounds.seconds and {*sounds.scaling.names} <= {*segments.names}
        )
        return calibrate(Trial(index.facts, segments, sounds.scaling), sounds.directions)

    return index.derived("sound calibration", Calibration, build, needs=sound.SIGNAL.needs)


def _measure(paths: Sequence[Path], seconds: float) -> dict[Path, Array | str]:
    """The features of each file's segments, or why it has none."""
    found: dict[Path, Array | str] = {}
    for length in (seconds, max(_NEARLY * seconds, SHORTEST_SEGMENT_SECONDS)):
        settings = Settings(segment_seconds=length)
        with TemporaryDirectory() as scratch, open_cache(Path(scratch), settings) as cache:
            done = scan(paths, cache, settings, None)
            for path, facts in done.usable.items():
                found[path] = cache.analysis(facts.digest).arrays()[1]
        found = done.problems | found
        paths = [path for path, problem in done.problems.items() if problem.startswith(TOO_SHORT)]
    return found


def _measurable_model(index: Index) -> sound.SoundModel:
    """The signal, or if a table brought features that bandkin cannot measure, one without them."""
    model: sound.SoundModel = fitted(index, sound.SIGNAL.name)
    if model.sounds and not set(model.sounds[0].scaling.names) <= set(_MEASURED):
        model = _fit_measurable(index)
    if not model.sounds:
        raise MissingDataError(
            "The catalogue has no sound to compare a recording with. Import a folder of music, "
            "or a table of segments with features such as mfcc_1_mean."
        )
    return model


@kept("measurable sound", *sound.SIGNAL.needs)
def _fit_measurable(index: Index) -> sound.SoundModel:
    sets = []
    for segments in comparable_sets(index.facts):
        if "mfcc_1_mean" in segments.names:
            columns = [at for at, name in enumerate(segments.names) if name in _MEASURED]
            names = [segments.names[at] for at in columns]
            sets.append(replace(segments, names=names, values=segments.values[:, columns]))
    return sound.fit_sets(sets, index.facts)
