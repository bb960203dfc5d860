"""From a recording to the features of its segments."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from bandkin.arrays import Array
from bandkin.audio.decode import UNDECODABLE, Recording, UnusableAudio
from bandkin.audio.features import segment_features
from bandkin.audio.settings import SILENT_RMS, TOO_SHORT, Settings, feature_names

# Unless the whole is asked for, this share of a recording is analysed, within these bounds. Many
# short excerpts tell more than a few long ones.
_SHARE = 1 / 3
_LEAST_SECONDS, _MOST_SECONDS = 30, 72
_EXCERPT_SECONDS = 6
# A clip, which is too short for that to save much, gives half of itself in briefer excerpts.
_LEAST_CLIP_SECONDS, _CLIP_EXCERPT_SECONDS = 15, 3
_FEWEST_EXCERPTS = 3
# About this much sound is measured at once.
_BATCH_SECONDS = 24
_KEPT_BYTES = 30_000_000


@dataclass(frozen=True, eq=False)
class Analysis:
    # Each segment's place in the recording, from 1, and segments x features, float32.
    numbers: Array
    values: Array


def analyse(recording: Recording, settings: Settings) -> Analysis:
    """Raises `UnusableAudio` if the recording has no segment with sound in it."""
    # Once glibc has seen a block this large freed, it stops handing each spectrogram's memory
    # back to the system, which would take a fifth of the time.
    np.empty(_KEPT_BYTES, np.uint8)
    level = feature_names(settings.mfcc).index("rms_mean")

    def measure(runs: Sequence[range | None]) -> dict[int, Array]:
        segments = chain.from_iterable(_segments(recording, settings, run) for run in runs)
        rows: dict[int, Array] = {}
        while some := dict(islice(segments, math.ceil(_BATCH_SECONDS / settings.segment_seconds))):
            rows.update(zip(some, segment_features(some.values(), settings.mfcc), strict=True))
        return rows

    def audible(rows: dict[int, Array]) -> list[int]:
        return [number for number, row in rows.items() if row[level] >= SILENT_RMS]

    runs = [] if settings.whole else excerpts(recording.seconds, settings.segment_seconds)
    planned = sum(map(len, runs))
    rows = measure(runs or [None])
    if len(audible(rows)) < planned / 3:
        # The excerpts fell on silence or damage, so choose among what there is.
        rows = measure([None])
        if found := audible(rows):
            rows = {number: rows[number] for number in found[:: -(-len(found) // planned)]}

    if not rows:
        short = 0 < recording.seconds < settings.segment_seconds + 1
        raise UnusableAudio(
            f"{TOO_SHORT} of {settings.segment_seconds:g} s" if short else UNDECODABLE
        )
    if not audible(rows):
        raise UnusableAudio("silent")
    return Analysis(np.array(list(rows), np.int32) + 1, np.stack(list(rows.values())))


def excerpts(seconds: float, segment_seconds: float) -> list[range]:
    """Evenly spread runs of segments, counted from 0; none if all might as well be analysed."""
    available = int(seconds / segment_seconds)
    if seconds < 2 * _LEAST_SECONDS:
        wanted, each = max(seconds / 2, _LEAST_CLIP_SECONDS), _CLIP_EXCERPT_SECONDS
    else:
        wanted, each = min(max(_SHARE * seconds, _LEAST_SECONDS), _MOST_SECONDS), _EXCERPT_SECONDS
    length = max(1, round(each / segment_seconds))
    count = max(_FEWEST_EXCERPTS, round(wanted / (length * segment_seconds)))
    if available <= count * length:
        return []
    starts = [int((at + 0.5) * available / count - length / 2 + 0.5) for at in range(count)]
    return [range(start, start + length) for start in starts]


def _segments(
    recording: Recording, settings: Settings, run: range | None
) -> Iterator[tuple[int, Array]]:
    if run is None:
        return enumerate(_cut(recording.samples(), settings.segment_samples))
    seconds = settings.segment_seconds
    blocks = recording.samples(run.start * seconds, run.stop * seconds)
    return enumerate(islice(_cut(blocks, settings.segment_samples), len(run)), run.start)


def _cut(blocks: Iterable[Array], size: int) -> Iterator[Array]:
    """Consecutive pieces of `size` samples; the remainder is dropped."""
    waiting: list[Array] = []
    count = 0
    for block in blocks:
        waiting.append(block)
        count += len(block)
        if count >= size:
            joined = np.concatenate(waiting)
            count %= size
            yield from joined[: len(joined) - count].reshape(-1, size)
            waiting = [joined[len(joined) - count :]]
