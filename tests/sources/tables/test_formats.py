"""One table, saved in many ways, reads the same."""

import csv
import datetime
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandkin.errors import InputError

HEADER = ["artist", "genres", "followers"]
ROWS = [["Björk", "art pop; trip hop", 1234], ["Earth, Wind & Fire", "funk", 5], ["311", "rock", 7]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = """artist,genres,followers
Björk,art pop; trip hop,1234
"Earth, Wind & Fire",funk,5
311,rock,7
"""


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def zipped(suffix=".csv", **members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name + suffix, text)
    return data.getvalue()


FRAME = pd.DataFrame(RECORDS)
LISTED = FRAME.assign(genres=FRAME["genres"].str.split("; "))
SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": "\ufeff" + CLEAN,
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "doubled-returns.csv": CLEAN.replace("\n", "\r\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "utf16.txt": delimited([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "decomposed.csv": CLEAN.replace("ö", "o\u0308"),
    "semicolons.csv": delimited([HEADER, *ROWS], delimiter=";"),
    "bars.csv": delimited([HEADER, *ROWS], delimiter="|"),
    "quoted.csv": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "spaced.csv": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "titled.csv": "Roster, spring, 2026, draft\n\n" + CLEAN,
    "labelled.csv": "Name:,Our roster\n" + CLEAN,
    "hinted.csv": "sep=,\n" + CLEAN,
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "gaps.csv": CLEAN.replace("\n311", "\n\n  \n,,\n311") + ",,\n\n",
    "footer.csv": CLEAN + "Total,,1246\n\nSource: our own count\n",
    "joined.csv": CLEAN.replace("\n311", "\nartist,genres,followers\n311"),
    "spare-separator.csv": CLEAN.replace("\n", ",\n").replace("followers,", "followers"),
    "indexed.csv": FRAME.to_csv(),
    "reversed.csv": delimited(row[::-1] for row in [HEADER, *ROWS]),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "download.zip": zipped(artists=CLEAN),
    "book.xlsx": workbook(Notes=[["Ask Sam"]], Acts=[["Roster"], [], HEADER, *ROWS]),
    "numbers.xlsx": workbook(Acts=[HEADER, *ROWS[:2], [311, "rock", "7"]]),
    "misnamed.csv": workbook(Acts=[HEADER, *ROWS]),
    "records.json": json.dumps(RECORDS),
    "lists.json": LISTED.to_json(orient="records"),
    "wrapped.json": json.dumps({"count": 3, "artists": RECORDS}),
    "columns.json": FRAME.to_json(),
    "arrays.json": json.dumps(FRAME.to_dict("list")),
    "split.json": FRAME.to_json(orient="split"),
    "keyed.json": FRAME.set_index("artist").to_json(orient="index"),
    "spotify.json": json.dumps(
        {
            "artists": {
                "items": [
                    {
                        "name": name,
                        "genres": genres.split("; "),
                        "followers": {"href": None, "total": count},
                    }
                    for name, genres, count in ROWS
                ]
            }
        }
    ),
    "lines.jsonl.gz": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "frame.parquet": FRAME.to_parquet(),
    "lists.parquet": LISTED.astype({"artist": "category"}).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_reads_the_same(read, name):
    table = read(SAVED[name], name)
    assert table.names == ["Björk", "Earth, Wind & Fire", "311"]
    assert table.rows("tags", "tag") == ["art pop", "trip hop", "funk", "rock"]
    assert table.rows("metrics", "metric", "value") == [("followers", n) for n in (1234, 5, 7)]


@pytest.mark.parametrize(
    "heading", ["", "artist\n", "My artists\n", "Roster\n\nArtist\n", "# ours\n"]
)
@pytest.mark.parametrize(
    "names",
    [
        ["Earth, Wind & Fire"],
        ["Tyler, The Creator", "Crosby, Stills & Nash"],
        ["NA", "None", "10,000 Maniacs", '"Weird Al" Yankovic', "Name", "[dunkelbunt]", "#1 Dads"],
        ["Total", "007", "1e3", "!!!", "Earth, Wind & Fire", "Notes from Underground"],
    ],
)
def test_a_list_has_one_name_on_each_line(read, heading, names):
    assert read(heading + "\n".join(names), "names.txt").names == names


def test_quotes_that_were_not_escaped(read):
    table = read('title,artist,album\n"12" Mix","Bobby "Blue" Bland","A, B"\n""Heroes"","Chic"\n')
    assert table.rows("tracks", "title", "album") == [('12" Mix', "A, B"), ('"Heroes"', None)]
    assert table.names == ['Bobby "Blue" Bland', "Chic"]


def test_other_encodings_take_an_option(read):
    assert read("artist\nКино\n".encode("cp1251"), encoding="cp1251").names == ["Кино"]


def test_every_sheet_with_a_table_is_read(read):
    data = workbook(Acts=[HEADER, *ROWS], Links=[["source", "target"], ["311", "Björk"]])
    assert read(data).rows("links", "source", "target") == [("311", "Björk")]
    assert read(data, sheet="links").names == ["311", "Björk"]


def test_a_workbooks_own_numbers_and_dates_are_never_in_doubt(read):
    day = datetime.datetime(2024, 2, 1, 12)
    table = read(
        workbook(A=[["artist", "index score", "date"], ["A", 1.234, day], ["B", "n/a", day]])
    )
    assert table.rows("metrics", "value", "date") == [(1.234, day.date())]


def test_an_archive_of_exports_names_their_playlists(read):
    table = read(zipped(Gym="artist,title\nA,One\n", Calm="artist,title\nB,Two\n"), "all.zip")
    assert table.rows("track_tags", "track", "tag") == [("Two", "Calm"), ("One", "Gym")]
    alone = workbook(Sheet1=[["artist", "title"], ["A", "One"]], Notes=[["Ask Sam"]])
    assert read(alone).rows("track_tags", "tag") == []


MONTHS = {month: [HEADER, ["A", "pop", count]] for count, month in enumerate(["May", "June"], 1)}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("who,what\nA,pop\nB,rock\n", {}, "columns are: who, what.*--column artist=HEADER"),
        ("name,album\nOne,First\n", {}, "no artist column"),
        (CLEAN.replace('"', ""), {}, "row 3: there are 4 cells under 3 headers"),
        ('artist,lyrics\nA,"cut\nshort', {}, "line 2: a quote is opened and never closed"),
        (CLEAN, {"columns": {"artist": "Act"}}, 'no column "Act"'),
        (CLEAN, {"columns": {"artst": "artist"}}, 'no role "artst"'),
        (CLEAN, {"kind": "links"}, "no target column"),
        (CLEAN, {"kind": "features"}, "--column feature=HEADER"),
        (CLEAN, {"kind": "bands"}, "--as takes"),
        (CLEAN, {"separator": "::"}, "--separator takes"),
        (CLEAN, {"encoding": "martian"}, "martian"),
        (CLEAN, {"date": "01/02/2024"}, "--date"),
        ("artist,fans,Fans\nA,1,2\n", {}, "two columns"),
        ("This file says what each of the other files in the folder holds.\n", {}, "--as artists"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "cut short"),
        (workbook(A=[HEADER])[:200], {}, "cut short"),
        (zipped(".duckdb", store=""), {}, "backup.*`bandkin restore`"),
        (zipped(".json", library="[]"), {}, "no CSV or TSV file. Unpack it"),
        (CLEAN.encode() + "Bj\u00f6rk".encode()[:3], {"encoding": "utf-8"}, "not text in utf-8"),
        (b"PAR1 and nothing", {}, "Parquet"),
        (b"\xd0\xcf\x11\xe0 and nothing", {}, "workbook"),
        (bytes(range(128)), {}, "not a table|not text"),
        ('[{"artist": "A"},]', {}, "not valid JSON.*line 1"),
        ('[{"artist": "\\ud800"}]', {}, "broken text"),
        (workbook(A=[HEADER]), {"sheet": "B"}, "--sheet one of: A"),
        (workbook(**MONTHS), {}, "disagree on the followers of A.*--sheet and --date: May, June"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@given(
    st.lists(st.text('ab ,;"\n\t|é', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t")
)
def test_any_properly_quoted_cell_comes_back(read, cells, separator):
    rows = [
        ["artist", "title", "lyrics"],
        *(["A", f"T{at}", f"x{c}"] for at, c in enumerate(cells)),
    ]
    table = read(delimited(rows, delimiter=separator))
    assert table.rows("lyrics", "text") == [f"x{cell}" for cell in cells]


HEADERS = ["artist", "name", "title", "genres", "tag", "weight", "similar", "similar artists", "id"]
HEADERS += [
    "followers",
    "date",
    "year",
    "energy",
    "key",
    "lyrics",
    "platform",
    "credit",
    "artist id",
    "",
    "dur",
]
HEADERS += [
    "metric",
    "value",
    "mfcc_1_mean",
    "Artist Name(s)",
    "aliases",
    "country",
    "path",
    "kind",
]
CELLS = [
    "",
    "A",
    "B, C",
    "1",
    "0.5",
    "1,234",
    "-3",
    "1e999",
    "['x', 'y']",
    "[1",
    "[]",
    "2024-01-31",
]
CELLS += ["N/A", "3:45", "a" * 22, "\x1b[0m", "'=1", "Total", '{"a": 1}', "\x1f", "9" * 30]


@settings(max_examples=250)
@given(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=5), st.data())
def test_any_table_is_read_or_refused_with_a_message(read, headers, data):
    row = st.lists(st.sampled_from(CELLS), max_size=len(headers) + 1)
    text = delimited([["artist", *headers], *data.draw(st.lists(row, max_size=4))])
    try:
        table = read(text)
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert all(table.names)
