"""The text signal: artists are alike when they are described alike, or name each other.

There are three views: sublinear TF-IDF of words and word pairs; the artists named, as links; and
themes, by latent semantic analysis (Deerwester and others, 1990), smoothed over those links.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, Texts, csr_array
from bandkin.numerics.svd import principal_axes
from bandkin.signals.contract import (
    Columns,
    Contrast,
    Fitted,
    Signal,
    View,
    columns_of,
    labels_of,
)
from bandkin.signals.links.signal import connections
from bandkin.signals.marks import artist_marks, checksums, found
from bandkin.signals.rows import (
    listed,
    row_numbers,
    shared_entries,
    telling_labels,
    unit_rows,
    weighted,
)
from bandkin.store.facts import Facts

WORDS, THEMES, NAMES = "words", "themes", "names"
_WEIGHTS = {WORDS: 0.02, THEMES: 0.04, NAMES: 0.01}
# The terms and the themes are learnt from at most this many descriptions.
_SAMPLED = 30_000
_MOST_THEMES = 200
# How far a theme moves towards those of the artists who are named with it.
_STEP = 1.0
# A description with this many terms is trusted 1/√2, and so is a collection of this many.
_THIN, _FEW = 15, 30
_QUOTED = 3
# A model of this many descriptions is carried over edits, until this share of them have changed.
CARRIED, _MOST_CHANGED = 1_000, 0.05


@dataclass(frozen=True, eq=False)
class TextModel(Fitted):
    # Terms x themes, float16, and the mean of the descriptions on those.
    axes: Array
    centre: Array
    # Whom each description names, in their order. None if they were not worth reading.
    named: Sparse | None = None
    # To carry it over edits: who was who, who was described, and a checksum of each description.
    marks: list[Array] | None = None


_NOTHING = TextModel([], np.zeros(0), np.zeros(0))


def _strength(rows: Sparse, described: int) -> Array:
    counts = rows.lengths()
    return np.sqrt(counts / (counts + _THIN) * described / (described + _FEW)).astype(np.float32)


def _worded(facts: Facts, artists: Array, terms: Texts, factors: Array) -> tuple[Array, Sparse]:
    """Those of the artists whose description has any of the terms, and their unit rows."""
    from bandkin.signals.text.counting import in_blocks, term_rows, texts_of

    rows = in_blocks(artists, lambda it: weighted(term_rows(texts_of(facts, it), terms), factors))
    kept = np.flatnonzero(rows.lengths())
    indptr = np.append(rows.indptr[kept], rows.indptr[-1])
    return artists[kept], replace(rows, indptr=indptr)


def _naming_graph(named: Sparse, members: Array) -> Any:
    """Artists x artists. Only the described have rows: the others are left to their own facts."""
    count = named.width
    graph = csr_array((named.data, (members[row_numbers(named)], named.indices)), (count, count))
    graph = graph + graph.T.multiply(np.isin(np.arange(count), members)[:, None])
    graph.eliminate_zeros()
    return graph.tocsr()


def _fit(facts: Facts) -> TextModel:
    if not len(described := facts.descriptions.artists):
        return _NOTHING
    from bandkin.signals.text.counting import name_rows, vocabulary
    from bandkin.signals.text.quoting import worth_quoting

    sample = described[:: -(-len(described) // _SAMPLED)]
    terms, holders = vocabulary(facts, sample)
    if not len(terms):
        return _NOTHING
    factors = (1 + np.log(len(sample) / holders)).astype(np.float32)
    named = name_rows(facts, described)
    members, rows = _worded(facts, described, terms, factors)
    columns = Columns(terms, factors, worth_quoting(terms, holders / len(sample)))
    learnt = rows.take(np.flatnonzero(np.isin(members, sample))).scipy()
    count = min(_MOST_THEMES, 3 * int(np.sqrt(len(members))))
    axes = principal_axes(learnt, count).astype(np.float16)
    model = _model(facts, members, rows, named, columns, axes)
    if len(described) < CARRIED:
        return model
    return replace(
        model, marks=[artist_marks(facts), described, checksums(facts.descriptions.texts)]
    )


def _carry(model: TextModel, facts: Facts) -> TextModel:
    """With the terms and themes that were learnt. Only the descriptions that changed are read."""
    described = facts.descriptions.artists
    if not (model.marks and model.named and len(described)):
        return _NOTHING
    from bandkin.signals.text.counting import name_rows

    (marks, earlier, sums), words = model.marks, model.views[0]
    after, stayed = found(marks, now := artist_marks(facts))
    before, was_there = found(now[described], marks[earlier])
    # A name that has gone may now stand for another artist.
    is_stale = model.named.holding(np.flatnonzero(~stayed).tolist())
    same = was_there & (sums[before] == checksums(facts.descriptions.texts))
    if max(len(described), len(earlier)) - same.sum() > _MOST_CHANGED * len(earlier):
        return _NOTHING
    same &= ~is_stale[before]
    kept, changed, columns = described[same], described[~same], columns_of(words)
    named = model.named.take(before[same])
    named = Sparse.largest(
        row_numbers(named), after[named.indices], named.data, (len(kept), len(now))
    )
    named = Sparse.stacked(named, name_rows(facts, changed))
    named = named.take(np.argsort(np.append(kept, changed)))
    at, has_words = words.locate(earlier[before[same]])
    members, rows = _worded(facts, changed, labels_of(words), columns.factors)
    assert words.sparse is not None
    rows = Sparse.stacked(words.sparse.take(at[has_words]), rows)
    order = np.argsort(members := np.append(kept[has_words], members))
    return _model(facts, members[order], rows.take(order), named, columns, model.axes)


def _model(
    facts: Facts, members: Array, rows: Sparse, named: Sparse, columns: Columns, axes: Array
) -> TextModel:
    described, strength = facts.descriptions.artists, _strength(rows, len(members))
    views = [View(WORDS, _WEIGHTS[WORDS], members, strength, sparse=rows, columns=columns)]
    themes = rows.times(axes)
    centre = themes.mean(axis=0) * (len(members) / (len(members) + _FEW))
    themes = unit_rows(themes - centre)
    graph = _naming_graph(named.take(described.searchsorted(members)), members)
    for names in connections(graph).views:
        assert names.sparse is not None
        views.append(replace(names, name=NAMES, weight=_WEIGHTS[NAMES], joint_weight=0.0))
        steps = names.sparse.scipy()[:, members]
        themes[members.searchsorted(names.members)] += _STEP * (steps @ themes)
    views.append(View(THEMES, _WEIGHTS[THEMES], members, strength, dense=unit_rows(themes)))
    return TextModel(views, axes, centre, named)


def _place(model: TextModel, facts: Facts, artists: Array) -> Fitted:
    from bandkin.signals.text.counting import name_rows

    known = model.views[0]
    members, rows = _worded(facts, artists, labels_of(known), columns_of(known).factors)
    if not len(members):
        return Fitted([])
    strength, none = _strength(rows, len(known.members)), np.zeros(0, np.float32)
    columns = Columns(Texts.of([]), none, none)
    themes, placed = unit_rows(rows.times(model.axes) - model.centre), model.views[-1]
    assert placed.dense is not None
    named = name_rows(facts, members)
    at, present = placed.locate(named.indices)
    steps = weighted(replace(named, indices=at, data=named.data * present), placed.strength)
    themes = unit_rows(themes + np.float32(_STEP / 2) * steps.times(placed.dense))
    words = View(WORDS, known.weight, members, strength, sparse=rows, columns=columns)
    return Fitted([words, View(THEMES, _WEIGHTS[THEMES], members, strength, dense=themes)])


def _quoted(terms: list[str]) -> str:
    """The first few that repeat no word of another. A pair of words beats one of its own."""
    in_pairs = {word for term in terms if " " in term for word in term.split()}
    chosen: list[str] = []
    for term in terms:
        if term not in in_pairs and not set(term.split()) & set(" ".join(chosen).split()):
            chosen.append(term)
    return listed([f'"{term}"'.replace("rnb", "r&b") for term in chosen[:_QUOTED]])


def _explain(model: TextModel, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
    words = model.views[0]
    shared = shared_entries(words.entries(firsts), words.entries(seconds))
    quotes = map(_quoted, telling_labels(words, shared, 2 * _QUOTED))
    phrases = [[f"both described with {quote}"] * bool(quote) for quote in quotes]
    for names in (view for view in model.views if view.name == NAMES):
        shared = shared_entries(names.entries(firsts), names.entries(seconds))
        pairs = row_numbers(shared)
        for pair in pairs[shared.indices == seconds[pairs]].tolist():
            phrases[pair].append("one's description names the other")
    return list(map(", ".join, phrases))


def keywords(model: TextModel, artist: int) -> str:
    """Those of an artist's description, quoted; empty if it has none."""
    for words in model.views[:1]:
        [terms] = telling_labels(words, words.entries(np.array([artist])), 2 * _QUOTED)
        return _quoted(terms)
    return ""


SIGNAL = Signal(
    name="text",
    colour="#a8842c",
    needs=("descriptions",),
    model_type=TextModel,
    fit=_fit,
    explain=_explain,
    remedy="a table of artists with a description or bio column",
    place=_place,
    carry=_carry,
    indirect="described in related terms",
    contrasts=lambda model, facts, pair: [
        Contrast("text", [keywords(model, artist) for artist in pair], model.views, None)
    ],
)
