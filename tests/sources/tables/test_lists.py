import subprocess
import sys

import pytest

from bandkin.errors import InputError
from bandkin.sources.tables.lists import read_columns, read_names, read_pairs


@pytest.mark.parametrize(
    "text", ["A\n\nB, C\nA\n", 'rank;Artist\n1;A\n2;"B, C"\n3;\n', '["A", "B, C"]']
)
def test_names(write, text):
    assert read_names(write(text, "names.json" if text[0] == "[" else "names.txt")) == ["A", "B, C"]


@pytest.mark.parametrize("header", ["artist,similar", "source,target", "artist,neighbour"])
def test_pairs(write, header):
    assert read_pairs(write(f"{header}\nA,B\nA,\nNA,311\n")) == [("A", "B"), ("NA", "311")]


def test_rows_keep_their_numbers(write):
    long = "la\n" * 60_000 + "la"
    path = write(f'id,Lyrics\n1,"{long}"\n\n2,\n3\n4,x\n')
    assert read_columns(path, "lyrics", optional=("title",)) == [
        (long, ""),
        ("", ""),
        ("", ""),
        ("x", ""),
    ]
    assert read_columns(write('lyrics\n"a,\nb"\n""\nc, d\n'), "lyrics") == [
        ("a,\nb",),
        ("",),
        ("c, d",),
    ]


def test_mistakes_get_a_message(write, tmp_path):
    with pytest.raises(InputError, match=r"no link column\. Its columns are: artist, fans"):
        read_columns(write("artist,fans\nA,1\n"), "artist", "link")
    with pytest.raises(InputError, match="no target column"):
        read_pairs(write("artist,fans\nA,1\n"))
    with pytest.raises(InputError, match="cannot be read"):
        read_names(tmp_path / "missing.csv")


def test_a_list_is_read_without_pandas_or_duckdb(write):
    path = write('Title\n\nartist,fans\n\'=LOVE,1\n\n"Björk",2\nN/A,3\n')
    program = (
        "import sys; from bandkin.sources.tables.lists import read_names;"
        "print(len(read_names(sys.argv[1])), {'pandas', 'duckdb'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "2 set()\n"


def test_pairs_from_lists(write):
    assert read_pairs(write("artist,similar\nA,B; C\n")) == [("A", "B"), ("A", "C")]
