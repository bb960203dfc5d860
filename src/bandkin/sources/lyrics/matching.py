"""Which of the text files in a music folder holds a track's lyrics."""

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from pathlib import Path

from bandkin.names.credits import nobody, split_credit
from bandkin.names.identity import loose_key
from bandkin.names.songs import title_key
from bandkin.sources.music.naming import readings

_LYRIC_FOLDERS = ("lyrics", "lrc", "text", "texts", "txt")


class LyricFiles:
    """A file matches a track by title, and by lying beside it or naming its artist."""

    def __init__(self, root: Path, files: Iterable[Path], music_folders: Collection[Path]) -> None:
        # By a folder or an artist's key, and a title's key.
        self._files: dict[tuple[Path | str, str], Path] = {}
        # Whole names are entered first, so that "01 Intro" is not taken for "Intro".
        named = [(file, name) for file in files for name in readings(file.stem)]
        for file, name in sorted(named, key=lambda pair: pair[1].title != pair[0].stem):
            folder = file.parent
            places: list[Path | str] = [folder]
            if name.artist:
                places = [loose_key(name.artist)]
            elif folder not in music_folders:
                places += map(loose_key, folder.relative_to(root).parts)
                places += [folder.parent] if folder.name.lower() in _LYRIC_FOLDERS else []
            for place in places:
                self._files.setdefault((place, title_key(name.title)), file)

    def find(self, track: Path, title: str, credits: Sequence[str]) -> Path | None:
        members = (name for credit in credits for name in split_credit(credit, nobody))
        places: list[Path | str] = [track.parent, *map(loose_key, [*credits, *members])]
        keys = product(places, (title_key(track.stem), title_key(title)))
        return next(filter(None, map(self._files.get, keys)), None)
