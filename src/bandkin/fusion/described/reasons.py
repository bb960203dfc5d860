"""What a description has in common with an artist's tags and links, in words."""

import numpy as np

from bandkin.arrays import Array, Sparse
from bandkin.fusion.described.background import background
from bandkin.fusion.described.stand_ins import stand_ins
from bandkin.fusion.origins import origins
from bandkin.fusion.parts import Part
from bandkin.index.snapshot import Index
from bandkin.signals.contract import columns_of, labels_of
from bandkin.signals.rows import heaviest_columns, listed, row_numbers, shared_entries

_TAGS_QUOTED, _ARTISTS_NAMED = 4, 2


def _shared(part: Part, firsts: Array, seconds: Array) -> tuple[Array, Sparse]:
    """The pairs that a stand-in speaks of, and what the rows of each have in common."""
    assert part.stand_in is not None
    pairs = np.flatnonzero(part.speaks_for(firsts) | part.stand_in.absent[seconds])
    ours, theirs = part.view.entries(firsts[pairs]), part.view.entries(seconds[pairs])
    return pairs, shared_entries(ours, theirs)


def _link_phrase(index: Index, first: int, second: int, shared: list[int]) -> str:
    names = index.facts.artists.names
    if second in shared:
        return "named in the description"
    if first in shared:
        return f"its description names {names[first]}"
    return f"linked to {listed([names[at] for at in shared[:_ARTISTS_NAMED]])}" * bool(shared)


def _own_genres(part: Part, artist: int) -> str:
    own = part.view.entries(np.array([artist]))
    # A genre's weight in a row is the higher the rarer it is, and the rarest are often slips.
    columns = columns_of(part.view)
    own.data[:] *= (columns.worth / columns.factors**2)[own.indices]
    genres = [labels_of(part.view)[at] for at in heaviest_columns(own, 2)[0]]
    return f"plays {listed(genres)}, near what is described" * bool(genres)


def read_phrases(index: Index, firsts: Array, seconds: Array, worded: list[str]) -> list[str]:
    """For each pair. `worded` is what the two descriptions share, if both have one."""
    if not stand_ins(index):
        return worded
    tags: list[list[str]] = [[] for _ in worded]
    links, parts = [""] * len(worded), [it for it in stand_ins(index) if not it.is_joint]
    for part in parts:
        pairs, shared = _shared(part, firsts, seconds)
        if part.view.connects:
            ends = np.stack([firsts[pairs], seconds[pairs]])[:, row_numbers(shared)]
            shared.data[:] = shared.data + (shared.indices == ends).any(axis=0)
        for pair, row in zip(pairs.tolist(), heaviest_columns(shared, _TAGS_QUOTED), strict=True):
            if part.view.connects:
                links[pair] = _link_phrase(index, firsts[pair], seconds[pair], row)
            else:
                tags[pair] += (f'"{labels_of(part.view)[at]}"' for at in row)
    genres = [part for part in parts if part.view.name == "genre"]
    asking = np.logical_or.reduce([it.speaks_for(firsts) for it in stand_ins(index)], axis=0)
    told, stated = (it.shared(firsts, seconds) for it in (background(index)[1], origins(index)))

    def phrase(pair: int) -> str:
        quoted = list(dict.fromkeys(tags[pair]))[:_TAGS_QUOTED]
        said = f"matches {listed(quoted)}" if quoted else worded[pair]
        if not (said or links[pair]) and genres and asking[pair]:
            said = _own_genres(genres[0], seconds[pair])
        found = [*filter(None, [said, links[pair]])]
        return ", ".join(found + [told[pair]] * bool(found and told[pair] != stated[pair]))

    return list(map(phrase, range(len(worded))))
