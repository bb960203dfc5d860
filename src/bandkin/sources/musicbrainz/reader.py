"""MusicBrainz's JSON dump of artists: `artist.tar.xz`, or the file `mbdump/artist` out of it."""

import json
import lzma
import tarfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from bandkin import limits, progress
from bandkin.errors import InputError
from bandkin.sources.musicbrainz.artists import TERMS, add_artist
from bandkin.sources.options import ReadContext, ReadOptions
from bandkin.sources.records import Batch, BatchBuilder, Delivery

KIND = "musicbrainz"

_MEMBER = "mbdump/artist"
_ARCHIVE_SUFFIXES = (".tar.xz", ".tar")
_ARTISTS_AT_ONCE = 50_000
_SNIFFED_BYTES = 1 << 20
_BUFFER_BYTES = 1 << 20


def claims(path: Path, options: ReadOptions) -> bool:
    if options.kind:
        return options.kind == KIND
    if path.is_dir():
        return _find(path) is not None
    if path.name.endswith(_ARCHIVE_SUFFIXES):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        line = file.readline(_SNIFFED_BYTES)
    return line.startswith(b"{") and all(key in line for key in (b'"sort-name"', b'"id"'))


def read(path: Path, options: ReadOptions, context: ReadContext) -> Iterator[Delivery]:
    dump = _find(path) if path.is_dir() else path
    if dump is None:
        raise InputError(f"{path} has no artist.tar.xz or {_MEMBER}. Name MusicBrainz's JSON dump.")

    delivery = Delivery(str(dump), "dump", (), terms=TERMS, understood=[TERMS])
    delivery.batches = _batches(dump, delivery.skipped)
    yield delivery


def _batches(dump: Path, skipped: dict[str, int]) -> Iterator[Batch]:
    batch, artists, nobodies, number = BatchBuilder(), 0, 0, 0
    try:
        with closing(_lines(dump)) as lines:
            for number, line in enumerate(lines, 1):
                if not line.isspace():
                    added = add_artist(batch, json.loads(line)) is not None
                    artists, nobodies = artists + added, nobodies + (not added)
                if number % _ARTISTS_AT_ONCE == 0:
                    yield batch.build()
                    batch = BatchBuilder()
        yield batch.build()
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(
            f"{dump} has something other than a MusicBrainz artist in JSON, at or before line "
            f"{number:,}. Download artist.tar.xz from MusicBrainz's json-dumps."
        ) from None
    if not artists:
        raise InputError(f"{dump} holds no artists. Download it again.")
    skipped["placeholders, and artists with no name or id"] = nobodies


def _find(folder: Path) -> Path | None:
    places = (folder / "artist.tar.xz", folder / _MEMBER, folder.parent / _MEMBER)
    return next((path for path in places if folder in path.parents and path.is_file()), None)


def _lines(path: Path) -> Generator[bytes, None, None]:
    with (
        path.open("rb") as file,
        progress.task(f"Reading {path.name}", path.stat().st_size) as advance,
        _artists_file(file, path) as artists,
    ):
        done = 0
        # A line cut at the limit is no JSON, and is refused as such.
        for number, line in enumerate(iter(partial(artists.readline, limits.DUMP_ROW_BYTES), b"")):
            if number % 1_000 == 0:
                advance(file.tell() - done)
                done = file.tell()
            yield line


@contextmanager
def _artists_file(file: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    if not path.name.endswith(_ARCHIVE_SUFFIXES):
        yield file
        return
    try:
        with (
            lzma.open(file) if path.suffix == ".xz" else file as unpacked,
            tarfile.open(fileobj=unpacked, mode="r:") as archive,
        ):
            for member in archive:
                if member.isfile() and member.name.removeprefix("./") == _MEMBER:
                    yield archive.extractfile(member)  # type: ignore[misc]
                    # The checksum comes at the very end.
                    while unpacked.read(_BUFFER_BYTES):
                        pass
                    return
    except (EOFError, lzma.LZMAError, tarfile.TarError):
        raise InputError(f"{path} is cut short or damaged. Download it again.") from None
    raise InputError(
        f"{path} holds no {_MEMBER}. Of MusicBrainz's dumps, import the JSON dump artist.tar.xz; "
        "unpack any other archive first."
    )
