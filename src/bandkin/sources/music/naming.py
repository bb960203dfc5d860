"""Artists and titles from the names of files and folders, for files whose tags lack them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bandkin.names.identity import loose_key, names_nobody
from bandkin.names.songs import song_key

_NUMBER = re.compile(r"(\d{1,3}(?:[-.]\d{1,2})?)(\s*[-–._)](?:\s+|(?!\d))|\s+)(?=\S)")
_DASH = re.compile(r"\s+[-–—]\s+|_-_")
_NO_ARTISTS_FOLDER = re.compile(
    r"(?:my |new |itunes )?(?:music|media|audio|songs|tracks|albums|artists|singles|downloads?"
    r"|mp3s?|flacs?|lossless|library|collection|misc|other|unsorted"
    r"|unknown|lyrics|lrc|te?xts?|data|folder|desktop|te?mp|(?:cd|dis[ck]) ?\d+)|itunes",
    re.IGNORECASE,
)
_MANY_ARTISTS_FOLDER = re.compile("compilations?|soundtracks?|va", re.IGNORECASE)
# A folder's files follow a pattern if this share of them does.
_MOST = 0.75
_FEWEST_FOR_A_PATTERN = 3


@dataclass(frozen=True)
class Named:
    artist: str | None
    title: str


def readable(path: Path | str) -> str:
    """A path as valid text, even if its bytes are not UTF-8."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")


def name_files(root: Path, paths: Sequence[Path], known: Iterable[str]) -> dict[Path, Named]:
    """What the places of files under `root`, or of `root` itself, say about them.

    `known` holds names that are surely artists', which settle what is otherwise in doubt.
    """
    artists = set(map(loose_key, known))
    by_folder: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        by_folder[path.parent].append(path)
    named: dict[Path, Named] = {}
    for folder, files in by_folder.items():
        names = list(map(readable, folder.relative_to(root.parent).parts))
        # Files that lie loose beside folders are not by an artist named as the collection is.
        candidates = names[1:] or (names if len(by_folder) == 1 else [])
        artist = next((name for name in names if loose_key(name) in artists), None)
        stems = _unnumbered([readable(path.stem) for path in files], artists)
        found = _name_siblings(stems, artist or _artist_folder(candidates), artists, len(names) < 2)
        named.update(zip(files, found, strict=True))
    return named


def _artist_folder(names: list[str]) -> str | None:
    for name, inner in zip(names, [*names[1:], ""], strict=False):
        is_initial = len(name) == 1 and loose_key(inner).startswith(name.lower())
        if names_nobody(name) or _MANY_ARTISTS_FOLDER.fullmatch(name):
            return None
        if not is_initial and not _NO_ARTISTS_FOLDER.fullmatch(name):
            return _DASH.split(name)[0]
    return None


def _unnumbered(stems: list[str], artists: set[str]) -> list[str]:
    """Without track numbers. The "50" of "50 Cent - Title" is one only among other numbers."""
    matches = [_NUMBER.match(stem) for stem in stems]
    numbers = {match[1] for match in matches if match}
    in_series = len(numbers) > 1 and sum(map(bool, matches)) >= _MOST * len(stems)

    def strip(stem: str, match: re.Match[str] | None) -> str:
        first, *rest = _DASH.split(stem)
        if match is None or (rest and loose_key(first) in artists):
            return stem
        plain = match[1].startswith("0") or match[2].strip() or (len(stems) == 1 and not rest)
        return stem[match.end() :] if plain or in_series else stem

    return list(map(strip, stems, matches))


def _split(stem: str) -> Named:
    """Read "Artist - Title" and "Artist - Album - 01 - Title"."""
    first, *rest = _DASH.split(stem)
    if not rest or not first:
        return Named(None, stem)
    numbered = [at for at, part in enumerate(rest[:-1]) if part.isdigit()]
    return Named(first, " - ".join(rest[numbered[0] + 1 :] if numbered else rest))


def _name_siblings(
    stems: list[str], folder_artist: str | None, artists: set[str], at_root: bool
) -> list[Named]:
    """A folder's name outranks "Artist - Title", unless nearly all its files are named so."""
    splits = list(map(_split, stems))
    folder_key = loose_key(folder_artist or "")
    dashed = [split for split in splits if split.artist]
    # In "Title - Live" and "Title - Radio Edit" the dash follows no artist.
    versions = sum(song_key(f"a - {split.title}") == "a" for split in dashed)
    fewest = max(1 if at_root else _FEWEST_FOR_A_PATTERN, _MOST * len(stems))
    is_pattern = len(dashed) >= fewest and versions <= max(1, len(dashed) / 2)
    trust_names = not folder_artist or (is_pattern and folder_key not in artists)

    def is_surely_artist(credit: str) -> bool:
        words = credit.replace(",", " ,").split()
        keys = (loose_key(" ".join(words[:end])) for end in range(1, len(words) + 1))
        return loose_key(credit) in artists or folder_key in keys

    def choose(stem: str, split: Named) -> Named:
        if split.artist and (trust_names or is_surely_artist(split.artist)):
            return Named(None, split.title) if names_nobody(split.artist) else split
        return Named(None if is_pattern and trust_names else folder_artist, stem)

    return list(map(choose, stems, splits))
