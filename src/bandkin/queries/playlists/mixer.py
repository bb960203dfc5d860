"""How far each track of a library is from a seed, by its artist, its sound and its time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandkin.arrays import Array, Texts
from bandkin.fusion.blend import blend_of
from bandkin.fusion.scoring import Pool
from bandkin.index.snapshot import Index
from bandkin.names.songs import is_remix
from bandkin.queries.clusters.track_space import TrackSpace
from bandkin.queries.playlists.styles import guessed_styles, spellings
from bandkin.signals.prominence import percentiles
from bandkin.signals.rows import row_numbers

# What a track gains from an artist's score of 1, and from being the best known.
_LIKENESS, _POPULARITY = 5.0, 0.5
# What it loses for each unit of distance in sound, and of log(1 + years apart): its own, and
# what is usual for its artist.
_SOUND, _USUAL_SOUND = 0.3, 0.4
_YEARS, _USUAL_YEARS = 0.45, 0.15
# So the artists' mean features, which that counts already, count for little in their score.
_WEIGHTS = {"features": 0.2}
# What it loses for each unit of cosine between the artists' guessed styles, and if only one of the
# two has tags or links: those who lack them are mostly of other scenes.
_STYLE, _UNPLACED = 4.0, 0.6
# Hits go with hits and rarities with rarities: the loss from the least known to the best.
_POPULARITY_GAP = 1.4
# A remix is in its remixer's style, so remixes go with remixes.
_REMIX = 0.6
# Distances are scaled to this many features, whatever their number.
_FEATURES = 9
# Among fewer tracks, ranks would blow up small differences.
_FEWEST_RANKED = 200
# What a guest counts for, beside the main artist.
_GUEST = 0.7
# A seed's own artist is as near as the nearest other, and at least this.
_OWN_LIKENESS = 0.5
# On a journey, what a stranger to one end still has in common with it.
_STRANGER = 0.05

_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Aim:
    """What a mix looks for. NaN stands for what is unknown."""

    tracks: Array
    # The seed's artists among everyone, and how like them each artist of the library is.
    artists: Array
    likeness: Array
    # The seed's features and year, and what is usual for its artists.
    sound: Array
    usual_sound: Array
    year: float
    usual_year: float
    # A percentile.
    popularity: float
    # From 0 for an original to 1 for a remix.
    remix: float
    # Its artists' guessed style, and the share of them who have a place in the embedding.
    style: Array
    placed: float

    def towards(self, other: "Aim", share: float) -> "Aim":
        """The aim at a share of the way to another. Halfway, it is for those who are like both."""
        ours, theirs = self.likeness + _STRANGER, other.likeness + _STRANGER
        between = {
            name: (1 - share) * value + share * getattr(other, name)
            for name, value in vars(self).items()
            if name not in ("tracks", "artists", "likeness")
        }
        seeds = np.append(self.tracks, other.tracks), np.append(self.artists, other.artists)
        return Aim(*seeds, ours ** (1 - share) * theirs**share - _STRANGER, **between)


def _means(values: Array, groups: Array, count: int) -> Array:
    """Each group's mean of the known values; NaN if it has none."""
    known = ~np.isnan(values)
    sizes = np.bincount(groups[known], minlength=count)
    totals = np.bincount(groups[known], values[known], count)
    return (totals / np.where(sizes, sizes, np.nan)).astype(np.float32)


def _mean(values: Array) -> Array:
    """The mean of the known rows; NaN if there are none."""
    known = ~np.isnan(values)
    sizes = known.sum(axis=0, dtype=np.float32)
    return np.where(known, values, 0).sum(axis=0) / np.where(sizes, sizes, np.float32("nan"))


def _or_usual(gaps: Array) -> Array:
    """An unknown gap is a usual one, so that a lack of facts neither helps nor harms."""
    unknown = np.isnan(gaps)
    if unknown.any():
        gaps[unknown] = 0 if unknown.all() else gaps[~unknown].mean()
    return gaps


def _distances(rows: Array, point: Array) -> Array:
    offsets = rows - point.astype(np.float32)
    return np.sqrt(np.einsum("ij,ij->i", offsets, offsets))


def _years_apart(years: Array, year: float) -> Array:
    return _or_usual(np.log1p(np.abs(years - np.float32(year))))


def _evened(rows: Array) -> Array:
    """Each feature by rank, at the spread that it had. Most are too skewed to tell much as is."""
    if len(rows) < _FEWEST_RANKED:
        return rows
    ranks = np.stack([percentiles(column) - 0.5 for column in rows.T], axis=1)
    return ranks * rows.std(axis=0) / np.maximum(ranks.std(axis=0), 1e-6)


def _are_remixes(titles: Texts) -> Array:
    """Only the few titles that may be one are read."""
    found = [match.start() for match in re.finditer(rb"mi?x", titles.utf8.tobytes().lower())]
    likely = titles.offsets.searchsorted(found, side="right") - 1
    remixes = np.zeros(len(titles), np.float32)
    remixes[likely] = list(map(is_remix, titles.take(likely)))
    return remixes


class Mixer:
    """A library's tracks, laid out once for any number of mixes. Get it from `mixer_of`."""

    def __init__(self, index: Index, space: TrackSpace | None) -> None:
        self.index, self.facts, self.space = index, index.subjects.facts, space
        tracks, count = self.facts.tracks, len(self.facts.artists)
        # Each of the library's artists' number among everyone.
        self.everyone = np.flatnonzero(index.mine) if index.mine.any() else np.arange(count)
        # One more artist than there are stands for nobody.
        credits, self.owners = tracks.credits, row_numbers(tracks.credits)
        self.is_guest = np.arange(len(self.owners)) != credits.indptr[self.owners]
        self.main = np.full(len(tracks), count)
        self.main[self.owners[~self.is_guest]] = credits.indices[~self.is_guest]
        self._guests = self.owners[self.is_guest], credits.indices[self.is_guest]
        self._playing = np.unique(credits.indices)

        self.sounds = np.full((len(tracks), len(space.names) if space else 1), np.nan, np.float32)
        if space:
            self.sounds[space.tracks] = _evened(space.rows) * np.sqrt(_FEATURES / len(space.names))
        usual = [_means(column, self.main, count + 1) for column in (*self.sounds.T, tracks.years)]
        self._usual_sounds, self._usual_years = np.stack(usual[:-1], axis=1), usual[-1]
        self._usual_sounds[count] = self._usual_years[count] = np.nan
        self._years = np.where(np.isnan(tracks.years), self._usual_years[self.main], tracks.years)
        self.popularity = percentiles(tracks.popularity).astype(np.float32)
        self._remixes = _are_remixes(tracks.titles)

    @cached_property
    def pool(self) -> Pool:
        return Pool(blend_of(self.index, weights=_WEIGHTS), self.everyone[self._playing])

    @cached_property
    def _styles(self) -> tuple[Array, Array, Array]:
        """Each main artist's guessed style and whether they are placed; and each track's row."""
        tracks = self.facts.tracks
        artists, rows = np.unique(self.main, return_inverse=True)
        # A percentile's standard deviation is 1/√12.
        ranks = np.sqrt(12) * np.stack(
            [percentiles(tracks.seconds), percentiles(self._years), self.popularity]
        )
        usual = [_means(column, rows, len(artists)) for column in (*ranks, 2 * self._remixes)]
        traits = np.column_stack(
            [self._usual_sounds[artists], *usual, spellings(tracks.titles, rows, len(artists))]
        )
        somebody = artists < len(self.everyone)
        styles, placed = guessed_styles(
            self.pool.blend, self.everyone[artists[somebody]], traits[somebody]
        )
        return np.pad(styles, ((0, 1), (0, 0))), np.append(placed, False).astype(np.float32), rows

    def _likeness(self, artists: Array, weights: Array) -> Array:
        likeness = np.zeros(len(self.everyone) + 1, np.float32)
        scores = np.zeros((len(artists), len(self._playing)), np.float32)
        if scores.size and self.pool.blend.covered[artists].any():
            scores += self.pool.scores(artists)[0]
        own = artists[:, None] == self.pool.candidates
        best = np.where(own, 0, scores).max(axis=1, initial=_OWN_LIKENESS, keepdims=True)
        likeness[self._playing] = weights @ np.where(own, best, scores) / (weights.sum() or 1)
        return likeness

    def aim_at_tracks(self, tracks: Sequence[int]) -> Aim:
        """At one track, or at what several have in common, as those of an album do."""
        seeds = np.array(tracks, np.int64)
        credits = self.facts.tracks.credits.take(seeds)
        artists, places = np.unique(credits.indices, return_inverse=True)
        weights = np.bincount(
            places, np.where(credits.indices == self.main[seeds][row_numbers(credits)], 1, _GUEST)
        )
        return self._aim(self.everyone[artists], weights, seeds)

    def aim_at_artists(self, artists: Sequence[int]) -> Aim:
        """At the usual track of artists, numbered among everyone. They need have no tracks."""
        theirs = np.flatnonzero(np.append(np.isin(self.everyone, artists), False)[self.main])
        aim = self._aim(np.array(artists, np.int64), np.ones(len(artists)), theirs)
        return replace(aim, popularity=np.nan, remix=0)

    def _aim(self, artists: Array, weights: Array, seeds: Array) -> Aim:
        sound, usual = _mean(self.sounds[seeds]), _mean(self._usual_sounds[self.main[seeds]])
        styles, placed, rows = self._styles
        return Aim(
            seeds,
            artists,
            self._likeness(artists, weights),
            sound=np.where(np.isnan(sound), usual, sound),
            usual_sound=usual,
            year=float(_mean(self._years[seeds])),
            usual_year=float(_mean(self._usual_years[self.main[seeds]])),
            popularity=float(_mean(self.popularity[seeds])),
            remix=float(_mean(self._remixes[seeds])),
            style=_mean(styles[rows[seeds]]),
            placed=float(_mean(placed[rows[seeds]])),
        )

    def likeness(self, aim: Aim) -> Array:
        """For each track, that of the likest of its artists."""
        likeness = aim.likeness[self.main]
        tracks, guests = self._guests
        np.maximum.at(likeness, tracks, _GUEST * aim.likeness[guests])
        return likeness

    def distances(self, aim: Aim, tracks: Array | slice = _ALL) -> Array:
        """In sound. NaN where either side has no features."""
        return _distances(self.sounds[tracks], aim.sound)

    def own_costs(self, aim: Aim, tracks: Array | slice = _ALL) -> Array:
        """What speaks against some tracks, whoever they are by."""
        popularity = self.popularity[tracks]
        return (
            _SOUND * _or_usual(self.distances(aim, tracks))
            + _YEARS * _years_apart(self._years[tracks], aim.year)
            + _POPULARITY_GAP * _or_usual(np.abs(popularity - np.float32(aim.popularity)))
            + _POPULARITY * _or_usual(1 - popularity)
            + _REMIX * np.abs(self._remixes[tracks] - np.float32(aim.remix))
        )

    def costs(self, aim: Aim, tracks: Array | slice = _ALL) -> Array:
        """From 0 up; infinite for a track that nothing connects with the aim."""
        likeness = self.likeness(aim)[tracks]
        of_artists = _USUAL_SOUND * _or_usual(_distances(self._usual_sounds, aim.usual_sound))
        of_artists += _USUAL_YEARS * _years_apart(self._usual_years, aim.usual_year)
        costs = self.own_costs(aim, tracks) + of_artists[self.main[tracks]]
        styles, placed, rows = self._styles
        cosines = styles @ aim.style.astype(np.float32)
        of_styles = _STYLE * (cosines.max() - cosines) + _UNPLACED * np.abs(placed - aim.placed)
        costs += _or_usual(of_styles)[rows[tracks]]
        costs += _LIKENESS * (1 - likeness)
        unheard = np.isnan(self.sounds[tracks, 0] + aim.sound[0])
        return np.where(unheard & (likeness < 1e-6), np.inf, costs)

    def similarities(self, aim: Aim, tracks: Sequence[int]) -> Array:
        """From 0 to 1, in the order of the costs."""
        return np.exp(-np.square(self.costs(aim)[list(tracks)] / _LIKENESS))


def mixer_of(index: Index, space: TrackSpace | None) -> Mixer:
    """For everyone's index, and the features of its subjects' tracks if there are any."""
    return index.held(f"mixer {space and space.choices}", lambda: Mixer(index, space))
