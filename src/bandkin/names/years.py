"""The year in which an artist came up, as the name of a category tells it."""

import math
import re

# Wikipedia's ways of dating a band and a person.
_FOUNDED = re.compile(r"(?:\bestablished in |^(?=\d{4} establishments\b))(\d{4})\b")
_BORN = re.compile(r"^(\d{4}) births$")
AGE_AT_START = 22


def category_year(label: str) -> float:
    """NaN if the category dates nobody."""
    if born := _BORN.match(label):
        return int(born[1]) + AGE_AT_START
    founded = _FOUNDED.search(label)
    return int(founded[1]) if founded else math.nan
