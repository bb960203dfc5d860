"""Mixes, radios and journeys. Each fills a picker, and leaves the reasons to `mix_reasons`."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from bandkin.arrays import Array
from bandkin.names.songs import song_key, title_key
from bandkin.queries.playlists.mixer import Aim, Mixer
from bandkin.queries.playlists.picking import Picker, ascending

# Other artists to come between two tracks by one, where the list allows it.
_BREATHER = 3
# What a track loses for each nearer one by its artist, or the likest few would take turns for ever.
_REPEAT = 0.3
# On a radio, what a track gains from being the user's most played, and loses as a remix or live
# take; both in the units of `Mixer.costs`, where 0.3 is a standard deviation of one feature.
_FAVOURITE, _VERSION = 0.6, 0.3
# A journey looks through the whole library at so many points, and keeps this many tracks a step.
_LOOKOUTS, _KEPT_PER_STEP = 5, 6


def _cheapest(costs: Array, picker: Picker) -> Iterator[int]:
    return ascending(np.where(picker.allowed, costs, np.inf))


def _varied(mixer: Mixer, costs: Array, picker: Picker) -> Iterator[int]:
    """The cheapest first, where an artist's tracks grow dearer one after another."""
    waiting: list[tuple[float, int]] = []
    seen = Counter[int]()
    for track in filter(picker.admits, _cheapest(costs, picker)):
        while waiting and waiting[0][0] <= costs[track]:
            yield heapq.heappop(waiting)[1]
        artist = int(mixer.main[track])
        heapq.heappush(waiting, (float(costs[track]) + _REPEAT * seen[artist], track))
        seen[artist] += artist < len(mixer.everyone)
    yield from (track for _, track in sorted(waiting))


def _spaced(mixer: Mixer, tracks: list[int]) -> Iterator[int]:
    """In order, except that a track waits while its artist has just been played."""
    played: list[int] = []
    while tracks:
        rested = (
            at
            for gap in range(_BREATHER, 0, -1)
            for at, track in enumerate(islice(tracks, 50))
            if mixer.main[track] not in played[-gap:]
        )
        track = tracks.pop(next(rested, 0))
        played.append(mixer.main[track])
        yield track


def mix(mixer: Mixer, aims: Sequence[Aim], picker: Picker) -> dict[int, int]:
    """The nearest tracks, for each aim in turn. Gives each track with the number of its aim."""
    queues = (_varied(mixer, mixer.costs(aim), picker) for aim in aims)
    picker.take_turns((queue, str(at)) for at, queue in enumerate(queues))
    return {track: int(picker.picks[track]) for track in _spaced(mixer, list(picker.picks))}


def _nearest_by(mixer: Mixer, costs: Array, artist: int) -> Iterator[int]:
    """An artist's tracks, with guest spots last."""
    tracks = mixer.facts.tracks
    entries = np.flatnonzero(tracks.credits.indices == artist)
    theirs = mixer.owners[entries]
    is_version = np.array([song_key(it) != title_key(it) for it in tracks.titles.take(theirs)])
    order = np.lexsort((costs[theirs] + _VERSION * is_version, mixer.is_guest[entries]))
    yield from theirs[order].tolist()


def radio(mixer: Mixer, aim: Aim, picker: Picker) -> list[int]:
    """The aim's own artists and those most like them in turns, each with their nearest tracks."""
    plays = np.log1p(mixer.facts.plays.of_tracks)
    costs = mixer.own_costs(aim) - _FAVOURITE * plays / (plays.max() or 1)
    playing = np.zeros(len(mixer.everyone), bool)
    playing[mixer.facts.tracks.credits.indices[picker.allowed[mixer.owners]]] = True
    likeness = aim.likeness[:-1] + np.isin(mixer.everyone, aim.artists)
    artists = ascending(np.where(playing & (likeness > 0), -likeness, np.inf))
    # About two tracks by each artist keeps the list both close and varied.
    close = max(len(aim.artists) + 1, -(-picker.n // 2))
    while not picker.full and (some := list(islice(artists, close))):
        picker.take_turns((_nearest_by(mixer, costs, artist), "") for artist in some)
    return list(picker.picks)


def journey(mixer: Mixer, start: Aim, end: Aim, picker: Picker) -> dict[int, float]:
    """Fill a picker that holds the two ends. Gives the tracks between, with how far each is."""
    ends, steps = len(picker.picks), min(picker.n, len(mixer.main))
    near: set[int] = set()
    for share in np.linspace(0, 1, _LOOKOUTS).tolist():
        costs = mixer.costs(start.towards(end, share))
        near.update(islice(_cheapest(costs, picker), _KEPT_PER_STEP * steps))
    shortlist = np.array(sorted(near), np.int64)

    def elsewhere(aim: Aim) -> Iterator[int]:
        yield from _cheapest(mixer.costs(aim), picker)

    shares, reached = np.linspace(0, 1, steps)[1:-1].tolist(), []
    # The middle has the fewest tracks that suit it, so it does not get what the rest leave over.
    for share in sorted(shares, key=lambda share: abs(share - 0.5)):
        aim = start.towards(end, share)
        nearest = (int(shortlist[at]) for at in ascending(mixer.costs(aim, shortlist)))
        if picker.take(chain(nearest, elsewhere(aim)), ""):
            reached.append(share)
    # A step may have had to settle for a track that belongs before or beyond it.
    between = np.array(list(picker.picks)[ends:], np.int64)
    behind, ahead = (np.minimum(mixer.costs(aim)[between], 1e3) for aim in (start, end))
    order = np.argsort(behind - ahead, kind="stable")
    return dict(zip(between[order].tolist(), sorted(reached), strict=True))
