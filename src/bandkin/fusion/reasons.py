"""Why two artists are alike, in words."""

from collections.abc import Mapping

import numpy as np

from bandkin.arrays import Array, pieces
from bandkin.fusion.assembly import has_descriptions
from bandkin.fusion.models import fitted
from bandkin.fusion.origins import origins
from bandkin.fusion.parameters import PARAMETERS
from bandkin.index.snapshot import Index
from bandkin.signals.prominence import estimated_reach
from bandkin.signals.registry import SIGNALS
from bandkin.signals.text.signal import SIGNAL as TEXT

_PAIRS_AT_ONCE = 10_000

_FAINT, _SLIGHT = "less alike than most", "barely alike"
_SAME_REACH = {1: "both cult names", 5: "both household names"}


def phrases(index: Index, signal: str, firsts: Array, seconds: Array) -> list[str]:
    """What one signal says that each pair has in common; empty if nothing."""
    model = fitted(index, signal)
    both = np.zeros(len(firsts), bool)
    for view in model.views:
        both |= view.locate(firsts)[1] & view.locate(seconds)[1]
    found = np.full(len(firsts), "", object)
    for some in pieces(np.flatnonzero(both), _PAIRS_AT_ONCE):
        found[some] = SIGNALS[signal].explain(model, index.facts, firsts[some], seconds[some])
    if signal == TEXT.name and has_descriptions(index):
        from bandkin.fusion.described.reasons import read_phrases

        return read_phrases(index, firsts, seconds, found.tolist())
    return found.tolist()


def _backgrounds(index: Index, firsts: Array, seconds: Array) -> list[str]:
    """What the priors saw in each pair, if it is unusual: a country, or either extreme of reach."""
    # The last is for a guest, whom the facts lack.
    steps = np.append(estimated_reach(index.facts)[0], 0)
    shared = np.where(steps[firsts] == steps[seconds], steps[firsts], 0).tolist()
    return [
        "; ".join(filter(None, [country, _SAME_REACH.get(step)]))
        for country, step in zip(origins(index).shared(firsts, seconds), shared, strict=True)
    ]


def reasons(
    index: Index,
    firsts: Array,
    seconds: Array,
    shares: Mapping[str, Array],
    scores: Array,
    faint: Array,
    *,
    tilted: bool = False,
) -> list[str]:
    """A reason for each pair, from the signals that had a share in its score.

    `tilted` says that the priors had one too.
    """
    said = np.full((len(firsts), len(shares)), "", object)
    for column, (signal, share) in enumerate(shares.items()):
        pairs = np.flatnonzero(share >= PARAMETERS.least_share)
        said[pairs, column] = phrases(index, signal, firsts[pairs], seconds[pairs])
    indirect = [SIGNALS[signal].indirect or f"only loosely alike in {signal}" for signal in shares]
    leaders = np.argmax(list(shares.values()), axis=0).tolist()

    doubts = np.select([faint, scores < PARAMETERS.slight_score], [_FAINT, _SLIGHT], "").tolist()

    def reason(row: list[str], leader: int, doubt: str, background: str) -> str:
        text = "; ".join(filter(None, row))
        if doubt:
            return f"{doubt}, though {text}" if text else doubt
        return "; ".join(filter(None, [text or indirect[leader], background]))

    backgrounds = _backgrounds(index, firsts, seconds) if tilted else [""] * len(said)
    return list(map(reason, said.tolist(), leaders, doubts, backgrounds))
