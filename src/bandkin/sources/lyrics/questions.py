"""Texts that are read to be identified, and not imported."""

import re
from pathlib import Path

from bandkin.sources.lyrics.files import is_named_as_table, read_song_file

_LYRICS_HEADER = re.compile(rb'(?:^|[,;\t|])"?lyrics"?(?:[,;\t|]|\r?$)', re.IGNORECASE)
_HEADER_BYTES = 1_000


def holds_many(path: Path) -> bool:
    """Whether a file is a table of songs, and not the text of one."""
    if is_named_as_table(path):
        return True
    # A pipe can be read only once.
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.readline(_HEADER_BYTES).replace(b"\0", b"").strip()
    return len(header) > len("lyrics") and _LYRICS_HEADER.search(header) is not None


def read_texts(path: Path, encoding: str | None = None) -> list[str]:
    """The text of a lyric file, or the lyrics in each row of a table, empty ones too."""
    if not holds_many(path):
        return [read_song_file(path, encoding)]
    from bandkin.sources.lyrics.genius_json import is_genius_json, read_genius_json

    if path.suffix.lower() == ".json" and is_genius_json(path):
        return [song.text for song in read_genius_json(path, encoding)]
    from bandkin.sources.tables.lists import read_columns

    return [text for (text,) in read_columns(path, "lyrics", encoding=encoding)]
