import datetime
import math
import os

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.errors import InputError
from bandkin.sources.tables.dates import parse_date, parse_year
from bandkin.sources.tables.numbers import Spellings


def column(header, *cells, separator="\t"):
    rows = (f'A{at}{separator}"{cell}"' for at, cell in enumerate(cells))
    return "\n".join([f"artist{separator}{header}", *rows])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234,567", 1_234_567),
        ("1.234.567,5", 1_234_567.5),
        ("10,75,92,328", 107_592_328),
        ("-1,38,880", -138_880),
        ("1\u202f234,5", 1234.5),
        ("1’234.5", 1234.5),
        ("12,5", 12.5),
        ("0,123", 0.123),
        ("23.76M", 23_760_000),
        ("1.234M", 1_234_000),
        ("1.2k", 1200),
        ("10K+", 10_000),
        ("1,5 Mio.", 1_500_000),
        ("2 billion", 2e9),
        ("3.5万", 35_000),
        ("45%", 45),
        ("250 ms", 250),
        ("$1,200.50", 1200.5),
        ("(12)", -12),
        ("−7", -7),
        ("7-", -7),
        ("１２", 12),
        ("1,234E+03", 1234),
    ],
)
def test_spellings_of_a_number(read, text, value):
    assert read(column("size", text)).metric("size") == [value]


def test_words_for_nothing_are_not_reported_and_other_words_are(read):
    table = read(column("fans", "5", "-", "N/A", "", "NaN", "#DIV/0!", "—", "about 9", "6"))
    assert table.metric("fans") == [5, 6]
    assert table.skipped == {'cells of fans that are no number, such as "about 9" in row 9': 1}


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        (column("size", "1,234", "5,5"), {}, [1.234, 5.5]),
        (column("size", "1.234", "1.000.000"), {}, [1234, 1e6]),
        (column("size", "1.234", "0.5"), {}, [1.234, 0.5]),
        ("artist;size;share\nA;1.234;0,5\n", {}, [1234]),
        (column("size", "1,234", separator=","), {}, [1234]),
        (column("size", "1.234", separator=","), {}, [1.234]),
        (column("fans", "1,234"), {}, [1234]),
        (column("fans", "1.234", separator=";"), {}, [1234]),
        (column("size", "1.234"), {"decimal": ","}, [1234]),
        (column("size", "1,234"), {"decimal": ","}, [1.234]),
    ],
)
def test_evidence_settles_three_digits_after_a_mark(read, text, options, values):
    assert read(text, **options).rows("metrics", "value")[: len(values)] == values


@pytest.mark.parametrize(
    "text",
    [
        column("size", "7", "1,234"),
        column("size", "7", "1.234", separator=";"),
        column("fans", "7", "1.234", separator=","),
        column("size", "0.5", "1,234", "0,5"),
    ],
)
def test_without_evidence_the_message_names_row_value_and_option(read, text):
    with pytest.raises(InputError, match=r'row 3, column "\w+": in "1.234".*--decimal'):
        read(text)


@given(
    st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ","), ("", ".")]),
)
def test_numbers_come_back_from_any_locale(numbers, marks):
    local = str.maketrans(dict(zip(",.", marks, strict=True)))
    spellings = Spellings(pa.array([f"{number:,}".translate(local) for number in numbers]))
    assert spellings.doubt() is None
    assert spellings.values(".").to_pylist() == list(map(float, numbers))


@given(st.lists(st.text("0123456789.,' -+()ekM%$٣²", max_size=9) | st.text(max_size=5), max_size=8))
def test_any_text_is_a_finite_number_or_none_whatever_its_neighbours(texts):
    for mark in ".,":
        values = Spellings(pa.array([*texts, "x"])).values(mark).to_pylist()[:-1]
        assert all(value is None or math.isfinite(value) for value in values)
        assert values == [Spellings(pa.array([text])).values(mark)[0].as_py() for text in texts]


def dated(*dates):
    return "\n".join(["artist,fans,date", *(f'A,1,"{date}"' for date in dates)])


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "20240131", "2024-01-31T23:30:00-05:00", "2024年1月31日"),
        *("31/01/2024", "1/31/24", "31.01.2024 10:00", "31 Jan 2024", "January 31, 2024"),
        *("31-Jan-24", "45322", "1706702400"),
    ],
)
def test_spellings_of_a_date(read, text):
    assert read(dated(text)).rows("metrics", "date") == [datetime.date(2024, 1, 31)]


@pytest.mark.parametrize(
    ("dates", "options", "month"),
    [
        (["01/02/2024", "25/02/2024"], {}, 2),
        (["01/02/2024", "02/25/2024"], {}, 1),
        (["01.02.2024"], {}, 2),
        (["01/02/2024"], {"date_order": "mdy"}, 1),
        (["Feb 2024"], {}, 2),
        (["2024-02"], {}, 2),
    ],
)
def test_evidence_settles_the_order_of_day_and_month(read, dates, options, month):
    assert read(dated(*dates), **options).rows("metrics", "date")[0].month == month


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/01/2024", "01/02/2024"], 'row 3.*"01/02/2024".*--date-order'),
        (["25/01/2024", "01/25/2024"], 'row 3.*"01/25/2024" is not a date like the others'),
        (["2024-01-01", "March"], 'row 3.*"March" is not a date'),
    ],
)
def test_doubtful_dates_are_refused(read, dates, message):
    with pytest.raises(InputError, match=message):
        read(dated(*dates))


def test_undated_metrics_take_the_option_or_the_files_day(read, write):
    path = write("artist,fans\nA,1\n")
    os.utime(path, (0, datetime.datetime(2020, 5, 17, 12).timestamp()))
    assert "dated 2020-05-17, when the file was last changed" in read(path).summary
    assert read(path, date="3 March 2021").delivery.date == "2021-03-03"


@pytest.mark.parametrize(
    "text", ["1981", "1981.0", "6/25/1981", "6/25/81", "1981–present", "29762"]
)
def test_years(text):
    assert parse_year(text) == 1981


@given(st.text("0123456789-/.: TJanMar", max_size=14) | st.text(max_size=8))
def test_any_text_is_a_date_or_none(text):
    assert isinstance(parse_date(text, "dmy"), datetime.date | None)
    assert (parse_year(text) or 1000) >= 1000
