"""The default model: four kinds of evidence, blended into probabilities that mean what they say.

The blend is a conditional logit (McFadden, 1974) fitted to leave-one-out evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandkin.analysis.lyrics.judges import Verdicts, softmax
from bandkin.analysis.lyrics.ngrams import Family, families_of, keys_of, units_of
from bandkin.analysis.lyrics.profiles import Profiles, fit_profiles
from bandkin.analysis.lyrics.ridge import Ridge, Vocabulary, fit_ridge
from bandkin.analysis.lyrics.song import Song
from bandkin.arrays import Array
from bandkin.names.lyrics import is_unspaced, words

# The blend's usual weights, for: the ridge score, likeness to the artist's profile, the
# artist's name in the text, and the logarithm of the artist's number of songs.
_USUAL_BLEND = np.array([0.8, 1.2, 2.0, 0.0])
# Among a handful of songs, leaving one out tilts the scores against its artist. So the ridge score
# has a least weight, which fades beyond this many songs.
_HANDFUL = 10
# With fewer songs an artist than this, leaving one out changes too much for profiles to hold.
_FEWEST_PROFILE_SONGS = 4
# Profiles and the blend are fitted to about this many songs, but at least so many of each artist.
_SAMPLE_SONGS, _SAMPLE_SONGS_EACH = 5_000, 20
# A song this close to another is a version of it, and too easy to tell anything.
_VERSION_COSINE = 0.6
# Confidence falls off in texts with fewer known words than the shortest tenth of training songs.
_SHORT_QUANTILE = 0.1
_SHORT_POWER = 0.5
# About this share of the known artists' own songs is called strange.
_STRANGE_QUANTILE = 0.03
_FAMILIARITY_MARGIN = 0.8
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class SelfMentions:
    """The words of artists' names; performers often say their own."""

    keys: Array
    artists: Array
    # From 0 for a word that every song has, to 1 for one that none has.
    rarity: Array

    @classmethod
    def of(cls, names: Sequence[str], vocabulary: Vocabulary) -> "SelfMentions":
        worded = [[word for word in words(name) if not is_unspaced(word)] for name in names]
        keys = keys_of(Family.WORD, units_of([word for name in worded for word in name]), 1)
        rarity = (vocabulary.idf(vocabulary.find(keys)[1]) - 1) / np.log(1 + vocabulary.songs)
        return cls(keys, np.repeat(np.arange(len(names)), list(map(len, worded))), rarity**2)

    def found_in(self, songs: Sequence[Song], artists: int) -> Array:
        """Songs x artists: the rarity of the rarest word of the name that the song has."""
        found = np.zeros((len(songs), artists), np.float32)
        for row, song in zip(found, songs, strict=True):
            at = np.searchsorted(song.keys, self.keys).clip(max=len(song.keys) - 1)
            said = song.keys[at] == self.keys
            np.maximum.at(row, self.artists[said], self.rarity[said])
        return found


@dataclass(frozen=True, eq=False)
class Model:
    ridge: Ridge
    profiles: Profiles
    mentions: SelfMentions
    log_songs: Array
    blend: Array
    usual_words: float
    # Below either of these a text is like nobody known: the share of its words that are known,
    # and how far its best score is above that artist's mean.
    least_familiarity: float
    least_lead: float

    def judge(self, songs: Sequence[Song]) -> Verdicts:
        scores = self.ridge.scores([song.keys for song in songs])
        likeness = self.profiles.likeness(scores, np.array([song.style for song in songs]))
        mentions = self.mentions.found_in(songs, len(self.log_songs))
        leads = scores - self.profiles.score_means
        logits = _stacked(leads, likeness, mentions, self.log_songs) @ self.blend
        known, total = _known_words(self.ridge.vocabulary, songs, trained_on=False)
        logits *= np.minimum(known / self.usual_words, 1)[:, None] ** _SHORT_POWER
        unfamiliar = known < self.least_familiarity * total
        return Verdicts(softmax(logits), unfamiliar | (leads.max(axis=1) < self.least_lead))

    def evidence(self, song: Song, artists: Array) -> tuple[Array, Array]:
        keys, pulls = self.ridge.contributions(song.keys, artists)
        mentions = self.mentions
        for column, artist in enumerate(artists):
            for word in np.flatnonzero(mentions.artists == artist):
                worth = mentions.rarity[word] * self.blend[2] / self.blend[0]
                pulls[keys == mentions.keys[word], column] += worth
        return keys, pulls


def _stacked(scores: Array, likeness: Array, mentions: Array, log_songs: Array) -> Array:
    """Songs x artists x kinds of evidence."""
    return np.stack(np.broadcast_arrays(scores, likeness, mentions, log_songs), axis=-1)


def _known_words(vocabulary: Vocabulary, songs: Sequence[Song], *, trained_on: bool) -> Array:
    """How many of each song's different words other songs have, and how many it has."""
    spreads = (
        vocabulary.find(song.keys[families_of(song.keys) == Family.WORD])[1] for song in songs
    )
    # Every text has a line end, which is no word.
    return np.array([((spread > trained_on).sum(), len(spread)) for spread in spreads]).T - 1


def some_of_each(artists: Array, most: int, *, last: Array | None = None) -> Array:
    """Up to `most` songs of each artist, at random but always the same; `last` marks the least
    wanted."""
    chance = np.random.default_rng(0).random(len(artists))
    order = np.lexsort((chance if last is None else chance + last, artists))
    places = np.arange(len(order)) - np.searchsorted(artists[order], artists[order])
    return order[places < most]


def _fit_blend(
    evidence: Array, artists: Array, weights: Array, rivals: Array, with_profiles: bool
) -> Array:
    """The likeliest blend near the usual one, if each song must go to one of the `rivals`."""
    from scipy.optimize import minimize

    scales = np.ones(len(_USUAL_BLEND))
    # Scores and likenesses are on scales of the catalogue's own.
    scales[:2] = np.sqrt(evidence[..., :2].var(axis=1).mean(axis=0)).clip(min=0.01)
    evidence = evidence / scales
    own = evidence[np.arange(len(artists)), artists]
    flat = evidence.reshape(-1, len(scales))

    def loss(blend: Array) -> tuple[float, Array]:
        chances = softmax(np.where(rivals, (flat @ blend).reshape(len(artists), -1), -np.inf))
        surprise = -np.log(chances[np.arange(len(artists)), artists] + _TINY)
        gap = blend - _USUAL_BLEND
        slope = (chances * weights[:, None]).ravel() @ flat - weights @ own + gap
        return weights @ surprise + gap @ gap / 2, slope

    least = min(_HANDFUL / len(artists), _USUAL_BLEND[0])
    bounds = [(least, None), (0, None if with_profiles else 0), (0, None), (None, None)]
    return minimize(loss, _USUAL_BLEND, jac=True, method="L-BFGS-B", bounds=bounds).x / scales


def fit_model(songs: Sequence[Song], artists: Array, names: Sequence[str]) -> Model:
    """Fit to songs with words; `artists` holds each one's place in `names`, and all occur."""
    keys, sizes = [song.keys for song in songs], np.bincount(artists)
    ridge = fit_ridge(keys, artists)
    is_version = ridge.nearest > _VERSION_COSINE
    each = max(_SAMPLE_SONGS // len(names), _SAMPLE_SONGS_EACH)
    sample = some_of_each(artists, each, last=is_version)
    sampled, labels = [songs[song] for song in sample], artists[sample]

    scores = ridge.held_out_scores(keys, sample)
    profiles, likeness = fit_profiles(scores, np.array([song.style for song in sampled]), labels)
    mentions, log_songs = SelfMentions.of(names, ridge.vocabulary), np.log(sizes, dtype=np.float32)
    leads = scores - profiles.score_means
    evidence = _stacked(leads, likeness, mentions.found_in(sampled, len(names)), log_songs)
    with_profiles = len(songs) >= _FEWEST_PROFILE_SONGS * len(names)
    # Leaving out an only song leaves nothing, so such artists say nothing about the blend.
    has_more = sizes > 1
    tells = has_more[labels] & ~is_version[sample]
    weights = tells * sizes[labels] / np.bincount(labels)[labels]
    rivals = has_more if has_more.any() else ~has_more
    blend = _fit_blend(evidence, labels, weights, rivals, with_profiles)

    known, total = _known_words(ridge.vocabulary, sampled, trained_on=True)
    return Model(
        ridge,
        profiles,
        mentions,
        log_songs,
        blend,
        usual_words=max(float(np.quantile(known, _SHORT_QUANTILE)), 1),
        least_familiarity=_FAMILIARITY_MARGIN
        * float(np.quantile(known / total, _STRANGE_QUANTILE)),
        least_lead=float(np.quantile(leads.max(axis=1), _STRANGE_QUANTILE))
        if with_profiles
        else 0.0,
    )
