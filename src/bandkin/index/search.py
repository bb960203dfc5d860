"""Search as you type: names that start with the text, or share most of its letter triples."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bandkin.arrays import Array, Texts, spans
from bandkin.index.reference.backed import BackedIndex
from bandkin.index.snapshot import Index, kept
from bandkin.names.identity import loose_key
from bandkin.names.ids import ID_KEY_MARK
from bandkin.names.likeness import likeness, sound, sounds
from bandkin.signals import prominence

# Bounds on the work of one search, whatever the size of the catalogue.
_POSTINGS_READ = 400_000
_SHORTLIST = 300
_HEARD = 10_000
_LEAST_LIKENESS = 62
# Out of 100: how much fame may lift an artist over a closer spelling.
_FAME_POINTS = 8
# The best known of the user's artists, if a reference lacks them, beside its own best known.
_NEWCOMER_FAME = 0.5


@dataclass(frozen=True, eq=False)
class SearchTables:
    # Sorted triples of bytes, and for each the look-up entries whose key holds it.
    triples: Array
    offsets: Array
    entries: Array
    fame: Array
    # How the names of the best known sound, and their first and last words, with their entries.
    sounds: Texts
    sound_entries: Array


def _triples(keys: Texts, first: int = 0) -> tuple[Array, Array]:
    """Each run of three bytes in the keys from `first` on, and its key. Starts are padded."""
    offsets = keys.offsets[first:] - keys.offsets[first]
    letters = keys.utf8[keys.offsets[first] :].astype(np.int32)
    owners = np.repeat(np.arange(first, len(keys), dtype=np.int32), np.diff(offsets))
    triples = letters.copy()
    for back in (1, 2):
        same_key = owners[back:] == owners[:-back]
        triples[back:] |= (letters[:-back] << 8 * back) * same_key
    return triples, owners


@kept("search", *prominence.NEEDS)
def search_tables(index: Index) -> SearchTables:
    facts, keys = index.facts, index.facts.artists.keys
    first = bisect_left(keys, chr(ord(ID_KEY_MARK) + 1))
    triples, owners = _triples(keys, first)
    pairs = np.sort(triples.astype(np.int64) << 32 | owners)
    triples = (pairs >> 32).astype(np.int32)
    starts = np.flatnonzero(np.diff(triples, prepend=-1))
    offsets = np.append(starts, len(pairs))
    known = prominence.prominence(facts)
    best = first + np.argsort(-known[facts.artists.key_artists[first:]], kind="stable")[:_HEARD]
    heard = list(map(sounds, facts.artists.key_spellings.take(best)))
    return SearchTables(
        triples[starts],
        offsets,
        pairs.astype(np.int32),
        known,
        Texts.of(each for its in heard for each in sorted(its)),
        np.repeat(best, np.array([*map(len, heard)], np.int64)),
    )


def _best(items: Array, scores: Array) -> Array:
    if len(items) <= _SHORTLIST:
        return items
    return items[np.argpartition(-scores, _SHORTLIST)[:_SHORTLIST]]


def fame(index: Index) -> Array:
    """How well known each artist is, from 0 to 1."""
    if not isinstance(index, BackedIndex):
        return search_tables(index).fame

    def of_both() -> Array:
        known = index.merge.spread(fame(index.base), 0)
        np.maximum.at(known, index.merge.places, _NEWCOMER_FAME * fame(index.own))
        return known

    return index.held("fame", of_both)


def likenesses(index: Index, text: str) -> dict[int, float]:
    """The artists with a spelling like the text, and how like it is, out of 100."""
    if not (key := loose_key(text)):
        return {}
    if isinstance(index, BackedIndex):
        found = likenesses(index.base, text)
        for artist, score in likenesses(index.own, text).items():
            place = int(index.merge.places[artist])
            found[place] = max(score, found.get(place, 0))
        return found
    artists, tables = index.facts.artists, search_tables(index)

    def renown(entries: Array) -> Array:
        return tables.fame[artists.key_artists[entries]]

    first = bisect_left(artists.keys, key)
    starting = np.arange(first, bisect_left(artists.keys, key + "\U0010ffff", first))

    known = np.intersect1d(_triples(Texts.of([key]))[0], tables.triples)
    at = np.searchsorted(tables.triples, known)
    lengths = tables.offsets[at + 1] - tables.offsets[at]
    rarest = np.argsort(lengths, kind="stable")
    rarest = rarest[np.cumsum(lengths[rarest]) <= _POSTINGS_READ]
    postings = tables.entries[spans(tables.offsets[at[rarest]], lengths[rarest])]
    sharing, shared = np.unique(postings, return_counts=True)
    excess = np.abs(artists.keys.offsets[sharing + 1] - artists.keys.offsets[sharing] - len(key))

    scores: dict[int, float] = {}
    shortlists = [
        _best(starting, renown(starting)),
        _best(sharing, shared + renown(sharing) - excess / 9),
        _sounding_alike(tables, key),
    ]
    for entry in np.unique(np.concatenate(shortlists)).tolist():
        if (score := likeness(text, artists.key_spellings[entry])) >= _LEAST_LIKENESS:
            artist = int(artists.key_artists[entry])
            scores[artist] = max(score, scores.get(artist, 0))
    return scores


def _sounding_alike(tables: SearchTables, key: str) -> Array:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(
        sound(key), list(tables.sounds), scorer=OSA.distance, score_cutoff=1, limit=_SHORTLIST
    )
    return tables.sound_entries[[at for _, _, at in near]]


def ranked(index: Index, scores: Mapping[int, float]) -> list[int]:
    """The artists by how like their names are, and by fame."""
    known = fame(index)
    return sorted(scores, key=lambda at: (-scores[at] - _FAME_POINTS * known[at], at))
