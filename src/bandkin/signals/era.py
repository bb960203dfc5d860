"""When each artist came up, from a stated start year or else from what hints at one."""

import re

import numpy as np

from bandkin.arrays import Array
from bandkin.signals.rows import row_numbers
from bandkin.store.facts import Facts

NEEDS = ("attributes", "tags", "tracks")

# Wikipedia's ways of dating a band and a person.
_FOUNDED = re.compile(r"(?:\bestablished in |^(?=\d{4} establishments\b))(\d{4})\b")
_BORN = re.compile(r"^(\d{4}) births$")
_AGE_AT_START = 22


def _category_year(label: str) -> float:
    if born := _BORN.match(label):
        return int(born[1]) + _AGE_AT_START
    founded = _FOUNDED.search(label)
    return int(founded[1]) if founded else np.nan


def _earliest(count: int, artists: Array, years: Array) -> Array:
    earliest = np.full(count, np.nan, np.float32)
    np.fmin.at(earliest, artists, years)
    return earliest


def start_years(facts: Facts) -> Array:
    """A float32 per artist, NaN if unknown: the stated year, a category's, or the first track's."""
    count, credits = len(facts.artists), facts.tracks.credits
    guesses = [facts.attributes.start_years]
    if categories := facts.tags.kinds.get("category"):
        years = np.array([_category_year(label) for label in categories.labels], np.float32)
        rows = categories.of_artists
        guesses.append(_earliest(count, row_numbers(rows), years[rows.indices]))
    guesses.append(_earliest(count, credits.indices, facts.tracks.years[row_numbers(credits)]))
    best = np.full(count, np.nan, np.float32)
    for guess in guesses:
        best = np.where(np.isnan(best) & (guess > 0), guess, best)
    return best
