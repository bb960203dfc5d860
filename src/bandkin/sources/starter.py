"""The model-labelled starter catalogue that ships with the package."""

import csv
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("starter_data")
FILES = (FOLDER / "artists.csv", FOLDER / "links.csv")
SOURCE = "starter"
TERMS = "bandkin's starter catalogue: model-labelled, MIT licence"


@cache
def artist_names() -> list[str]:
    """Well-known names, which help to split credits in any catalogue."""
    with FILES[0].open(encoding="utf-8", newline="") as rows:
        return [row["artist"] for row in csv.DictReader(rows)]
