"""Which cells of a workbook are shown in per cent. calamine gives only the fractions they hold."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import product
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from bandkin import limits
from bandkin.sources.tables.grid import check_size
from bandkin.sources.tables.xlsx import ADDRESS, Cell, chunks, column_number

# For each sheet's name.
Percents = dict[str, set[Cell]]

_BUILT_IN_FORMATS = {9: "0%", 10: "0.00%"}
# In a number format, these are printed as they stand.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
# Types of record in an XLSB file, from Microsoft's [MS-XLSB].
_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES = 0, 44, 47, 156, 617
_VALUE_CELLS = range(2, 12)


def _is_percent(code: str | None) -> bool:
    return "%" in _LITERAL.sub("", code or "")


def _percent_styles(formats: list[int], codes: dict[int, str]) -> set[int]:
    """The positions of the styles whose number format is one of per cent."""
    codes = _BUILT_IN_FORMATS | codes
    return {style for style, number in enumerate(formats) if _is_percent(codes.get(number))}


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(archive: ZipFile, member: str, path: str) -> list[dict[str, str]]:
    """The attributes of the elements at `path`, without their namespaces."""
    if member not in archive.namelist():
        return []
    elements = ElementTree.fromstring(archive.read(member)).iterfind(path)
    return [{_local(key): value for key, value in found.items()} for found in elements]


def _members(archive: ZipFile, workbook: str) -> dict[str | None, str | None]:
    """The member of the archive that each of the workbook's links leads to."""
    parts = {PurePosixPath(member).name: member for member in archive.namelist()}
    return {
        link.get("Id"): parts.get(PurePosixPath(link.get("Target", "")).name)
        for link in _attributes(archive, f"xl/_rels/{workbook}.rels", "{*}Relationship")
    }


def _of_xlsx(archive: ZipFile) -> Percents:
    own = _attributes(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
    used = _attributes(archive, "xl/styles.xml", "{*}cellXfs/{*}xf")
    styles = _percent_styles(
        [int(style.get("numFmtId", 0)) for style in used],
        {int(found.get("numFmtId", 0)): found.get("formatCode", "") for found in own},
    )
    if not styles:
        return {}
    numbers = "|".join(map(str, styles))
    styled = re.compile(rf'<(?:\w+:)?c(?=[^>]*? s="(?:{numbers})"){ADDRESS}'.encode())
    members = _members(archive, "workbook.xml")
    return {
        sheet.get("name", ""): {
            (int(row) - 1, column_number(letters) - 1)
            for chunk in chunks(archive, member)
            for letters, row in styled.findall(chunk)
        }
        for sheet in _attributes(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")
        if (member := members.get(sheet.get("id")))
    }


def _records(archive: ZipFile, member: str) -> Iterator[tuple[int, bytes]]:
    """Each record's type and content. The type and the length have seven bits to a byte."""
    data, at = archive.read(member) if member in archive.namelist() else b"", 0

    def number() -> int:
        nonlocal at
        value = 0
        for shift in range(0, 28, 7):
            value, at = value | (data[at] & 0x7F) << shift, at + 1
            if data[at - 1] < 0x80:
                break
        return value

    while at < len(data):
        kind, length = number(), number()
        yield kind, data[at : at + length]
        at += length


def _wide_text(record: bytes, at: int) -> tuple[str, int]:
    """The text that starts at `at`, and where it ends."""
    end = at + 4 + 2 * max(0, struct.unpack_from("<i", record, at)[0])
    return record[at + 4 : end].decode("utf-16-le"), end


def _xlsb_cells(archive: ZipFile, member: str, styles: set[int]) -> Iterator[Cell]:
    row = 0
    for kind, record in _records(archive, member):
        if kind == _ROW:
            row = int.from_bytes(record[:4], "little")
        elif kind in _VALUE_CELLS and int.from_bytes(record[4:7], "little") in styles:
            yield row, int.from_bytes(record[:4], "little")


def _of_xlsb(archive: ZipFile) -> Percents:
    formats, codes = list[int](), {}
    for kind, record in _records(archive, "xl/styles.bin"):
        if kind == _FORMAT:
            codes[int.from_bytes(record[:2], "little")] = _wide_text(record, 2)[0]
        elif kind == _CELL_STYLES:
            # Those before it are the named styles, which no cell points at.
            formats = []
        elif kind == _STYLE:
            formats.append(int.from_bytes(record[2:4], "little"))
    styles, members, found = _percent_styles(formats, codes), _members(archive, "workbook.bin"), {}
    for kind, record in _records(archive, "xl/workbook.bin"):
        if styles and kind == _SHEET:
            link, end = _wide_text(record, 8)
            cells = _xlsb_cells(archive, members.get(link) or "", styles)
            found[_wide_text(record, end)[0]] = set(cells)
    return found


def _of_ods(archive: ZipFile, file: str) -> Percents:
    found: Percents = {}
    if not any(b'"percentage"' in chunk for chunk in chunks(archive, "content.xml")):
        return found
    cells, rows, columns = set[Cell](), range(0), range(0)
    with archive.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if event == "end":
                element.clear()
                continue
            tag, about = _local(element.tag), {_local(key): text for key, text in element.items()}
            if tag == "table":
                cells, rows = found.setdefault(about.get("name", ""), set()), range(0)
            elif tag == "table-row":
                repeats = int(about.get("number-rows-repeated", 1))
                rows, columns = range(rows.stop, rows.stop + repeats), range(0)
            elif tag in ("table-cell", "covered-table-cell"):
                repeats = int(about.get("number-columns-repeated", 1))
                columns = range(columns.stop, columns.stop + repeats)
                if about.get("value-type") == "percentage":
                    check_size(file, rows.stop, columns.stop, limits.SHEET_CELLS)
                    cells.update(product(rows, columns))
    return found


def in_archive(archive: ZipFile, file: str) -> Percents:
    """The cells in per cent of an XLSX, XLSB or ODS file."""
    if "content.xml" in archive.namelist():
        return _of_ods(archive, file)
    return _of_xlsb(archive) if "xl/workbook.bin" in archive.namelist() else _of_xlsx(archive)


def in_old_excel(data: bytes) -> Percents:
    """The cells in per cent of an XLS file."""
    import xlrd

    with xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    ) as book:
        codes = {number: found.format_str for number, found in book.format_map.items()}
        styles = _percent_styles([style.format_key for style in book.xf_list], codes)
        return {
            sheet.name: {
                (row, column)
                for row in range(sheet.nrows)
                for column, cell in enumerate(sheet.row(row))
                if cell.xf_index in styles
            }
            for sheet in (book.sheets() if styles else [])
        }
