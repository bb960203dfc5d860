"""Who is in the catalogue on which maps, reports and the explorer are tested, and helpers."""

import os
import shutil
from itertools import combinations

import pytest

HOSTILE = "<img src=x onerror=alert(1)>"
# What Plotly itself would act on.
PLOTLY_MARKUP = '<a href="//x">%{x}</a> $1$ </script>'

SCENES = {
    f"metal; {HOSTILE}": [HOSTILE, PLOTLY_MARKUP, *(f"Metal {number}" for number in range(1, 9))],
    "folk; americana": [f"Folk {number}" for number in range(1, 10)] + ["=Björk & Sons"],
    "house; techno": [f"House {number}" for number in range(1, 11)],
}
ARTISTS = [name for members in SCENES.values() for name in members]
# The artists whose recordings are in each style.
PLAYERS = {"Dusk": "Folk 1", "Ember": "Folk 2", "Glint": HOSTILE, "Spark": "Metal 1"}


def overlapping(boxes):
    """The pairs of boxes, each with left, top, width and height, that overlap."""

    def meet(one, other, start, size):
        return one[start] < other[start] + other[size] and other[start] < one[start] + one[size]

    return [
        pair
        for pair in combinations(boxes, 2)
        if meet(*pair, "left", "width") and meet(*pair, "top", "height")
    ]


def chromium():
    """The browser's path. Without one a user's test is skipped, and a test in CI fails."""
    for name in "chromium", "chromium-browser", "google-chrome":
        if program := shutil.which(name):
            return program
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop("Browser tests need Chromium on PATH.")


def crashing_decoder(*task):
    os._exit(139)
