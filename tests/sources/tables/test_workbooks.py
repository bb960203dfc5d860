"""Cells in per cent read the same in every kind of workbook.

The files in workbooks/ are `ROWS` with `FORMATS` on a second sheet, as LibreOffice saves them.
"""

import io
import struct
import zipfile
from pathlib import Path

import pytest

from bandkin.errors import InputError

SAVED = Path(__file__).with_name("workbooks")
ROWS = [
    [],
    [None, "artist", "change", "share", "energy"],
    [None, "A", 0.45, 0.45, 0.45],
    [None, "B", 0.45, 0.45, 0.45],
    [None, "C", 12, -0.075, 0.01],
]
# By column, and one cell in which the sign is only printed.
FORMATS = {2: "0%", 3: "0.0%;[Red]-0.0%", 4: "0%", (4, 2): '0"%"'}


def record(kind, content=b""):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128, value >> 7])

    return number(kind) + number(len(content)) + content


def text(value):
    return struct.pack("<I", len(value)) + value.encode("utf-16-le")


def xlsb():
    """The same sheet in Excel's binary format, which no library at hand writes."""
    codes = {"General": 0, "0%": 9, "0.0%;[Red]-0.0%": 164, '0"%"': 165}

    def style(number, parent=0):
        return record(47, struct.pack("<HH12x", parent, number))

    own = [record(44, struct.pack("<H", n) + text(code)) for code, n in codes.items() if n > 9]
    styles = [record(278), record(615, struct.pack("<I", 2)), *own, record(616)]
    styles += [record(626, struct.pack("<I", 1)), style(0, 0xFFFF), record(627)]
    styles += [record(617, struct.pack("<I", 4)), *map(style, codes.values()), record(618)]
    sheet = [record(129), record(148, struct.pack("<4I", 1, 4, 1, 4)), record(145)]
    for row, values in enumerate(ROWS):
        sheet.append(record(0, struct.pack("<I13x", row)))
        for column, value in enumerate(values):
            code = FORMATS.get((row, column), FORMATS.get(column, "General"))
            place = struct.pack("<II", column, list(codes).index(code))
            if isinstance(value, str):
                sheet.append(record(6, place + text(value)))
            elif value is not None:
                sheet.append(record(5, place + struct.pack("<d", value)))
    tab = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Fans"))
    book = [record(131), record(143), tab, record(144), record(157, bytes(26)), record(132)]

    def links(**targets):
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        listed = "".join(
            f'<Relationship Id="rId{number}" Type="{kinds}/{kind}" Target="{target}"/>'
            for number, (kind, target) in enumerate(targets.items(), 1)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{listed}</Relationships>'

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="bin" '
            'ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/></Types>',
        )
        archive.writestr("_rels/.rels", links(officeDocument="xl/workbook.bin"))
        parts = links(worksheet="worksheets/sheet1.bin", styles="styles.bin")
        archive.writestr("xl/_rels/workbook.bin.rels", parts)
        archive.writestr("xl/workbook.bin", b"".join(book))
        archive.writestr("xl/styles.bin", b"".join([*styles, record(279)]))
        archive.writestr("xl/worksheets/sheet1.bin", b"".join([*sheet, record(146), record(130)]))
    return data.getvalue()


@pytest.mark.parametrize("kind", ["xls", "ods", "xlsb"])
def test_percent_cells_read_as_they_are_shown(read, kind):
    table = read(xlsb(), "book.xlsb") if kind == "xlsb" else read(SAVED / f"percents.{kind}")
    assert table.names == ["A", "B", "C"]
    assert table.metric("change") == [45, 45, 12]
    assert table.metric("share") == [45, 45, -7.5]
    assert table.feature("energy", of="artist") == [0.45, 0.45, 0.01]


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_a_workbook_that_is_cut_short_is_refused(read, kind):
    with pytest.raises(InputError, match="again"):
        read((SAVED / f"percents.{kind}").read_bytes()[:2_500], f"book.{kind}")
