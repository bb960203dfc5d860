"""Text and LRC files, and which song each belongs to."""

import re
from functools import lru_cache
from pathlib import Path

from bandkin.names.identity import loose_key
from bandkin.sources.text import decode

LYRIC_SUFFIXES = (".lrc", ".txt")

_TRACK_NUMBER = re.compile(r"^\d{1,3}(?:[-.]\d{1,2})?(?:\s*[-._)]\s*|\s+)(?=\S)")
_DASH = re.compile(r"\s+[-–—]\s+")


def _title_key(title: str) -> str:
    """Equal for a title and for a file named after it, which cannot hold every character."""
    return re.sub(r'[\\/:*?"<>|.]', "", loose_key(title))


@lru_cache(maxsize=16)
def _lyric_files(folder: Path, modified: int) -> tuple[dict[str, Path], dict[str, Path]]:
    """A folder's lyric files by stem and by title; kept, as each of its tracks asks in turn."""
    by_stem: dict[str, Path] = {}
    by_title: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in LYRIC_SUFFIXES and path.is_file():
            by_stem.setdefault(path.stem.casefold(), path)
            unnumbered = _TRACK_NUMBER.sub("", path.stem)
            for title in (path.stem, unnumbered, _DASH.split(unnumbered, 1)[-1]):
                by_title.setdefault(_title_key(title), path)
    return by_stem, by_title


def lyrics_beside(audio_path: Path, title: str | None) -> str | None:
    """The text of the .lrc or .txt file beside a track that is named as its file or title is."""
    folder = audio_path.parent
    by_stem, by_title = _lyric_files(folder, folder.stat().st_mtime_ns)
    path = by_stem.get(audio_path.stem.casefold())
    if path is None and title:
        path = by_title.get(_title_key(title))
    return None if path is None else decode(path.read_bytes(), path).strip() or None
