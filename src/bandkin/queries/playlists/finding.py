"""From what a user types, or lists in a file, to tracks."""

import hashlib
import os
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin import progress
from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.files import expanded
from bandkin.index import lookup
from bandkin.index.snapshot import Index, kept
from bandkin.names.credits import split_credit
from bandkin.names.fame import Fame, audience_of, far_better_known
from bandkin.names.identity import tidy, words_key
from bandkin.names.songs import is_remix, names_a_version, song_key, title_key, track_uri
from bandkin.options import Option
from bandkin.queries.options import Count
from bandkin.queries.workspace import Workspace
from bandkin.results import Table
from bandkin.store.facts import Facts

_DASH = re.compile(r" [-–—] ")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BY = re.compile(r" by ")
_CHOICES, _LOOKED_THROUGH, _MOST_WORDS = 8, 1_000, 20


@dataclass(frozen=True, eq=False)
class TrackKeys:
    """A checksum of each track's song, URI and path, so that finding one reads little text."""

    songs: Array
    uris: Array
    paths: Array


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _typed_key(title: str) -> str:
    return _unaccented(song_key(title))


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
    exact = [track for track in found if song_key(facts.tracks.titles[track]) == song_key(title)]
    return exact if exact and song_key(title) != key else found


def _readings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to take the text as a title and a credit, likeliest first."""
    dashes = [(text[: at.start()], text[at.end() :]) for at in _DASH.finditer(text)]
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
    for title, credit in _readings(tidy(text)):
        if found := versions(index, title, credit):
            exact = [at for at in found if title_key(titles[at]) == title_key(title)]
            return exact if exact and names_a_version(title) else found
    return []


def _run_together(index: Index, text: str) -> list[int]:
    """The tracks of an artist and a title in either order, with only a space between them."""
    words = text.replace(": ", " ").split()
    for at in range(1, min(len(words), _MOST_WORDS)):
        start, end = " ".join(words[:at]), " ".join(words[at:])
        if found := versions(index, end, start) or versions(index, start, end):
            return found
    return []


def _not_found(facts: Facts, text: str) -> InputError:
    from rapidfuzz import fuzz, process

    titles = list(facts.tracks.titles)
    near = [
        (score, track)
        for title in {title for title, _ in _readings(text)}
        for _, score, track in process.extract(
            title, titles, scorer=fuzz.ratio, processor=song_key, limit=3, score_cutoff=75
        )
    ]
    choices = dict.fromkeys(f'"{label(facts, track)}"' for _, track in sorted(near)[::-1][:3])
    remedy = (
        f"Did you mean {' or '.join(choices)}?"
        if choices
        else 'Give it as "Artist - Title", or see the tracks with `bandkin export tracks`.'
    )
    return InputError(f'There is no track "{text}" in the catalogue. {remedy}')


def _fame(facts: Facts, tracks: Array | list[int]) -> Fame:
    best = np.fmax.reduce(facts.tracks.popularity[tracks], initial=np.nan)
    return Fame(audience_of({"popularity": float(best)}), len(tracks))


def _artists_fame(facts: Facts, artists: Iterable[int]) -> Fame:
    return _fame(facts, np.flatnonzero(facts.tracks.credits.holding(list(artists))))


def means_an_artist(index: Index, text: str) -> bool:
    """Whether an artist's name means them, and not a song that is called so."""
    if not (songs := matching_tracks(index, text)):
        return True
    artist = _artists_fame(index.facts, lookup.matches(index.facts.artists, text))
    return far_better_known([artist, _fame(index.facts, songs)]) == 0


def _is_far_ahead(facts: Facts, first: int, others: list[int]) -> bool:
    """A star's track may be a reissue that nobody plays, so it is not beaten on its own figure."""
    if far_better_known([_fame(facts, [track]) for track in (first, *others)]) != 0:
        return False
    rivals = (artist for track in others for artist in credited(facts, track)[:1])
    fames = [_artists_fame(facts, rivals), _artists_fame(facts, credited(facts, first))]
    return far_better_known(fames) != 0


def _of_one_artist(facts: Facts, text: str, found: list[int]) -> list[int]:
    """Of the tracks that `text` names, those of the artist who is meant, best known first."""
    popularity = np.nan_to_num(facts.tracks.popularity[found], nan=-1)
    found = [found[at] for at in np.argsort(-popularity, kind="stable")]
    artists = [set(credited(facts, track)) for track in found]
    if len(found) == 1 or not any(artists) or set.intersection(*artists):
        return found
    others = [track for track, own in zip(found, artists, strict=True) if not own & artists[0]]
    if others and not _is_far_ahead(facts, found[0], others):
        best: dict[frozenset[int], int] = {}
        for track, own in zip(found, artists, strict=True):
            best.setdefault(frozenset(own), track)
        choices = list(dict.fromkeys(label(facts, track) for track in best.values()))
        listing = "".join(f"\n  {choice}" for choice in choices[:_CHOICES])
        raise InputError(f'{len(choices)} songs are called "{text}". Give one such as:{listing}')
    if others:
        progress.note(f'Taking "{text}" as the far better known "{label(facts, found[0])}".')
    return [track for track in found if track not in others]


def find_track(index: Index, text: str) -> list[int]:
    """The recordings of the one song that `text` means, plain ones first and remixes last."""
    found = matching_tracks(index, text) or _run_together(index, text)
    if not found:
        raise _not_found(index.facts, text)
    found, titles = _of_one_artist(index.facts, text, found), index.facts.tracks.titles
    return sorted(found, key=lambda at: (is_remix(titles[at]), names_a_version(titles[at])))


@dataclass(frozen=True)
class TrackMatch:
    # As `playlist` takes it.
    track: str
    album: str | None
    has_file: bool


def _searchable(text: str) -> str:
    return _unaccented(words_key(text))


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
    found = list(range(len(tracks)))
    for word in map(_searchable, text.split()):
        found = [track for track in found if word in keys[track]]
    # The best known are enough to look through, of however many have a short word.
    has_file, typed = np.diff(tracks.paths.offsets) > 0, _searchable(text)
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
