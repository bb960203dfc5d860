"""A folder of music, or one file, as tracks with their tags and analysed segments."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from bandkin.arrays import offsets_of
from bandkin.audio.settings import Settings, feature_names
from bandkin.errors import InputError
from bandkin.sources.lyrics.files import lyrics_beside
from bandkin.sources.music.cache import open_cache
from bandkin.sources.music.files import files_under, is_audio
from bandkin.sources.music.naming import name_files, readable
from bandkin.sources.music.scan import Scan, scan
from bandkin.sources.music.tags import Credit, Song, describe
from bandkin.sources.options import ReadContext, ReadOptions
from bandkin.sources.records import Batch, BatchBuilder, Delivery, table

KIND = "music"

_TRACKS_PER_BATCH = 1000
_FILES_NAMED = 5


@dataclass(frozen=True)
class _Track:
    path: Path
    digest: str
    seconds: float
    song: Song


def claims(path: Path, options: ReadOptions) -> bool:
    if options.kind:
        return options.kind == KIND
    return any(files_under(path, is_audio)) if path.is_dir() else is_audio(path)


def read(path: Path, options: ReadOptions, context: ReadContext) -> Iterator[Delivery]:
    settings = _settings(options)
    closed: list[OSError] = []
    paths = list(files_under(path, is_audio, closed.append)) if path.is_dir() else [path]
    if not paths:
        raise InputError(f"{readable(path)} holds no music files. Name a folder that does.")
    done = _scan(paths, settings, options, context)
    if not done.usable:
        raise InputError(
            f"No music in {readable(path)} can be used. {' '.join(_faults(done.problems))} "
            "Name other files, or for short ones give a smaller --segment-seconds."
        )
    done.problems |= {Path(error.filename): "a folder that cannot be opened" for error in closed}

    songs = {file: describe(facts.tags) for file, facts in done.usable.items()}
    untagged = sum(not song.credits for song in songs.values())
    if not all(song.credits and song.title for song in songs.values()):
        known = {credit.name for song in songs.values() for credit in song.credits}
        for file, named in name_files(path, list(songs), known).items():
            song, credits = songs[file], [Credit(named.artist)] if named.artist else []
            songs[file] = replace(
                song, credits=song.credits or credits, title=song.title or named.title
            )
    delivery = _delivery(readable(path), KIND, done, songs, settings, context)
    nameless = sum(not song.credits for song in songs.values())
    if untagged > nameless:
        delivery.understood.append(
            f"artists of {untagged - nameless:,} untagged files taken from file and folder names."
        )
    if nameless:
        delivery.understood.append(
            f"no artist for {nameless:,} files. Tag them, or put them in their artists' folders."
        )
    yield delivery


def read_files(
    files: Sequence[tuple[Path, Sequence[str], str]],
    options: ReadOptions,
    context: ReadContext,
    *,
    source: str,
) -> Delivery:
    """Analyse a service's downloads, each given with its artists and title, which outrank tags."""
    settings = _settings(options)
    done = _scan([path.absolute() for path, _, _ in files], settings, options, context)
    songs = {
        path.absolute(): replace(
            describe(facts.tags), credits=[Credit(name) for name in artists], title=title
        )
        for path, artists, title in files
        if (facts := done.usable.get(path.absolute()))
    }
    return _delivery(source, "service", done, songs, settings, context)


def _settings(options: ReadOptions) -> Settings:
    seconds, mfcc = options.segment_seconds, options.mfcc
    return Settings(
        segment_seconds=Settings.segment_seconds if seconds is None else float(seconds),
        mfcc=Settings.mfcc if mfcc is None else mfcc,
        whole=options.whole,
    )


def _scan(
    paths: Sequence[Path], settings: Settings, options: ReadOptions, context: ReadContext
) -> Scan:
    with open_cache(context.cache, settings) as cache:
        return scan(paths, cache, settings, options.scheduler)


def _faults(problems: Mapping[Path, str]) -> Iterator[str]:
    """A sentence for each reason, naming some of its files."""
    for reason, count in Counter(problems.values()).items():
        files = [readable(path) for path, problem in problems.items() if problem == reason]
        rest = f" and {count - _FILES_NAMED:,} more" if count > _FILES_NAMED else ""
        yield f"{reason}: {', '.join(files[:_FILES_NAMED])}{rest}."


def _delivery(
    source: str,
    kind: str,
    done: Scan,
    songs: Mapping[Path, Song],
    settings: Settings,
    context: ReadContext,
) -> Delivery:
    tracks: dict[str, _Track] = {}
    problems = dict(done.problems)
    # Of copies, the one with the fullest tags speaks for all.
    for path in sorted(songs, key=lambda path: -len(done.usable[path].tags)):
        facts, song = done.usable[path], songs[path]
        if facts.digest not in tracks:
            try:
                song = replace(song, lyrics=song.lyrics or lyrics_beside(path, song.title))
            except (InputError, OSError):
                problems[path] = "only its lyrics file, which cannot be read"
            tracks[facts.digest] = _Track(path, facts.digest, facts.seconds, song)
    ordered = sorted(tracks.values(), key=lambda track: track.path)

    state = hashlib.sha256(repr(settings).encode())
    for track in ordered:
        state.update(ascii(track).encode())
    extent = "throughout" if settings.whole else "from spread excerpts"
    summary = (
        f"{len(ordered):,} tracks in {settings.segment_seconds:g}-second segments {extent}; "
        f"{done.analysed:,} newly analysed."
    )
    skipped = Counter(problems.values()) + Counter(
        {"a copy of another file": len(songs) - len(tracks)}
    )
    return Delivery(
        source,
        kind,
        _batches(ordered, settings, context),
        digest=state.hexdigest(),
        understood=[summary, *_faults(problems)],
        skipped=dict(skipped),
    )


def _batches(tracks: Sequence[_Track], settings: Settings, context: ReadContext) -> Iterator[Batch]:
    for start in range(0, len(tracks), _TRACKS_PER_BATCH):
        some = tracks[start : start + _TRACKS_PER_BATCH]
        with open_cache(context.cache, settings) as cache:
            analyses = [cache.analysis(track.digest).arrays() for track in some]
        numbers, values = map(np.concatenate, zip(*analyses, strict=True))
        rows = offsets_of(np.full(len(values), values.shape[1]))
        segments = table(
            "segments",
            track=np.repeat(np.arange(len(some)), [len(of_track) for of_track, _ in analyses]),
            number=numbers,
            start=(numbers - 1) * settings.segment_seconds,
            seconds=np.full(len(numbers), settings.segment_seconds),
            layout=pa.repeat(",".join(feature_names(settings.mfcc)), len(numbers)),
            features=pa.LargeListArray.from_arrays(rows, values.ravel()),
        )
        yield {**_described(some), "segments": segments}


def _described(tracks: Sequence[_Track]) -> Batch:
    batch = BatchBuilder()
    for track in tracks:
        song = track.song
        row = batch.track(
            [batch.artist(who.name, role=who.role, mbid=who.mbid) for who in song.credits],
            title=song.title,
            album=song.album,
            isrc=song.isrc,
            year=song.year,
            audio=track.digest,
            path=readable(track.path),
            seconds=round(track.seconds, 3),
        )
        for genre in song.genres:
            batch.add("track_tags", track=row, tag=genre)
        if song.lyrics:
            batch.add("lyrics", track=row, text=song.lyrics)
    return batch.build()
