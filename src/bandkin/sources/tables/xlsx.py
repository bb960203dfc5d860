"""What calamine does not tell of an XLSX file: its sheets' extents, and the cells in per cent."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from bandkin import limits
from bandkin.sources.tables.grid import check_size

# A row and a column, from 0.
Cell = tuple[int, int]

_ADDRESS = r'[^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>'
_FILLED_CELL = re.compile(rf"<(?:\w+:)?c {_ADDRESS}".encode())
_CHUNK_BYTES = 1 << 22
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# In a number format, these are printed as they stand.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')


def _chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """A member in pieces that overlap, so that each cell's tag is whole in one of them."""
    with archive.open(member) as sheet:
        chunk = b""
        while more := sheet.read(_CHUNK_BYTES):
            yield (chunk := chunk[-200:] + more)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def check_extents(archive: ZipFile, file: str) -> None:
    """Refuse a sheet with a cell far out, before calamine takes memory for the whole rectangle."""
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            letters: set[bytes] = set()
            rows = 0
            for chunk in _chunks(archive, member):
                if cells := _FILLED_CELL.findall(chunk):
                    letters.update(column for column, _ in cells)
                    rows = max(rows, int(cells[-1][1]))
            check_size(file, rows, max(map(_column_number, letters), default=0), limits.SHEET_CELLS)


def _attributes(archive: ZipFile, member: str, path: str) -> list[dict[str, str]]:
    """The attributes of the elements at `path`, without their namespaces."""
    if member not in archive.namelist():
        return []
    elements = ElementTree.fromstring(archive.read(member)).iterfind(path)
    return [{key.rpartition("}")[2]: value for key, value in found.items()} for found in elements]


def _percent_styles(archive: ZipFile) -> list[str]:
    own = _attributes(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {found.get("numFmtId"): found.get("formatCode") for found in own}
    return [
        str(number)
        for number, style in enumerate(_attributes(archive, "xl/styles.xml", "{*}cellXfs/{*}xf"))
        if "%" in _LITERAL.sub("", codes.get(style.get("numFmtId", "")) or "")
    ]


def percent_cells(archive: ZipFile) -> dict[str, set[Cell]]:
    """For each sheet's name, the cells that are shown in per cent."""
    if not (styles := "|".join(_percent_styles(archive))):
        return {}
    styled = re.compile(rf'<(?:\w+:)?c(?=[^>]*? s="(?:{styles})"){_ADDRESS}'.encode())
    parts = {PurePosixPath(member).name: member for member in archive.namelist()}
    members = {
        link.get("Id"): parts.get(PurePosixPath(link.get("Target", "")).name)
        for link in _attributes(archive, "xl/_rels/workbook.xml.rels", "{*}Relationship")
    }
    return {
        sheet.get("name", ""): {
            (int(row) - 1, _column_number(letters) - 1)
            for chunk in _chunks(archive, member)
            for letters, row in styled.findall(chunk)
        }
        for sheet in _attributes(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")
        if (member := members.get(sheet.get("id")))
    }
