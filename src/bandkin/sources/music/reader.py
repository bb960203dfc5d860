"""A folder of music, or one file, as tracks with their tags and analysed segments."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from bandkin.arrays import Array, offsets_of, pieces
from bandkin.audio.settings import Settings, feature_names
from bandkin.errors import InputError
from bandkin.sources.libraries.cues import Cue
from bandkin.sources.lyrics.files import TABLES_UNREAD, has_tables, is_lyric_file, read_song_file
from bandkin.sources.lyrics.matching import LyricFiles
from bandkin.sources.music.cache import open_cache
from bandkin.sources.music.discs import cues_of, is_cue_sheet
from bandkin.sources.music.files import files_under, is_audio
from bandkin.sources.music.naming import name_files, readable
from bandkin.sources.music.old_tags import decoded
from bandkin.sources.music.scan import Scan, scan
from bandkin.sources.music.tags import Credit, Song, describe, with_duets_apart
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
    # Where it lies in its file, if a cue sheet divides that.
    span: tuple[float, float] | None = None


def claims(path: Path, options: ReadOptions) -> bool:
    if options.kind:
        return options.kind == KIND
    return any(files_under(path, is_audio)) if path.is_dir() else is_audio(path)


def _is_of_music(path: Path) -> bool:
    return is_audio(path) or is_lyric_file(path) or is_cue_sheet(path)


def read(path: Path, options: ReadOptions, context: ReadContext) -> Iterator[Delivery]:
    settings = options.settings()
    closed: list[OSError] = []
    if path.is_dir():
        files = list(files_under(path, _is_of_music, closed.append))
        paths = list(filter(is_audio, files))
    else:
        files, paths = sorted(path.parent.iterdir()), [path]
    if not paths:
        raise InputError(f"{readable(path)} holds no music files. Name a folder that does.")
    with open_cache(context.cache, settings) as cache:
        done = scan(paths, cache, settings, options.scheduler)
    if not done.usable:
        raise InputError(
            f"No music in {readable(path)} can be used. {' '.join(_faults(done.problems))} "
            "Name other files, or for short ones give a smaller --segment-seconds."
        )
    done.problems |= {Path(error.filename): "a folder that cannot be opened" for error in closed}

    songs = songs_of(done, options.encoding)
    lengths = {file: facts.seconds for file, facts in done.usable.items()}
    cues = cues_of(files, lengths, options.encoding)
    for file, (cue, *others) in cues.items():
        if others or not songs[file].credits:
            songs[file] = _cued(songs[file], cue)
    notes = [*_name_untagged(path, songs), *_add_lyrics(path, files, songs, options.encoding)]
    if path.is_dir() and has_tables(path):
        notes.append(TABLES_UNREAD)
    delivery = delivery_of(readable(path), KIND, done, songs, cues, settings, context.cache)
    delivery.understood += notes
    yield delivery


def songs_of(done: Scan, encoding: str | None = None) -> dict[Path, Song]:
    tags = decoded({file: facts.tags for file, facts in done.usable.items()}, encoding)
    return with_duets_apart({file: describe(of_file) for file, of_file in tags.items()})


def _cued(of_file: Song, cue: Cue) -> Song:
    """What a cue sheet says of a track, and what its file's tags add."""
    song = describe({name: [value] for name, value in cue.tags.items()})
    shared = ("album", "year", "genres", *(() if cue.tags.get("artist") else ("credits",)))
    return replace(song, **{name: getattr(song, name) or getattr(of_file, name) for name in shared})


def _divided(track: _Track, cues: Sequence[Cue]) -> list[_Track]:
    if len(cues) < 2:
        return [track]
    parts = []
    for number, cue in enumerate(cues, 1):
        end = cues[number].start if number < len(cues) else track.seconds
        song = _cued(track.song, cue)
        song = replace(song, title=song.title or f"{readable(track.path.stem)} ({number})")
        seconds = max(0.0, end - cue.start)
        parts.append(replace(track, seconds=seconds, song=song, span=(cue.start, end)))
    return parts


def _name_untagged(root: Path, songs: dict[Path, Song]) -> Iterator[str]:
    """Fill in from paths what the tags lack, and say so."""
    if all(song.credits and song.title for song in songs.values()):
        return
    untagged = sum(not song.credits for song in songs.values())
    known = {credit.name for song in songs.values() for credit in song.credits}
    for file, named in name_files(root, list(songs), known).items():
        song = songs[file]
        is_folders = (named.artist or "") not in readable(file.stem)
        if named.artist and not song.credits and not (song.is_nobodys and is_folders):
            song = replace(song, credits=[Credit(named.artist)], album=song.album or named.album)
        songs[file] = replace(song, title=song.title or named.title)
    nameless = sum(not song.credits for song in songs.values())
    if untagged > nameless:
        yield f"untagged files whose artist is taken from the path: {untagged - nameless:,}."
    if nameless:
        yield f"files with no artist: {nameless:,}. Tag them, or put them in artists' folders."


def _add_lyrics(
    root: Path, files: Sequence[Path], songs: dict[Path, Song], encoding: str | None
) -> Iterator[str]:
    """Give songs without a lyrics tag the text of their file, and say which files are unused."""
    texts = [file for file in files if is_lyric_file(file) and file.is_file()]
    music_folders = {path.parent for path in songs}
    if not texts:
        return
    lyric_files, matched, errors = LyricFiles(root, texts, music_folders), set(), []
    for path, song in songs.items():
        file = lyric_files.find(path, song.title or "", [who.name for who in song.credits])
        matched.add(file)
        if file and not song.lyrics:
            try:
                songs[path] = replace(song, lyrics=read_song_file(file, encoding).strip())
            except (InputError, OSError) as error:
                errors.append(readable(str(error)))
    if errors:
        yield f"lyric files that cannot be read: {len(errors):,}. The first: {errors[0]}"
    # Beside music, other texts are rippers' logs and sleeve notes.
    if spare := [f for f in texts if f not in matched and f.parent not in music_folders]:
        yield (
            f"text files that match no track: {len(spare):,}, such as {readable(spare[0])}. "
            "If they are lyrics, import their folder too."
        )


def read_files(
    files: Mapping[Path, tuple[Sequence[str], str]], settings: Settings, folder: Path, source: str
) -> Delivery:
    """Analyse a service's downloads, each given with its artists and title, which outrank tags."""
    with open_cache(folder, settings) as cache:
        done = scan(list(files), cache, settings, None)
    songs = songs_of(done)
    for path, song in songs.items():
        artists, title = files[path]
        songs[path] = replace(song, credits=list(map(Credit, artists)), title=title)
    return delivery_of(source, "service", done, songs, {}, settings, folder)


def _faults(problems: Mapping[Path, str]) -> Iterator[str]:
    """A sentence for each reason, naming some of its files."""
    for reason, count in Counter(problems.values()).items():
        files = [readable(path) for path, problem in problems.items() if problem == reason]
        rest = f" and {count - _FILES_NAMED:,} more" if count > _FILES_NAMED else ""
        yield f"{reason}: {', '.join(files[:_FILES_NAMED])}{rest}."


def delivery_of(
    source: str,
    kind: str,
    done: Scan,
    songs: Mapping[Path, Song],
    cues: Mapping[Path, Sequence[Cue]],
    settings: Settings,
    cache_folder: Path,
) -> Delivery:
    tracks: dict[str, _Track] = {}
    # Of copies, the one with the fullest tags speaks for all.
    for path in sorted(songs, key=lambda path: -len(done.usable[path].tags)):
        facts = done.usable[path]
        tracks.setdefault(facts.digest, _Track(path, facts.digest, facts.seconds, songs[path]))
    files = sorted(tracks.values(), key=lambda track: track.path)
    ordered = [part for file in files for part in _divided(file, cues.get(file.path, ()))]

    state = hashlib.sha256(repr(settings).encode())
    for track in ordered:
        state.update(ascii(track).encode())
    extent = "throughout" if settings.whole else "from spread excerpts"
    summary = (
        f"{len(ordered):,} tracks in {settings.segment_seconds:g}-second segments {extent}; "
        f"{done.analysed:,} newly analysed."
    )
    copies = Counter({"a copy of another file": len(songs) - len(tracks)})
    return Delivery(
        source,
        kind,
        _batches(ordered, settings, cache_folder),
        digest=state.hexdigest(),
        understood=[summary, *_faults(done.problems)],
        skipped=Counter(done.problems.values()) + copies,
    )


def _batches(tracks: Sequence[_Track], settings: Settings, cache_folder: Path) -> Iterator[Batch]:
    for some in pieces(tracks, _TRACKS_PER_BATCH):
        with open_cache(cache_folder, settings) as cache:
            analyses = [
                _within(track, *cache.analysis(track.digest).arrays(), settings) for track in some
            ]
        numbers, values = map(np.concatenate, zip(*analyses, strict=True))
        rows = offsets_of(np.full(len(values), values.shape[1]))
        segments = table(
            track=np.repeat(np.arange(len(some)), [len(of_track) for of_track, _ in analyses]),
            number=numbers,
            start=(numbers - 1) * settings.segment_seconds,
            seconds=np.full(len(numbers), settings.segment_seconds),
            layout=pa.repeat(",".join(feature_names(settings.mfcc)), len(numbers)),
            features=pa.LargeListArray.from_arrays(rows, values.ravel()),
        )
        yield {**_described(some), "segments": segments}


def _within(
    track: _Track, numbers: Array, values: Array, settings: Settings
) -> tuple[Array, Array]:
    """Those of a file's segments whose middle lies in the track."""
    start, end = track.span or (0, math.inf)
    middles = (numbers - 0.5) * settings.segment_seconds
    inside = (start <= middles) & (middles < end)
    return numbers[inside], values[inside]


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
            audio=f"{track.digest}@{track.span[0]:.2f}" if track.span else track.digest,
            path=readable(track.path),
            seconds=round(track.seconds, 3),
        )
        for genre in song.genres:
            batch.add("track_tags", track=row, tag=genre)
        if song.lyrics:
            batch.add("lyrics", track=row, text=song.lyrics)
    return batch.build()
