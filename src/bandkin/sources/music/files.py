"""Finding the music files in a folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

# Protected and MIDI files are listed so that they are counted, although they cannot be decoded.
_SUFFIX = re.compile(
    r"\.(?:aa[cx]|ac3|aif[cf]?|alac|ape|au|caf|d[fs]f|flac|m4[abp]|midi?|mka|mp[234c]|og[ag]|opus"
    r"|spx|tta|w64|wav|web[am]|wma|wv)",
    re.IGNORECASE,
)
# Dot files, and what Windows and network drives keep beside their users' files.
_HIDDEN = (".", "$RECYCLE.BIN", "@eaDir", "#recycle", "#snapshot", "__MACOSX")


def is_audio(path: Path) -> bool:
    """Whether a file is named as audio is."""
    return _SUFFIX.fullmatch(path.suffix) is not None


def _is_hidden(path: Path) -> bool:
    # "...And Justice for All" is an album, and ".38 Special" a band.
    return path.name.startswith(_HIDDEN) and path.name[1:2] not in ". 0123456789"


def files_under(
    folder: Path,
    wanted: Callable[[Path], bool],
    unreadable: Callable[[OSError], object] = lambda error: None,
) -> Iterator[Path]:
    """The wanted files under a folder, in order of name, and then those that links lead to.

    Each folder is read once, under its own name if it has one here, as that may be an artist's.
    A link back to a folder above is not followed.
    """
    seen, tops = set(folder.resolve().parents), [folder]
    for top in tops:
        for parent, folders, names in os.walk(top, onerror=unreadable):
            here = Path(parent)
            if (real := here.resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not _is_hidden(here / name))
            tops += filter(Path.is_symlink, (here / name for name in folders))
            paths = (here / name for name in sorted(names))
            yield from (path for path in paths if wanted(path) and not _is_hidden(path))
