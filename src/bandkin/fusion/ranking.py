"""Each query's best candidates, in blocks of bounded size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from bandkin import progress
from bandkin.arrays import Array, pieces
from bandkin.fusion.candidates import Finder, propose
from bandkin.fusion.parameters import PARAMETERS, one_thread
from bandkin.fusion.parts import Blend
from bandkin.fusion.scoring import ByPart, Pool

_CELLS_AT_ONCE = 400_000
_FEWEST_AT_ONCE = 20


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Queries x n, best first. Where there are fewer than n, the artist is -1 and the score 0."""

    artists: Array
    scores: Array
    # For each signal in use, its share of the evidence for each neighbour.
    shares: dict[str, Array]
    # Whether a neighbour is listed only for want of better ones.
    faint: Array

    def __getitem__(self, rows: slice) -> "Neighbours":
        shares = {signal: values[rows] for signal, values in self.shares.items()}
        return Neighbours(self.artists[rows], self.scores[rows], shares, self.faint[rows])

    @classmethod
    def empty(cls, blend: Blend, queries: int, n: int) -> "Neighbours":
        shares = {signal: np.zeros((queries, n), np.float32) for signal in blend.weights}
        scores = np.zeros((queries, n), np.float32)
        return cls(np.full((queries, n), -1), scores, shares, np.zeros((queries, n), bool))


def best_columns(scores: Array, n: int) -> Array:
    """Each row's n highest columns, in order; of equal scores, the first. None is negative."""
    width = scores.shape[1]
    # The bits of a float32 that is not negative are ordered as the number is.
    keys = scores.view(np.int32).astype(np.int64) << 32
    keys += np.arange(width - 1, -1, -1)
    if n < width:
        keys.partition(width - n, axis=1)
    return width - 1 - (np.sort(keys[:, -n:], axis=1)[:, ::-1] & 0xFFFFFFFF)


def signal_shares(blend: Blend, parts: ByPart) -> dict[str, Array]:
    """Each signal's share of what speaks for a pair. The shares add up to 1."""
    totals: dict[str, Array] = {}
    for part, scores in sorted(parts.items(), key=lambda item: item[0].is_joint):
        # If nothing speaks for a pair, the views that have both artists count alike.
        gained = blend.weight(part) * np.maximum(scores, 1e-6) * (scores != 0)
        if not part.is_joint:
            for signal in part.signals:
                totals[signal] = totals.get(signal, 0) + gained
            continue
        # The joint embedding is split as the direct evidence of its signals is, or else evenly.
        direct = {signal: totals[signal] + 1e-12 for signal in part.signals if signal in totals}
        direct = direct or dict.fromkeys(part.signals, np.ones(1))
        whole = sum(direct.values())
        for signal, amount in direct.items():
            totals[signal] = totals.get(signal, 0) + gained * amount / whole
    whole = np.maximum(sum(totals.values()), 1e-30)
    return {signal: total / whole for signal, total in totals.items()}


def are_faint(parts: ByPart) -> Array:
    """Whether every view that has a pair finds the two less alike than is usual for them."""
    scores = np.array(list(parts.values()))
    return np.asarray((scores <= 0).all(axis=0) & (scores < 0).any(axis=0))


def _record(found: Neighbours, rows: Array, pool: Pool, scores: Array, parts: ByPart) -> None:
    """Put the best of a block of scores into the given rows of `found`."""
    columns = best_columns(scores, found.artists.shape[1])
    width = columns.shape[1]
    best = np.take_along_axis(scores, columns, axis=1)
    found.scores[rows, :width] = best
    found.artists[rows, :width] = np.where(best > 0, pool.candidates[columns], -1)
    chosen = {part: np.take_along_axis(values, columns, axis=1) for part, values in parts.items()}
    shares = pool.blend.weights if pool.blend.method else signal_shares(pool.blend, chosen)
    found.faint[rows, :width] = are_faint(chosen)
    for signal, share in shares.items():
        found.shares[signal][rows, :width] = share * (best > 0)


def _shortlist(blend: Blend, queries: Array, allowed: Array, n: int) -> Array:
    proposed, count = np.zeros(len(allowed), bool), max(PARAMETERS.proposed, 2 * n)
    used: set[Finder] = set()
    for part in blend.parts:
        rows, present = part.view.locate(queries)
        # A stand-in has the finders of its view, which need asking again only with other rows.
        anew = part.speaks_for(queries).any()
        finders = [(view, finder) for view, finder in part.finders if anew or finder not in used]
        used.update(finder for _, finder in finders)
        for row, (view, finder) in product(rows[present].tolist(), finders):
            proposed[propose(view, finder, part.view, row, allowed, count)] = True
    return np.flatnonzero(proposed)


def blocks(blend: Blend, queries: Array, allowed: Array, n: int) -> Iterator[tuple[Array, Pool]]:
    """Positions in `queries`, with the pool to score them against."""
    asked = np.flatnonzero(blend.covered[queries])
    count = np.count_nonzero(allowed)
    if count > PARAMETERS.exhaustive_limit and len(asked) >= PARAMETERS.batched_queries:
        from bandkin.fusion.batches import shortlists

        for block, shortlist in shortlists(blend, queries[asked], allowed, n):
            if len(shortlist):
                yield asked[block], Pool(blend, shortlist)
    elif count > PARAMETERS.exhaustive_limit:
        for block in asked[:, None]:
            if len(shortlist := _shortlist(blend, queries[block], allowed, n)):
                yield block, Pool(blend, shortlist)
    elif count:
        pool = Pool(blend, np.flatnonzero(allowed))
        step = max(_FEWEST_AT_ONCE, _CELLS_AT_ONCE // int(count))
        for block in pieces(asked, step):
            yield block, pool


def _candidates(blend: Blend, allowed: Array | None, n: int) -> tuple[Array, int]:
    allowed = blend.covered if allowed is None else allowed & blend.covered
    return allowed, max(1, min(n, len(allowed)))


def nearest_each(blend: Blend, queries: Array, *, n: int, allowed: Array | None) -> Neighbours:
    """The n nearest of each query, among the artists that a mask allows."""
    allowed, n = _candidates(blend, allowed, n)
    found = Neighbours.empty(blend, len(queries), n)

    def rank(rows: Array, pool: Pool) -> None:
        scores, parts = pool.scores(queries[rows])
        scores[queries[rows, None] == pool.candidates] = 0
        _record(found, rows, pool, scores, parts)

    with progress.task("Ranking", len(queries)) as advance:
        waiting = blocks(blend, queries, allowed, n)
        # The first block builds what is missing, here, where its progress shows.
        for rows, pool in islice(waiting, 1 if len(queries) > _FEWEST_AT_ONCE else None):
            rank(rows, pool)
            advance(len(rows))
        if len(queries) > _FEWEST_AT_ONCE:
            from bandkin.workers import run_tasks

            with one_thread():
                for (rows, _), _ in run_tasks(lambda block: rank(*block), waiting, threads=True):
                    advance(len(rows))
    return found


def nearest_all(
    blend: Blend, like: Sequence[int], unlike: Sequence[int], *, n: int, allowed: Array | None
) -> tuple[Neighbours, Array]:
    """The n nearest to all of `like` at once, away from `unlike`; and whom each is most like."""
    allowed, n = _candidates(blend, allowed, n)
    liked, named = np.array(like), np.array([*like, *unlike])
    found = Neighbours.empty(blend, 1, n)
    if np.count_nonzero(allowed) > PARAMETERS.exhaustive_limit:
        candidates = _shortlist(blend, liked, allowed, n)
    else:
        candidates = np.flatnonzero(allowed)
    pool = Pool(blend, candidates[~np.isin(candidates, named)])
    if not len(pool.candidates):
        return found, np.full(n, like[0])
    scores, parts = pool.scores(named)
    towards, away = scores[: len(like)], scores[len(like) :]
    joint = towards[0]
    if len(like) > 1:
        # The harmonic mean favours those who are like all of them over those very like one.
        joint = towards.any(axis=0) / (1 / np.maximum(towards, PARAMETERS.stranger_score)).mean(
            axis=0
        )
    joint = joint * (1 - away.max(axis=0, initial=0))
    parts = {part: values[: len(like)].mean(axis=0)[None] for part, values in parts.items()}
    _record(found, np.zeros(1, int), pool, joint[None], parts)
    columns = pool.candidates.searchsorted(found.artists[0])
    return found, liked[towards[:, columns].argmax(axis=0)]
