"""Invented songs: the examples' own, and any number more from made-up words."""

import csv
import random
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
SEA_SONG = (EXAMPLES / "unknown.txt").read_text(encoding="utf-8")

_WORDS = [a + b + c + d for a in "bdklmnst" for b in "aeiou" for c in "lmrv" for d in "aio"]


def verse(artist, number, *, habit=0.2):
    """Eight lines, in which a share `habit` of the words are among an artist's ten favourites."""
    favourites = random.Random(artist).sample(_WORDS, 10)
    chance = random.Random(f"{artist} {number}")

    def word():
        return chance.choice(favourites if chance.random() < habit else _WORDS)

    return "\n".join(" ".join(word() for _ in range(6)) for _ in range(8))


def save_songs(path, rows, header=("artist", "title", "lyrics")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path
