"""The lyrics signal: artists are alike when they sing of the same things in the same words.

Artists' TF-IDF rows are reduced to a few themes by latent semantic analysis (Deerwester and others,
1990). The mean is taken off, as otherwise everyone is like whoever has the most songs.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandkin.arrays import Array, Sparse, Texts
from bandkin.numerics.svd import projected
from bandkin.signals.centred import centred_view
from bandkin.signals.contract import Contrast, Fitted, Signal, songs_among
from bandkin.signals.lyrics.corpus import NEEDS, REMEDY, corpus_of, count_terms, distinctiveness
from bandkin.signals.marks import checksums
from bandkin.signals.rows import (
    heaviest_columns,
    listed,
    rarity,
    row_numbers,
    shared_entries,
    unit_rows,
)
from bandkin.store.facts import Facts

_WEIGHT = 0.12
_FEWEST_THEMES, _MOST_THEMES = 12, 96
# A word that one artist has cannot match.
_UNSHARED = 0.2
# A little in common for everyone, so that an artist at the very mean still has a direction.
_COMMON_GROUND = 0.05
_THEME_WORDS_KEPT, _THEME_WORDS_NAMED = 300, 3
# These count towards likeness, but a reason that is shown unasked does not quote them.
_UNQUOTED = re.compile(
    r"nigg|fuck|shit|bitch|cunt|fagg|puss(?:y|ies)|whore|^(?:hoes?|dicks?|ass(?:es)?|sluts?|fags?)$"
)


@dataclass(frozen=True, eq=False)
class LyricsModel(Fitted):
    terms: Texts
    # The view's members x terms: how distinctive each of their most distinctive terms is.
    keywords: Sparse
    # To carry it over edits: whose each song was, and its checksum.
    marks: list[Array] | None = None


def _themes(songs_with: Any) -> Array:
    rows = songs_with.log1p()
    shared = np.bincount(rows.indices) > 1
    rows.data *= (rarity(rows) * np.where(shared, 1, _UNSHARED))[rows.indices]
    count = int(np.clip(2 * np.sqrt(rows.shape[0]), _FEWEST_THEMES, _MOST_THEMES))
    themes = projected(unit_rows(rows), count)
    themes = np.column_stack((themes - themes.mean(axis=0), np.full(len(themes), _COMMON_GROUND)))
    return unit_rows(themes).astype(np.float32)


def _keywords(songs_with: Any, terms: Texts) -> Sparse:
    scores = distinctiveness(songs_with)
    quotable = np.array([_UNQUOTED.search(term) is None for term in terms])
    # Above 0 throughout, so that two artists who are all alike still have words to name.
    scores.data = np.logaddexp(scores.data, 0) * quotable[scores.indices]
    rows = row_numbers(scores)
    order = np.lexsort((-scores.data, rows))
    scores.data[order[np.arange(len(order)) - scores.indptr[rows] >= _THEME_WORDS_KEPT]] = 0
    scores.eliminate_zeros()
    return Sparse.of(scores)


def _marks(facts: Facts) -> list[Array]:
    credits = facts.tracks.credits.take(facts.lyrics.tracks)
    owners = np.where(credits.lengths() > 0, np.append(credits.indices, 0)[credits.indptr[:-1]], -1)
    return [owners, checksums(facts.lyrics.texts)]


def _carry(model: LyricsModel, facts: Facts) -> LyricsModel:
    """The same model, if an edit has only renumbered the artists who have lyrics."""
    if model.marks:
        (before, sums), (now, new_sums), [view] = model.marks, _marks(facts), model.views
        # The last number, for nobody, keeps the songs with no artist apart.
        (old, groups), (new, new_groups) = (
            np.unique(np.append(it, -1), return_inverse=True) for it in (before, now)
        )
        if np.array_equal(groups, new_groups) and np.array_equal(sums, new_sums):
            return replace(
                model, views=[replace(view, members=new[old.searchsorted(view.members)])]
            )
    return LyricsModel([], Texts.of([]), Sparse.empty(0, 0))


def _fit(facts: Facts) -> LyricsModel:
    corpus = corpus_of(facts)
    terms, counts = count_terms(corpus)
    if not len(terms):
        return LyricsModel([], terms, counts)
    songs_with = corpus.by_artist(counts.scipy().sign())
    worded = np.flatnonzero(np.diff(songs_with.indptr))
    songs_with, sizes = songs_with[worded], corpus.sizes()[worded]
    strength = np.sqrt(sizes / (sizes + 4))
    view = centred_view("lyrics", _WEIGHT, corpus.members[worded], strength, _themes(songs_with))
    return LyricsModel([view], terms, _keywords(songs_with, terms), _marks(facts))


def _explain(model: LyricsModel, facts: Facts, firsts: Array, seconds: Array) -> list[str]:
    (view,) = model.views
    shared = shared_entries(*(model.keywords.take(view.locate(it)[0]) for it in (firsts, seconds)))
    themes = (
        listed([f'"{model.terms[column]}"' for column in columns])
        for columns in heaviest_columns(shared, _THEME_WORDS_NAMED)
    )
    return [f"both sing of {words}" if words else "" for words in themes]


SIGNAL = Signal(
    name="lyrics",
    colour="#e5488f",
    needs=NEEDS,
    model_type=LyricsModel,
    fit=_fit,
    explain=_explain,
    remedy=REMEDY,
    carry=_carry,
    contrasts=lambda model, facts, pair: [
        Contrast("lyrics", songs_among(facts, facts.lyrics.tracks, pair), model.views, None)
    ],
)
