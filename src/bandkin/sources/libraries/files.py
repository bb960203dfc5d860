"""Telling libraries, playlists and downloads by their content, and reading them as tables."""

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.libraries import documents, markup, playlists, tables, youtube
from bandkin.sources.libraries.accounts import HEAD_BYTES, Download, Member
from bandkin.sources.libraries.contract import Export, Rows
from bandkin.sources.libraries.exports import players, streaming
from bandkin.sources.libraries.rows import Records, grids_of
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.delimited import read_delimited
from bandkin.sources.tables.grid import Grid
from bandkin.sources.text import as_utf8

_ZIP, _SQLITE, _SERATO = b"PK\3\4", b"SQLite format 3\0", b"vrsn\0\0"
SERATO_TEXT = re.compile(rb"name {2,}\S.*[\r\n]+-{10}")
_M3U = re.compile(rb"\s*#EXT(?:M3U|INF)", re.IGNORECASE)
_CUE = re.compile(rb"[\r\n][ \t]*TRACK +\d+ +AUDIO[ \t]*[\r\n]", re.IGNORECASE)
_HISTORY_PAGE = re.compile(r"youtube[^/]*/(?:[^/]+/)?[^/]+\.html$|watch-history[^/]*\.html$", re.I)


def sniffed(head: bytes) -> bytes:
    """The start of a file in UTF-8, well enough to know it by."""
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return (
        head.decode("utf-16", "ignore").encode() if is_wide else head.removeprefix(codecs.BOM_UTF8)
    )


def is_account_file(member: Member) -> bool:
    if member.name.lower().endswith(".html"):
        return _HISTORY_PAGE.search(member.name) is not None
    head = sniffed(member.head())
    if member.name.lower().endswith(".csv"):
        first = head.decode(errors="ignore").replace("\0", "").splitlines()[:1]
        return tables.account_export(next(csv.reader(first), [])) is not None
    return bool(documents.exports_in(head))


def account_files(download: Download) -> tuple[list[Member], int]:
    """The files that hold music, and the number of the others."""
    members = list(download.members())
    found = list(filter(is_account_file, members))
    return found, len(members) - len(found)


def _watched(data: bytes, origin: str) -> Rows:
    entries = youtube.page_entries(data.decode())
    return Records(streaming.YOUTUBE_PAGE, origin, limits.PLAYLIST_ENTRIES).extend(entries).rows()


def _member_rows(member: Member, path: Path, options: ReadOptions) -> list[Rows]:
    origin = f"{path} ({member.name})"
    data = as_utf8(member.read(None), origin, options.encoding)
    if member.name.lower().endswith(".html"):
        return [_watched(data, origin)]
    if found := documents.exports_in(data):
        return documents.read_document(data, found, origin)
    grid = read_delimited(data, options, file=str(path), part=member.name)
    export = tables.account_export(grid.headers)
    return [tables.account_rows(grid, export)] if export else []


def _download_grids(path: Path, options: ReadOptions) -> list[Grid]:
    """The tables of a folder or a ZIP archive, or none if it is no download of an account."""
    with Download(path) as download:
        members, others = account_files(download)
        sizes = [member.size for member in members]
        if sum(sizes) > limits.TABLE_BYTES or max(sizes, default=0) > limits.DOCUMENT_BYTES:
            raise InputError(
                f"{path} holds more than {limits.TABLE_BYTES:,} bytes of history, or a file of "
                f"more than {limits.DOCUMENT_BYTES:,}, which is the limit. Import it in parts."
            )
        found = [rows for member in members for rows in _member_rows(member, path, options)]
    if not members:
        return []
    *grids, last = grids_of(found, str(path))
    notes = (f"Files that hold no library or history are not read: {others:,}.",) * bool(others)
    return [*grids, replace(last, notes=notes)]


def _listed(export: Export, entries: Iterator[playlists.Record], file: str) -> list[Grid]:
    return grids_of([Records(export, file).extend(entries).rows()], file)


def packed_grids(path: Path, options: ReadOptions) -> list[Grid]:
    """The tables of a download or a player's database, or none if the path is neither."""
    if path.is_dir():
        return _download_grids(path, options)
    with path.open("rb") as file:
        start = file.read(100)
    if start.startswith(_ZIP) and not tables.is_overruled(options):
        return _download_grids(path, options)
    if start.startswith(_SQLITE):
        return _listed(players.BEETS, playlists.beets_items(path), str(path))
    if start.startswith(_SERATO) and path.stat().st_size <= limits.DOCUMENT_BYTES:
        is_crate = "Crate".encode("utf-16-be") in start
        export = players.PLAYLIST if is_crate else players.SERATO_DATABASE
        return _listed(export, playlists.serato_entries(path.read_bytes()), str(path))
    return []


def text_grids(data: bytes, path: Path, options: ReadOptions) -> list[Grid]:
    """The tables of a file in UTF-8, or none if it is no library, playlist or history."""
    file, head = str(path), data[:HEAD_BYTES]
    if markup.is_library(head):
        return grids_of(markup.read_markup(data, file), file)
    if _M3U.match(head) or path.suffix.lower() in (".m3u", ".m3u8"):
        return _listed(players.PLAYLIST, playlists.m3u_entries(data, file), file)
    if _CUE.search(head):
        return _listed(players.PLAYLIST, playlists.cue_entries(data), file)
    if SERATO_TEXT.match(head):
        return [playlists.serato_text(data, file)]
    if head.lstrip()[:1] == b"<" and b"outer-cell mdl-cell" in data:
        return grids_of([_watched(data, file)], file)
    if not tables.is_overruled(options) and (found := documents.exports_in(data)):
        rows = documents.read_document(data, found, file)
        # Rows that somebody has wrapped or turned are found as any table's are.
        if found[0].rows or any(each.columns for each in rows):
            return grids_of(rows, file)
    return []
