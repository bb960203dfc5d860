"""From what a user types, or lists in a file, to tracks."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin.arrays import Array
from bandkin.files import expanded
from bandkin.index import lookup
from bandkin.index.snapshot import Index, kept
from bandkin.names.credits import split_credit
from bandkin.names.identity import tidy, unaccented, words_key
from bandkin.names.songs import TITLE_DASH, names_a_version, song_key, title_key, track_uri
from bandkin.options import Option
from bandkin.queries.options import Count
from bandkin.queries.workspace import Workspace
from bandkin.results import Table
from bandkin.store.facts import Facts

_BY = re.compile(r" by ")
_LOOKED_THROUGH = 1_000


@dataclass(frozen=True, eq=False)
class TrackKeys:
    """A checksum of each track's song, URI and path, so that finding one reads little text."""

    songs: Array
    uris: Array
    paths: Array


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _typed_key(title: str) -> str:
    return unaccented(song_key(title))


@kept("track keys", "tracks")
def _keys(index: Index) -> TrackKeys:
    tracks = index.facts.tracks
    columns = (map(_typed_key, tracks.titles), tracks.uris, tracks.paths)
    return TrackKeys(*(np.fromiter(map(_checksum, texts), np.uint32) for texts in columns))


def file_key(path: str) -> str:
    """What stands for a track's file in an address. Unlike its number, it outlasts an import."""
    return f"{_checksum(path):08x}{hashlib.sha256(path.encode(errors='replace')).hexdigest()[:16]}"


def file_of(index: Index, key: str) -> str | None:
    alike = np.flatnonzero(_keys(index).paths == int(key[:8], 16))
    return next(
        (path for path in index.facts.tracks.paths.take(alike) if file_key(path) == key), None
    )


def credited(facts: Facts, track: int) -> list[int]:
    return facts.tracks.credits.row(track)[0].tolist()


def byline(facts: Facts, track: int) -> str:
    return "; ".join(facts.artists.names[artist] for artist in credited(facts, track))


def label(facts: Facts, track: int) -> str:
    """The track as "Artist - Title", which `find_track` takes."""
    main = [facts.artists.handle(artist) for artist in credited(facts, track)[:1]]
    return " - ".join([*main, facts.tracks.titles[track]])


def versions(index: Index, title: str, credit: str = "") -> list[int]:
    """Every version of a song, by any artist of the credit if there is one."""
    facts, key = index.facts, _typed_key(title)
    alike = np.flatnonzero(_keys(index).songs == _checksum(key)).tolist()
    found = [track for track in alike if _typed_key(facts.tracks.titles[track]) == key]
    if found and credit:
        names = split_credit(credit, lambda name: bool(lookup.matches(facts.artists, name)))
        artists = {artist for name in names for artist in lookup.matches(facts.artists, name)}
        found = [track for track in found if artists.intersection(credited(facts, track))]
    # A title may be typed without its accents, but those that are typed count.
    if (accented := song_key(title)) == key:
        return found
    return [track for track in found if song_key(facts.tracks.titles[track]) == accented] or found


def readings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to take the text as a title and a credit, likeliest first."""
    dashes = [(text[: at.start()], text[at.end() :]) for at in TITLE_DASH.finditer(text)]
    yield from ((title, credit) for credit, title in dashes)
    yield from dashes
    yield from ((text[: at.start()], text[at.end() :]) for at in _BY.finditer(text))
    yield text, ""


def _addressed(index: Index, text: str) -> list[int]:
    """The tracks that have this Spotify address or this file."""
    tracks, keys = index.facts.tracks, _keys(index)
    path = expanded(text.replace("\0", ""))
    for wanted, texts, checksums in (
        (track_uri(text), tracks.uris, keys.uris),
        (str(path.absolute()), tracks.paths, keys.paths),
        (os.path.realpath(path), tracks.paths, keys.paths),
    ):
        alike = np.flatnonzero(checksums == _checksum(wanted)).tolist() if wanted else []
        if found := [track for track in alike if texts[track] == wanted]:
            return found
    return []


def matching_tracks(index: Index, text: str) -> list[int]:
    """The tracks that a title, "Artist - Title", a Spotify address or a file's path names.

    A plain title names every version, as the famous one is often "Remastered".
    """
    if found := _addressed(index, text):
        return found
    titles = index.facts.tracks.titles
    for title, credit in readings(tidy(text)):
        if found := versions(index, title, credit):
            if not names_a_version(title):
                return found
            key = title_key(title)
            return [at for at in found if title_key(titles[at]) == key] or found
    return []


@dataclass(frozen=True)
class TrackMatch:
    # As `playlist` takes it.
    track: str
    album: str | None
    has_file: bool


def _searchable(text: str) -> str:
    return unaccented(words_key(text))


def find_tracks(
    workspace: Workspace,
    text: Annotated[str, Option("Words of a title or its artist.")] = "",
    *,
    n: Count = 10,
) -> Table[TrackMatch]:
    """Your tracks that have all the words: titles that start so, then files, then the popular."""
    index = workspace.index().subjects
    facts, tracks = index.facts, index.facts.tracks
    keys = index.held(
        "track words", lambda: [_searchable(label(facts, track)) for track in range(len(tracks))]
    )
    found, typed = list(range(len(tracks))), _searchable(text)
    for word in typed.split():
        found = [track for track in found if word in keys[track]]
    # The best known are enough to look through, of however many have a short word.
    has_file = np.diff(tracks.paths.offsets) > 0
    order = np.lexsort((-np.nan_to_num(tracks.popularity[found]), ~has_file[found]))
    best = [found[at] for at in order[:_LOOKED_THROUGH]]
    best.sort(key=lambda track: not _searchable(tracks.titles[track]).startswith(typed))
    once: dict[str, int] = {}
    for track in best:
        once.setdefault(label(facts, track), track)
    rows = [
        TrackMatch(name, tracks.albums[at] or None, bool(has_file[at])) for name, at in once.items()
    ]
    return Table(TrackMatch, rows[:n])
