"""Export, then import, gives the same catalogue."""

import csv

import pytest
from contents import EXPORTS, everything
from hypothesis import given, settings
from hypothesis import strategies as st

from bandkin import Catalog

A, B, C = (letter * 22 for letter in "ABC")
TABLES = [
    "artist,id,genres,followers,country,formed,aliases,energy,grit\n"
    f'Nirvana,{A},grunge,1.5,US,1987,"Nirvana, US",0.9,250\n'
    f"Nirvana,{B},psychedelia,1234,GB,,,0.4,-1.125\n"
    "=LOVE,,j-pop; -core,,NA,,,,\nNA,,,0,,,,,\n",
    'artist,tag,kind,weight\nNA,"From Austin, Texas",category,1.234\n311,None,mention,\n',
    f"source,source_id,target,kind,weight\nNirvana,{B},=LOVE,member,2\nNA,,311,,\n",
    "Track URI,Track Name,Artist Name(s),Genres,Playlist,Year,Duration (ms),Energy,Tempo\n"
    f'spotify:track:{C},-One,"Tyler, The Creator;NA","rap,a/b","Gym, loud",1999,1234,0.5,120.125\n'
    ",1979,311,,,,,,\n",
    'artist,title,lyrics\n311,1979,"- la\n\nla "\nNA,,"some words"\n',
    "artist,video_id,title,track_length,tempo,mfcc_1_mean\nNA,v1,Two,66150,120.125,-1.5\n",
]


def reimported(catalog, folder):
    for what in EXPORTS:
        with (folder / f"{what}.csv").open("w", encoding="utf-8", newline="") as stream:
            catalog.export(what).write_csv(stream)
    copy = Catalog(folder / "copy")
    copy.import_(*(folder / f"{what}.csv" for what in EXPORTS))
    return copy


@pytest.fixture
def full(catalog, write):
    catalog.import_(write(TABLES[0]), columns={"feature": "grit"})
    catalog.import_(*map(write, TABLES[1:]))
    return catalog


def test_every_kind_of_fact_through_csv_and_json(full, run, write, tmp_path):
    facts = everything(full)
    assert all(facts.values())
    assert everything(reimported(full, tmp_path)) == facts
    copy = Catalog(tmp_path / "from json")
    copy.import_(
        *(write(run("export", what, "--format", "json").out, f"{what}.json") for what in EXPORTS)
    )
    assert everything(copy) == facts


def test_a_name_in_doubt_adds_no_empty_id_columns(catalog, write, tmp_path):
    catalog.import_(write("artist,fans\n#,1\n-#,2\nLow,3\n"), write("source,target\nLow,#-\n"))
    facts = everything(catalog)
    assert facts["links"] == [{"source": "Low", "target": "#-", "weight": 1, "kind": "link"}]
    assert everything(reimported(catalog, tmp_path)) == facts


TEXT = st.text("aé音 ,;|\"'=-[]#1.", min_size=1, max_size=6)


@settings(max_examples=2)
@given(st.lists(st.tuples(TEXT, TEXT, st.floats(0.001, 1e9)), min_size=30, max_size=40))
def test_any_names_tags_and_numbers(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("trip")
    headers = [
        ("artist", "genres", "fans"),
        ("source", "target", "weight"),
        ("artist", "title", "tempo"),
    ]
    paths = [folder / f"given{number}.csv" for number in range(len(headers))]
    for path, header in zip(paths, headers, strict=True):
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([header, *rows])
    catalog = Catalog(folder / "first")
    catalog.import_(*paths, decimal=".")
    assert everything(reimported(catalog, folder)) == everything(catalog)
