import gzip
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from bandkin import limits
from bandkin.errors import InputError

LONG_NAME = "x" * (limits.NAME_CHARACTERS + 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"artist,fans\nA,1\n{LONG_NAME},2\n", "row 3.*the artist has 2,001 characters"),
        (f"artist,genres\nA,a;b\nB,a;{LONG_NAME}\n", "row 3.*an item has 2,001 characters"),
        (f"artist,{LONG_NAME}\nA,1\n", "header.*2,000"),
        (f"artist,title\n{'x' * 10_001},One\n", "limit is 10,000"),
        (f"artist,notes\nA,{'x' * 1_000_001}\n", "row 2.*the cell has 1,000,001 characters"),
        (f"artist,notes\nA,{'x' * 40_000_000}\n", "1,000,000"),
        ("artist" + ",x" * 5_000 + "\nA\n", "5,001 columns"),
        ("artist" + ",x" * 4_000 + "\n" * 200_000, "cells, and the limit"),
        ('[{"artist": ' + "[" * 70 + "]" * 70 + "}]", "64 levels"),
        ('[{"artist": ' + "[" * 100_000, "64 levels"),
    ],
    ids=lambda value: str(len(value)),
)
def test_input_past_a_limit_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_characters_count_and_not_bytes(read):
    name = "音" * limits.NAME_CHARACTERS
    assert read(f"artist\n{name}\n").names == [name]


def test_size_is_measured_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 20_000)
    frame = pd.DataFrame({"artist": ["x" * 100] * 1_000})
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("a.csv", frame.to_csv())
    for packed in (gzip.compress(frame.to_csv().encode()), archive.getvalue(), frame.to_parquet()):
        assert len(packed) < limits.TABLE_BYTES
        with pytest.raises(InputError, match="more than 20,000 bytes"):
            read(packed)


@pytest.mark.parametrize("corner", ["XFD1048576", "CA1048576"])
def test_a_stray_cell_far_out_on_a_sheet(read, tmp_path, corner):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[corner] = "artist", "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "far.xlsx")


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[3] / "docs/limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"\| ([\d,]+)( MB)?[^|]*\| `(\w+)` \|", page)
    assert {name: int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb, name in stated} == {
        name: value for name, value in vars(limits).items() if name.isupper() and name[0] != "_"
    }
