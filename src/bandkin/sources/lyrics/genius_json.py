"""The JSON that the lyricsgenius library saves for an artist, an album or a song."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bandkin.errors import InputError
from bandkin.limits import DOCUMENT_BYTES
from bandkin.sources.text import decode

# An artist's description comes first, and can be long.
_HEAD_BYTES = 2_000_000
_HAS_LYRICS = re.compile(rb'"lyrics"\s*:')
_IS_NESTED = re.compile(rb'"primary_artist"\s*:\s*\{|"songs"\s*:\s*\[|"song"\s*:\s*\{')
_YEAR = re.compile(r"[12][0-9]{3}")


@dataclass(frozen=True)
class SavedSong:
    artist: str | None
    title: str
    text: str
    album: str | None = None
    year: int | None = None


def is_genius_json(path: Path) -> bool:
    """Flat records with a `lyrics` field are not: they are a table."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    return bool(_HAS_LYRICS.search(head) and _IS_NESTED.search(head))


def _text(record: dict[str, Any], *fields: str) -> str | None:
    """The first of some fields that is text, or an object with a name."""
    for value in map(record.get, fields):
        name = value.get("name") if isinstance(value, dict) else value
        if isinstance(name, str) and name.strip():
            # JSON can spell half of a surrogate pair, which is no text.
            return name.encode(errors="replace").decode()
    return None


def _songs_in(node: Any, artist: str | None, album: str | None) -> Iterator[SavedSong]:
    if isinstance(node, list):
        for item in node:
            yield from _songs_in(item, artist, album)
    elif isinstance(node, dict) and "lyrics" in node:
        year = _YEAR.match(_text(node, "release_date", "year") or "")
        yield SavedSong(
            _text(node, "primary_artist", "artist") or artist,
            _text(node, "title") or "",
            _text(node, "lyrics") or "",
            _text(node, "album") or album,
            int(year[0]) if year else None,
        )
    elif isinstance(node, dict):
        yield from _songs_in(node.get("songs"), _text(node, "artist", "name") or artist, album)
        yield from _songs_in(
            node.get("tracks"), _text(node, "artist") or artist, _text(node, "name")
        )
        yield from _songs_in(node.get("song"), artist, album)


def read_genius_json(path: Path, encoding: str | None = None) -> list[SavedSong]:
    if path.stat().st_size > DOCUMENT_BYTES:
        raise InputError(f"{path} is over {DOCUMENT_BYTES:,} bytes. Save one artist to a file.")
    try:
        return list(_songs_in(json.loads(decode(path.read_bytes(), path, encoding)), None, None))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not whole JSON ({error}). Save it again.") from error
