"""JSON with several tables, mappings of names, and graphs whose edges go by ids."""

import json

import pytest

from bandkin import Catalog
from bandkin.errors import InputError
from bandkin.sources.tables.lists import read_names, read_pairs

NAMES = ["Low", "Air", "311"]
PAIRS = [("Low", "Air"), ("Air", "311")]


def nodes(**fields):
    return [{key: values[at] for key, values in fields.items()} for at in range(3)]


def edges(*ends, weight="weight"):
    return [{"source": ends[at], "target": ends[at + 1], weight: at + 2} for at in range(2)]


def wrapped(key, records):
    return [{key: record} for record in records]


GRAPHS = {
    "networkx": {"directed": False, "graph": {}, "nodes": nodes(id=NAMES), "edges": edges(*NAMES)},
    "numbered": {"nodes": nodes(id=[7, 0, 3], name=NAMES), "links": edges(7, 0, 3)},
    "d3": {"nodes": nodes(name=NAMES, group=[1, 1, 2]), "links": edges(0, 1, 2, weight="value")},
    "sigma": {"edges": edges("a", "b", "c"), "nodes": nodes(id="abc", label=NAMES, y=[1, 2, 3])},
    "graphology": {
        "attributes": {"name": "Ours"},
        "nodes": nodes(key="abc", attributes=wrapped("label", NAMES)),
        "edges": edges("a", "b", "c"),
    },
    "cytoscape": {
        "elements": {
            "nodes": wrapped("data", nodes(id="012", name=NAMES)),
            "edges": wrapped("data", edges("0", "1", "2")),
        }
    },
    "keyed": {
        "graph": {
            "nodes": dict(zip("abc", wrapped("label", NAMES), strict=True)),
            "edges": edges("a", "b", "c"),
        }
    },
    "triples": {"artists": nodes(id=[1, 2, 3], name=NAMES), "links": [[1, 2, 2], [2, 3, 3]]},
}


@pytest.mark.parametrize("style", GRAPHS)
def test_a_graph_gives_its_nodes_and_its_edges(read, style):
    table = read(json.dumps(GRAPHS[style]), "graph.json")
    assert set(table.names) == set(NAMES)
    assert table.rows("links", "source", "target", "weight") == [(*PAIRS[0], 2), (*PAIRS[1], 3)]
    assert table.rows("metrics", "metric") == []
    assert "Not read" not in table.summary


def test_a_graph_serves_as_a_list_and_as_a_truth(tmp_path):
    path = tmp_path / "graph.json"
    path.write_text(json.dumps(GRAPHS["numbered"]))
    assert (read_names(path), read_pairs(path)) == (NAMES, PAIRS)


NODES = "Id,Label,Genre\n0,Low,slowcore\n1,Air,downtempo\n2,311,rock\n"
EDGES = "Source,Target,Type,Id,Label,Weight\n0,1,Undirected,0,,1\n1,2,Undirected,1,,1\n"


@pytest.mark.parametrize(
    ("files", "imports"),
    [
        (("nodes.csv", "edges.csv"), [["nodes.csv", "edges.csv"]]),
        (("g [Nodes].csv", "g [Edges].csv"), [["g [Edges].csv"], ["g [Nodes].csv"]]),
        (("who.csv", "ties.csv"), [["ties.csv", "who.csv"]]),
        (("who.csv", "ties.csv"), [["."]]),
    ],
)
def test_edges_take_their_names_from_a_file_of_nodes(tmp_path, files, imports):
    folder, catalog = tmp_path / "graph", Catalog(tmp_path / "catalog")
    folder.mkdir()
    for name, text in zip(files, (NODES, EDGES), strict=True):
        (folder / name).write_text(text)
    for names in imports:
        catalog.import_(*(folder / name for name in names))
    assert {row["artist"] for row in catalog.export("artists").records()} == set(NAMES)
    links = catalog.export("links").records()
    assert {(row["source"], row["target"]) for row in links} == set(PAIRS)


def test_a_table_that_only_lies_nearby_names_no_ids(read, tmp_path):
    (tmp_path / "staff.csv").write_text(NODES)
    table = read(EDGES, "edges.csv")
    assert table.rows("links", "source", "target") == [("0", "1"), ("1", "2")]
    assert "together with a table that has an id and a name" in table.summary


def test_an_id_with_no_node_is_counted_and_is_no_artist(read, tmp_path):
    (tmp_path / "nodes.csv").write_text(NODES)
    table = read(EDGES + "2,9,Undirected,2,,1\n", "edges.csv")
    assert table.rows("links", "source", "target") == PAIRS
    assert table.skipped == {"rows with no target": 1}
    assert "no name for 1 of its ends" in table.summary


def test_nodes_keep_namesakes_apart_by_their_ids(read, tmp_path):
    first, second = "1" * 22, "2" * 22
    (tmp_path / "nodes.csv").write_text(f"spotify_id,name\n{first},Lisa\n{second},Lisa\n")
    table = read(f"id_0,id_1\n{first},{second}\n", "edges.csv")
    assert table.rows("artists", "name", "spotify") == [("Lisa", first), ("Lisa", second)]


LIBRARY = {
    "tracks": [{"artist": "Low", "track": "Words"}, {"artist": "Low", "track": "Fear"}],
    "shows": [{"name": "A Podcast", "publisher": "Somebody"}],
    "followed": {"total": 1, "artists": [{"name": "Air"}]},
    "labels": ["Kranky"],
    "other": [],
}


def test_every_list_is_read_or_named(read):
    table = read(json.dumps(LIBRARY), "library.json")
    assert (table.names, table.rows("tracks", "title")) == (["Low", "Air"], ["Words", "Fear"])
    assert "Not read, as no column is plainly of artists: shows, labels." in table.summary
    assert read(json.dumps(LIBRARY), "library.json", sheet="shows").names == ["A Podcast"]


def test_pages_of_one_list_are_joined(read):
    pages = [json.dumps({"items": [{"name": name}], "next": None}) for name in NAMES]
    assert read("\n".join(pages), "pages.jsonl").names == NAMES


LOW = {"name": "Low", "tags": [{"name": "slowcore"}], "images": [{"url": "a"}, {"url": "b"}]}
GENRES = [("Low", "slowcore"), ("Low", "indie rock"), ("Daft Punk", "house")]


@pytest.mark.parametrize(
    "document",
    [LOW, {"artist": LOW}, {"Low": {"tags": LOW["tags"]}}, {"name": "Low", "genres": ["slowcore"]}],
)
def test_one_artists_lists_are_no_tables(read, document):
    assert read(json.dumps(document), "low.json").rows("tags", "artist", "tag") == GENRES[:1]


@pytest.mark.parametrize(
    "document",
    [
        {"Low": ["slowcore", "indie rock"], "Daft Punk": ["house"], "Nobody": []},
        {"Low": "slowcore, indie rock", "Daft Punk": "house"},
        {"Low": {"slowcore": 9, "indie rock": 2}, "Daft Punk": {"house": 1}},
        {"Low": [{"name": "slowcore"}, {"name": "indie rock"}], "Daft Punk": [{"name": "house"}]},
        {"slowcore": ["Low"], "indie rock": ["Low"], "house": ["Daft Punk"]},
        {"artists": {"Low": ["slowcore", "indie rock"], "Daft Punk": ["house"]}},
        {"genres": {"slowcore": ["Low"], "indie rock": ["Low"], "house": ["Daft Punk"]}},
    ],
)
def test_names_mapped_to_genres_or_the_other_way(read, document):
    assert read(json.dumps(document), "map.json").rows("tags", "artist", "tag") == GENRES


def test_names_mapped_to_each_other_are_links(read):
    table = read(json.dumps({"Low": ["Air"], "Air": ["311"], "311": []}), "map.json")
    assert table.rows("links", "source", "target") == PAIRS


def test_a_mapping_in_doubt_takes_an_option(read):
    text = json.dumps({"Low": ["Iggy Pop"], "Air": ["Zero 7"]})
    with pytest.raises(InputError, match=r"--as tags.*--as links.*--as artists"):
        read(text, "map.json")
    pairs = [("Low", "Iggy Pop"), ("Air", "Zero 7")]
    assert read(text, "map.json", kind="links").rows("links", "source", "target") == pairs
    assert read(text, "map.json", kind="tags").rows("tags", "artist", "tag") == pairs
    assert read(text, "map.json", kind="artists").names == ["Iggy Pop", "Zero 7"]


@pytest.mark.parametrize(
    "document",
    [
        {"meta": {"name": "Export", "tags": ["draft"]}, "data": [{"name": "Low", "fans": 3}]},
        {"schema": {"fields": [{"name": "name"}]}, "data": [{"name": "Low", "fans": 3}]},
        {"range": "A1:B2", "values": [["artist", "fans"], ["Low", "3"]]},
        {"artist": ["Low"], "links": ["low.example"], "fans": [3]},
        {"Low": {"pop": 9, "fans": 3}},
        {"artists": {"items": [{"name": "Low", "fans": 3}], "total": 1}, "tracks": {"total": 0}},
    ],
)
def test_what_surrounds_a_table_gives_no_artists(read, document):
    table = read(json.dumps(document), "table.json")
    assert (table.names, table.metric("fans")) == (["Low"], [3])


def test_lists_of_mere_names_are_in_doubt(read):
    text = json.dumps({"Low": [{"name": "Hope"}], "Air": [{"name": "Moon Safari"}]})
    with pytest.raises(InputError, match=r"--column artist=name.*--sheet: Low, Air"):
        read(text, "lists.json")
    assert read(text, "lists.json", columns={"artist": "name"}).names == ["Hope", "Moon Safari"]
