"""Which one song, or which artist, a user means by what they type."""

from collections.abc import Iterable

import numpy as np

from bandkin import progress
from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.index import lookup
from bandkin.index.snapshot import Index
from bandkin.names.fame import Fame, audience_of, far_better_known
from bandkin.names.songs import is_remix, names_a_version, song_key
from bandkin.queries.playlists.finding import credited, label, matching_tracks, readings, versions
from bandkin.store.facts import Facts

_CHOICES, _MOST_WORDS = 8, 20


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
        for title in {title for title, _ in readings(text)}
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
