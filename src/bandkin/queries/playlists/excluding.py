"""Which tracks a playlist may hold, and which an exclusion list keeps out."""

import os

import numpy as np

from bandkin import progress
from bandkin.arrays import Array, mask_of
from bandkin.errors import MissingDataError
from bandkin.files import expanded
from bandkin.index import lookup
from bandkin.index.snapshot import Index
from bandkin.queries.clusters.track_space import playlist_tracks
from bandkin.queries.options import ArtistList
from bandkin.queries.playlists.finding import matching_tracks, versions
from bandkin.queries.playlists.m3u import M3U_SUFFIXES, read_m3u
from bandkin.queries.playlists.picking import Picker
from bandkin.signals.rows import row_numbers
from bandkin.store.facts import Facts


def candidates(facts: Facts, *, playlist: str | None, local: bool) -> Array:
    """Whether each track is in the chosen playlist and, if that is needed, has a file."""
    if not len(facts.tracks):
        raise MissingDataError(
            "The catalogue has no tracks. Import a playlist export or a folder of music."
        )
    listed = slice(None) if playlist is None else playlist_tracks(facts, playlist)
    allowed = mask_of(listed, len(facts.tracks))
    if local:
        allowed &= np.diff(facts.tracks.paths.offsets) > 0
        if not allowed.any():
            raise MissingDataError(
                "None of the tracks has a music file, which an M3U8 playlist needs. "
                "Import a folder of music, or write CSV."
            )
    return allowed


def _listed(exclusions: ArtistList) -> list[tuple[str, str]]:
    """Each entry's name, and its title if a table gives one."""
    if not isinstance(exclusions, str | os.PathLike):
        return [(name, "") for name in exclusions]
    path = expanded(exclusions)
    if path.suffix.lower() in M3U_SUFFIXES:
        return [(file, "") for file in read_m3u(path)]
    from bandkin.sources.tables.lists import read_columns

    return [(name, title) for name, title in read_columns(path, "artist", optional=("title",))]


def exclude(index: Index, exclusions: ArtistList, picker: Picker) -> None:
    """Keep out every track of the listed artists, and every version of the listed songs."""
    artists: list[int] = []
    unknown = []
    for name, title in dict.fromkeys(filter(any, _listed(exclusions))):
        named = [] if title else lookup.matches(index.facts.artists, name)
        artists += named
        if not named:
            tracks = versions(index, title, name) if title else matching_tracks(index, name)
            for track in tracks:
                picker.bar(track)
            unknown += [] if tracks else [title or name]
    credits = index.facts.tracks.credits
    picker.allowed[row_numbers(credits)[np.isin(credits.indices, artists)]] = False
    if unknown:
        progress.note(
            f'The catalogue lacks {len(unknown):,} of those to exclude, such as "{unknown[0]}".'
        )
