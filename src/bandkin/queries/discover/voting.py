"""The user's artists vote for their neighbours, and the places are shared out in proportion.

A vote is a reciprocal rank (Cormack, Clarke and Büttcher, 2009). Places are filled one by one, and
whoever has had their way counts for less in the next round, as in Thiele's sequential method.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandkin.arrays import Array
from bandkin.fusion.parameters import PARAMETERS
from bandkin.fusion.parts import Blend
from bandkin.fusion.priors import priors
from bandkin.fusion.ranking import best_columns, nearest_each
from bandkin.fusion.scoring import Pool
from bandkin.index.snapshot import Index
from bandkin.queries.discover.leanings import leanings
from bandkin.signals.prominence import link_counts, percentiles

# Each voter names at least so many, with a vote of its score / (_RANK_OFFSET + rank).
_NAMED, _RANK_OFFSET = 200, 20
# After getting its first choice, a voter counts 1 / (1 + this).
_CONTENTMENT = 0.3
# What an artist counts for whom the reference lacks, and so can place only roughly.
_NEWCOMER = 0.3
# Pairs that are scored in all, and at once. A larger library votes through a sample.
_PAIRS, _PAIRS_AT_ONCE = 2_000_000, 400_000
_FEWEST_VOTERS = 300
# In a large reference, so many voters look through all of it for so many finds in all, and the
# rest vote on those.
_SCOUTS, _FINDS = 48, 3_600
# A vote goes by this power of a candidate's appeal, as the well known are owned more.
_APPEAL_POWER = 3
# Leaning to the lesser known instead, the best known candidate keeps this share of its votes.
_FAMOUS_SHARE = 0.02
# A member of one of the user's bands is hardly news: these kinds of link, and the share kept.
_MEMBER_KINDS, _MEMBER_SHARE = ("member", "member_of"), 0.4
# One who is known for producing others has few records to get. A vote goes by this power of the
# share of their links that are of other kinds.
_PRODUCER_KIND, _PRODUCER_POWER = "producer", 2


@dataclass(frozen=True, eq=False)
class Ballots:
    # Voters x choices: the artists voted for and each vote, which is 0 for an empty place.
    choices: Array
    votes: Array
    weights: Array


def sample(artists: Array, weights: Array, size: int) -> tuple[Array, Array]:
    """About `size` artists in proportion to their weights, each with the weight it stands for."""
    if len(artists) <= size:
        return artists, weights
    # A fixed shuffle, as the order of artists is alphabetical and the answer must not change.
    order = np.random.default_rng(0).permutation(len(artists))
    order = order[np.argsort(-weights[order], kind="stable")]
    left = np.cumsum(weights[order][::-1])[::-1][:size]
    steps = left / np.arange(size, 0, -1)
    # Those who weigh a whole step are all taken, and of the rest one in each step.
    sure = int(np.argmax(weights[order][:size] < steps))
    marks = (np.arange(size - sure) + 0.5) * steps[sure]
    drawn = order[sure:][np.cumsum(weights[order[sure:]]).searchsorted(marks)]
    stands_for = np.append(weights[order[:sure]], np.full(len(drawn), steps[sure]))
    return artists[np.append(order[:sure], drawn)], stands_for


def _candidates(blend: Blend, voters: Array, weights: Array, allowed: Array, n: int) -> Array:
    if np.count_nonzero(allowed) <= PARAMETERS.exhaustive_limit:
        return np.flatnonzero(allowed)
    scouts, _ = sample(voters, weights, _SCOUTS)
    named = max(min(_NAMED, _FINDS // len(scouts)), n)
    found = nearest_each(blend, scouts, n=named, allowed=allowed).artists
    return np.unique(found[found >= 0])


def _worth_getting(index: Index, artists: Array, bands: Array) -> Array:
    """A factor for each, by the reference's links alone, as merging the user's in is slow."""
    facts = (index.reference.index if index.reference else index).facts
    factors, known = np.ones(len(artists)), np.flatnonzero(artists < len(facts.artists))
    for kind in filter(None, map(facts.links.kinds.get, _MEMBER_KINDS)):
        factors[known[kind.take(artists[known]).holding(bands.tolist())]] = _MEMBER_SHARE
    if producers := facts.links.kinds.get(_PRODUCER_KIND):
        produced = np.bincount(producers.indices, minlength=len(facts.artists))
        shares = produced / (link_counts(facts, as_listed=True) + 1)
        factors[known] *= (1 - shares[artists[known]]) ** _PRODUCER_POWER
    return factors


def ballots(blend: Blend, taste: Array, allowed: Array, *, n: int, lesser_known: bool) -> Ballots:
    """The votes of the artists that have a weight in `taste`, for those that a mask allows."""
    voters = np.flatnonzero((taste > 0) & blend.covered)
    reference = blend.index.reference
    known = len(reference.index.facts.artists) if reference else len(taste)
    taste = np.append(taste[:known], taste[known:] * _NEWCOMER)
    candidates = _candidates(blend, voters, taste[voters], allowed & blend.covered, n)
    if not len(candidates):
        return Ballots(np.zeros((0, 0), np.int64), np.zeros((0, 0)), np.zeros(0))
    voters, weights = sample(voters, taste[voters], max(_FEWEST_VOTERS, _PAIRS // len(candidates)))
    pool, columns, scores = Pool(blend, candidates), [], []
    for block in np.array_split(
        voters, -(-len(voters) // max(20, _PAIRS_AT_ONCE // len(candidates)))
    ):
        block_scores = pool.scores(block)[0]
        columns.append(best_columns(block_scores, max(_NAMED, n)))
        scores.append(np.take_along_axis(block_scores, columns[-1], axis=1))
    choices, votes = candidates[np.concatenate(columns)], np.concatenate(scores)
    votes = votes * _RANK_OFFSET / (_RANK_OFFSET + np.arange(votes.shape[1]))
    artists, places = np.unique(choices[votes > 0], return_inverse=True)
    examples = voters[voters < known], weights[voters < known]
    factors = leanings(blend, *examples, artists, in_fame=not lesser_known)
    factors *= _worth_getting(blend.index, artists, np.flatnonzero(taste))
    appeal = priors(blend.index).appeal[artists][places]
    fame = _FAMOUS_SHARE ** percentiles(appeal) if lesser_known else appeal**_APPEAL_POWER
    # This only moves votes within a ballot, so that a small taste keeps all its say.
    tilted = votes.copy()
    tilted[votes > 0] *= factors[places] * fame
    votes = tilted * (votes.sum(axis=1) / tilted.sum(axis=1).clip(1e-30))[:, None]
    return Ballots(choices, votes, weights)


def elected(ballots: Ballots) -> Iterator[tuple[int, float]]:
    """Each artist with any votes in turn, and the votes that won the place, which never rise."""
    artists, places = np.unique(ballots.choices.ravel(), return_inverse=True)
    places, votes = places.reshape(ballots.choices.shape), ballots.votes.copy()
    best = np.maximum(votes.max(axis=1, initial=0), 1e-30)
    content = np.zeros(len(votes))
    while votes.any():
        weights = ballots.weights / (1 + _CONTENTMENT * content)
        totals = np.bincount(places.ravel(), (votes * weights[:, None]).ravel())
        winner = int(totals.argmax())
        won = np.nonzero(places == winner)
        content[won[0]] += votes[won] / best[won[0]]
        votes[won] = 0
        yield int(artists[winner]), float(totals[winner])
