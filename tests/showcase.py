"""Who is in the catalogue on which maps, reports and the explorer are tested."""

from itertools import combinations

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
