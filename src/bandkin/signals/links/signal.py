"""The links signal: artists are alike when they are linked, or linked to the same others."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, csr_array
from bandkin.results import counted
from bandkin.signals.contract import (
    Columns,
    Contrast,
    Fitted,
    Signal,
    View,
    columns_of,
    descriptors_of,
)
from bandkin.signals.rows import (
    dampened,
    heaviest_columns,
    listed,
    rarity,
    row_numbers,
    shared_entries,
    unit_rows,
)
from bandkin.store.facts import Facts

_WEIGHT, _JOINT_WEIGHT = 0.07, 1.8
# Somebody's judgement of likeness counts for several ordinary links.
_KIND_WEIGHTS = {"similar": 3.0}
# An artist counts among its own connections, so that a direct link is something in common.
_SELF_WEIGHT = 1.2
# Nearly everyone is linked to a superstar, so a shared link to one says little.
_RARITY_POWER = 1.5
# An artist with this many links is trusted 1/√2: one collaboration may be a fluke.
_THIN = 8
# Pages name their idols more readily than their peers, so a link to an artist tells this share more
# about it than the usual one, and a link from it this share less.
_LEAN = 0.25
# Where fewer links than this are returned, a table just lists each pair once, in any order.
_LEAST_RETURNED = 0.05
_NAMED, _COMPARED = 2, 4


def has_direction(links: Sparse) -> bool:
    """Whether it means anything which of a link's two artists is its source."""
    directed = links.scipy()
    return bool((directed * directed.T).nnz >= _LEAST_RETURNED * directed.nnz)


def _both_ways(links: Sparse, lean: float) -> Any:
    directed = links.scipy()
    incoming = directed.T.tocsr()
    both = directed + incoming
    weights = dampened(both)
    if lean and has_direction(links):
        weights += lean * weights * (incoming - directed) * both.power(-1)
    return weights


def link_graph(facts: Facts, *, lean: float = 0.0) -> Any:
    """Artists x artists as a SciPy matrix, on which an ordinary link weighs 1 both ways.

    With `lean`, a row weighs the links to its artist that much more, and those from it less.
    """
    count = len(facts.artists)
    graph = csr_array((count, count))
    for kind, links in facts.links.kinds.items():
        graph += _KIND_WEIGHTS.get(kind, 1.0) * _both_ways(links, lean)
    return graph


def connections(graph: Any) -> Fitted:
    """The view of a SciPy matrix of links, artists x artists, if there are any."""
    from scipy.sparse import diags_array

    degrees = np.diff(graph.indptr)
    members = np.flatnonzero(degrees)
    if not len(members):
        return Fitted([])
    rows = (graph + diags_array(_SELF_WEIGHT * (degrees > 0))).tocsr()[members]
    rarities = rarity(rows) ** _RARITY_POWER
    rows.data *= rarities[rows.indices]
    # A reason names those whom both are strongly linked to, and of those the better known.
    columns = Columns(None, rarities.astype(np.float32), (rarities**-2.2).astype(np.float32))
    view = View(
        "links",
        _WEIGHT,
        members,
        np.sqrt(degrees / (degrees + _THIN))[members].astype(np.float32),
        sparse=Sparse.of(unit_rows(rows)),
        columns=columns,
        joint_weight=_JOINT_WEIGHT,
    )
    return Fitted([view])


def _weights_between(links: Sparse, sources: Array, targets: Array) -> Array:
    rows = links.take(sources)
    pairs = row_numbers(rows)
    return np.bincount(pairs, rows.data * (rows.indices == targets[pairs]), len(sources))


def _direct_phrases(weights: dict[str, tuple[float, float]]) -> list[str]:
    """From the weights there and back, for each kind of link that a pair has."""
    phrases = []
    if weights.pop("similar", None):
        phrases.append("listed as similar")
    if credits := weights.pop("credit", None):
        phrases.append(f"credited together on {counted(max(credits), 'song')}")
    if kinds := [kind.replace("_", " ") for kind in weights if kind != "link"]:
        phrases.append(f"directly linked ({', '.join(kinds)})")
    elif weights:
        phrases.append("linked both ways" if all(weights["link"]) else "directly linked")
    return phrases


def direct_links(facts: Facts, firsts: Array, seconds: Array) -> list[list[str]]:
    """For each pair, phrases for the links between the two."""
    weights: list[dict[str, tuple[float, float]]] = [{} for _ in firsts]
    for kind, links in facts.links.kinds.items():
        there = _weights_between(links, firsts, seconds)
        back = _weights_between(links, seconds, firsts)
        for pair in np.flatnonzero((there > 0) | (back > 0)).tolist():
            weights[pair][kind] = float(there[pair]), float(back[pair])
    return list(map(_direct_phrases, weights))


def shared_connections(
    view: View, firsts: Array, seconds: Array, most: int
) -> tuple[list[list[int]], list[int]]:
    """For each pair, the others worth naming that both are linked to, and how many there are."""
    shared = shared_entries(view.entries(firsts), view.entries(seconds))
    pairs = row_numbers(shared)
    others = (shared.indices != firsts[pairs]) & (shared.indices != seconds[pairs])
    shared.data[:] = np.where(
        others, np.maximum(shared.data, 1e-12) * columns_of(view).worth[shared.indices], 0
    )
    return heaviest_columns(shared, most), np.bincount(
        pairs[others], minlength=len(firsts)
    ).tolist()


def _explain(model: Fitted, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
    def phrase(direct: list[str], others: list[int], count: int) -> str:
        names = [name_of(other) for other in others]
        if count > len(names):
            direct.append(f"{count:,} shared connections such as {listed(names)}")
        elif names:
            direct.append(f"both linked to {listed(names)}")
        return ", ".join(direct)

    name_of = cache(facts.artists.names.__getitem__)
    direct = direct_links(facts, firsts, seconds)
    return list(map(phrase, direct, *shared_connections(model.views[0], firsts, seconds, _NAMED)))


def _contrasts(model: Fitted, facts: Facts, pair: Array) -> Iterator[Contrast]:
    [view] = model.views
    common = direct_links(facts, pair[:1], pair[1:])[0]
    [others], [count] = shared_connections(view, pair[:1], pair[1:], _COMPARED)
    if others:
        names = ", ".join(facts.artists.names[at] for at in others)
        common.append(f"{count:,} in common: {names}")
    counts = view.entries(pair).lengths() - 1
    yield Contrast("links", [f"{count:,} linked" for count in counts], [view], "; ".join(common))


SIGNAL = Signal(
    name="links",
    colour="#f2762e",
    needs=("links",),
    model_type=Fitted,
    fit=lambda facts: connections(link_graph(facts, lean=_LEAN)),
    explain=_explain,
    remedy="a table of links between artists, or of tracks with shared credits",
    folds=True,
    indirect="alike only by way of the network of links",
    contrasts=_contrasts,
    descriptors=lambda model, facts, artists: descriptors_of(
        model.views[0], artists, lambda artist: f"link to {facts.artists.names[artist]}"
    ),
)
