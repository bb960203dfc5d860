"""What calamine does not tell of an XLSX file: its sheets' extents, before they are read."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from bandkin import limits
from bandkin.sources.tables.grid import check_size

# A row and a column, from 0.
Cell = tuple[int, int]

ADDRESS = r'[^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>'
_FILLED_CELL = re.compile(rf"<(?:\w+:)?c {ADDRESS}".encode())
_CHUNK_BYTES = 1 << 22


def chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """A member in pieces that overlap, so that each cell's tag is whole in one of them."""
    with archive.open(member) as sheet:
        chunk = b""
        while more := sheet.read(_CHUNK_BYTES):
            yield (chunk := chunk[-200:] + more)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def check_extents(archive: ZipFile, file: str) -> None:
    """Refuse a sheet with a cell far out, before calamine takes memory for the whole rectangle."""
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            letters: set[bytes] = set()
            rows = 0
            for chunk in chunks(archive, member):
                if cells := _FILLED_CELL.findall(chunk):
                    letters.update(column for column, _ in cells)
                    rows = max(rows, int(cells[-1][1]))
            check_size(file, rows, max(map(column_number, letters), default=0), limits.SHEET_CELLS)
