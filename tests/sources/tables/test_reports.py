"""Reports as people lay them out, and the exports of other programs."""

import io
from collections import Counter
from datetime import date
from importlib.resources import files

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandkin.errors import InputError
from bandkin.sources.tables.cells import repeated
from bandkin.sources.tables.headers import role_of
from bandkin.sources.tables.lists import read_names

JANUARY, FEBRUARY = date(2024, 1, 1), date(2024, 2, 1)


def workbook(sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def readings(table):
    return sorted(table.rows("metrics", "artist", "metric", "value"))


@pytest.mark.parametrize(
    "rows",
    [
        "Total,600\nA,100\nB,200\nC,300",
        "A,100\nB,200\nSubtotal,300\nC,300\nSubtotal,300\nGrand Total,600",
        "A,100\nB,200\nRock Total,300\nC,300\nC Total,300",
        "A,100\nB,200\nC,300\nTOTAL (3 artists),600\nAverage,200",
        "A,100\nB,200\nC,300\nGesamtergebnis,600",
        "A,100\nB,200\nC,300\nTotal,0.61K",
        "A,100\nB,200\nC,300\n,\n* as of March,\nMade by Anna for the board,",
    ],
)
def test_totals_and_notes_are_no_artists(read, rows):
    table = read(f"Artist,Plays\n{rows}\n")
    assert (table.names, table.metric("plays")) == (["A", "B", "C"], [100, 200, 300])


def test_bands_that_sound_like_totals_stay(read):
    table = read("Rank,Artist,Fans\n1,A,50\n2,Total Control,50\n3,Total,70\n4,Sum 41,170\n5,Mean,9")
    assert table.names == ["A", "Total Control", "Total", "Sum 41", "Mean"]
    assert read("artist,title,mode,tempo\nA,x,1,90\nTotal,y,1,120").names == ["A", "Total"]


def test_a_long_pivot_table(read):
    rows = "".join(f"A{n},2024-01,5\nA{n},2024-02,6\nA{n} Total,,11\n" for n in range(6_000))
    table = read("Artist,Month,Plays\n" + rows)
    assert (len(table.names), table.skipped) == (6_000, {"rows of totals": 6_000})


def test_totals_of_tracks_and_totals_not_yet_worked_out(read):
    assert read("Artist,Title,Plays\nA,x,10\nB,y,20\nTotal,2 tracks,30").names == ["A", "B"]
    rows = [["Artist", "Fans"], ["A", 1], ["Total", "=SUM(B2:B2)"]]
    assert read(workbook({"Fans": rows})).names == ["A"]


@pytest.mark.parametrize(
    "text",
    [
        "Artist,Fans,,Artist,Plays\nA,1,,B,4\nB,2,,A,3\n",
        "Artist,Fans\nA,1\nB,2\n\nArtist,Plays\nB,4\nA,3\n",
        "Artist,Fans\nA,1\nB,2\n\nStreaming\n\nArtist,Genre,Plays\nB,pop,4\nA,pop,3\n",
        "ARTIST ,FANS\nA,1\nB,2\n\nArtist,Plays\nB,4\nA,3\n",
        "Artist,Fans,Plays\nA,1,3\nArtist,Plays,Fans\nB,4,2\n",
        "Artist,Fans,Plays\nA,1,3\n\ufeffArtist,Fans,Plays\nB,2,4\n",
        "Artist,All\nYear,2024\n\nArtist,Fans,Plays\nA,1,3\nB,2,4\n",
    ],
)
def test_tables_beside_and_below_one_another(read, text):
    expected = [("A", "fans", 1), ("A", "plays", 3), ("B", "fans", 2), ("B", "plays", 4)]
    table = read(text)
    assert (readings(table), set(table.names)) == (expected, {"A", "B"})


def test_a_list_in_two_columns(read):
    table = read("Artist,Genre,Artist,Genre\nA,pop,C,jazz\nB,rock,,\n")
    assert table.rows("tags", "artist", "tag") == [("A", "pop"), ("B", "rock"), ("C", "jazz")]


def test_a_later_table_keeps_its_row_numbers(read):
    with pytest.raises(InputError, match=r'\(from row 4\), row 6, column "Date"'):
        read("Artist,Fans\nA,1\n\nArtist,Date,Plays\nA,2024-01-01,1\nB,soon,2\n")


def titled(first, second):
    tables = {first: [["Artist", "Fans"], ["A", 1]], second: [["Artist", "Fans"], ["A", 2]]}
    return [
        workbook(tables),
        f"{first}\nArtist,Fans\nA,1\n\n{second}\nArtist,Fans\nA,2\n",
        f"{first},,,{second},\nArtist,Fans,,Artist,Fans\nA,1,,A,2\n",
    ]


@pytest.mark.parametrize("content", titled("Jan 2024", "Februar 2024"), ids=["sheets", "|", "-"])
def test_a_table_for_each_month(read, content):
    assert read(content).rows("metrics", "value", "date") == [(1, JANUARY), (2, FEBRUARY)]


@pytest.mark.parametrize("content", titled("Spotify", "TikTok"), ids=["sheets", "|", "-"])
def test_a_table_for_each_platform(read, content):
    assert readings(read(content)) == [("A", "spotify_fans", 1), ("A", "tiktok_fans", 2)]


def test_dated_tables_may_not_disagree_either(read):
    sheets = {name: [["Artist", "Date", "Fans"], ["A", JANUARY, len(name)]] for name in ("a", "bb")}
    with pytest.raises(InputError, match="disagree on the fans of A"):
        read(workbook(sheets))


def test_a_sheet_of_other_people_is_no_roster(read, tmp_path):
    sheets = {
        "Tracks": [["Artist", "Title"], ["A", "One"]],
        "Roster": [["Name", "Fee"], ["A", 1], ["B", 2]],
        "Contacts": [["Name", "Email"], ["Anna", "anna@example.org"]],
    }
    table = read(workbook(sheets), "book.xlsx")
    assert set(table.names) == {"A", "B"}
    assert "plainly of artists: Contacts" in table.summary
    assert read_names(tmp_path / "book.xlsx") == ["A", "B"]


@pytest.mark.parametrize(
    ("first", "second", "day"),
    [
        ("Januar 2024", "März 2024", date(2024, 3, 1)),
        ("1. Jan. 2024", "15. Okt. 2024", date(2024, 10, 15)),
        ("1 janv. 2024", "3 août 2024", date(2024, 8, 3)),
        ("ene-24", "dic-24", date(2024, 12, 1)),
        ("Q1 2024", "2024-Q3", date(2024, 7, 1)),
        ("2024-W01", "2024-W02", date(2024, 1, 8)),
        ("45292", "45323", FEBRUARY),
        ("2024-01-01T00:00:00", "2024-02-01T00:00:00Z", FEBRUARY),
    ],
)
def test_dates_down_and_across(read, first, second, day):
    down = f"Artist;Date;Fans\nA;{first};1\nA;{second};2\n"
    across = f"Artist;{first};{second}\nA;1;2\n"
    grouped = f"Artist;Fans;\n;{first};{second}\nA;1;2\n"
    for text in down, across, grouped:
        found = read(text, "fans.csv").rows("metrics", "metric", "value", "date")
        assert found == [("fans", 1, JANUARY), ("fans", 2, day)]


def test_months_without_a_year_say_what_they_lack(read):
    assert '"Jan 2024" give one metric' in read("Artist,Jan 24,Feb 24\nA,1,2\n").summary


def test_numbers_in_other_languages(read):
    cells = {"1,2 Mio.": 1.2e6, "1,5 Md": 1.5e9, "3,4 mi": 3.4e6, "12 тыс.": 12e3, "▼ 2,5 %": -2.5}
    table = read("Artista;Oyentes\n" + "".join(f"A{at};{cell}\n" for at, cell in enumerate(cells)))
    assert table.metric("oyentes") == list(cells.values())


def test_no_header_has_two_roles(read):
    lines = files("bandkin.sources.tables").joinpath("headers.txt").read_text("utf-8").splitlines()
    for role, headers in (line.split(": ") for line in lines if line and line[0] != "#"):
        assert set(map(role_of, headers.split(", "))) == {role}
    assert read("Artist A,Artist B\nA,B\n").rows("links", "source", "target") == [("A", "B")]


SCROBBLES = "Low,Hope,Words,31 Jan 2021 12:34\nThe Band,,Name,30 Jan 2021 09:00\n"


@pytest.mark.parametrize("playing", ["", "Air,Moon Safari,Talisman,\n", "Air,,Talisman,\n"])
def test_scrobbles_have_no_header(read, playing):
    table = read(playing + SCROBBLES)
    assert table.rows("credits", "artist", "track") == [
        *[("Air", "Talisman")] * bool(playing),
        ("Low", "Words"),
        ("The Band", "Name"),
    ]


def test_collections_of_records(read):
    rated = read(
        "RYM Album, First Name,Last Name,Title\n1,David,Bowie,Low\n2,,Sam &amp; Dave,Soul Men\n"
    )
    assert rated.names == ["David Bowie", "Sam & Dave"]
    owned = read("Catalog#,Artist,Title,release_id\nA1,Prince*,1999,1\nA2,*NSYNC,Celebrity,2\n")
    assert owned.names == ["Prince", "*NSYNC"]


def test_a_djs_keys_and_times(read):
    table = read("Track Title\tArtist\tBPM\tTime\tKey\nx\tA\t120\t04:54\t8A\ny\tA\t90\t03:00\t11B")
    assert (table.feature("key"), table.rows("tracks", "seconds")) == ([9, 9], [294, 180])


def test_lines_of_artist_and_title(read):
    lines = "Low - [Hope #01] Words\nAir - Sexy Boy\n"
    with pytest.raises(InputError, match=r"--as tracks.*--as artists"):
        read(lines)
    for table in read(lines, kind="tracks"), read("Artist - Title\n" + lines):
        assert table.rows("credits", "artist", "track") == [("Low", "Words"), ("Air", "Sexy Boy")]


def test_an_escaped_ampersand_divides_no_genres(read):
    assert read("Artist,Genre\nA,R&amp;B; soul\n").rows("tags", "tag") == ["R&B", "soul"]


def test_one_title_on_two_albums_needs_no_mark(read):
    table = read("artist,title,album,lyrics\nA,Intro,One,first words\nA,Intro,Two,other words\n")
    assert table.rows("tracks", "title") == ["Intro", "Intro"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Low,slowcore,12\nAir,pop,34\n", "If that line is data, add a header"),
        ("date,listeners\n2024-01-01,3\n", "about one artist, add a column"),
        ("<html><table><tr><td>Low</td></tr></table></html>", "web page.*save it as XLSX"),
    ],
)
def test_a_refusal_names_a_remedy_that_works(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(str.__mul__, st.text("aé", min_size=1, max_size=3), st.integers(1, 9))))
def test_repeated_names_are_found_exactly(names):
    found = repeated(pa.array(["first", *names])[1:]).to_pylist()
    assert found == [name for name, count in Counter(names).items() if count > 1]
