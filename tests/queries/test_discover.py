from collections import Counter

import numpy as np
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from bandkin import Catalog
from bandkin.errors import BandkinError
from bandkin.fusion.parameters import PARAMETERS
from bandkin.queries.discover.voting import sample
from bandkin.web.app import create_app

GENRES = {
    "Metal": "thrash metal; heavy metal",
    "Jazz": "bebop; cool jazz",
    "Ska": "ska; rocksteady",
}


def names(scene, count):
    return [f"{scene} {number}" for number in range(count)]


def scenes(found):
    return Counter(row.artist.split()[0] for row in found)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """Three scenes of 40 artists. The higher the number, the more followers."""
    folder = tmp_path_factory.mktemp("scenes")
    rows = (
        f"{scene} {number},{genres},{1_000 * (number + 1)}\n"
        for scene, genres in GENRES.items()
        for number in range(40)
    )
    (folder / "scenes.csv").write_text("artist,genres,followers\n" + "".join(rows))
    Catalog(folder / "catalog").import_(folder / "scenes.csv")
    return folder / "catalog"


@pytest.fixture(scope="module")
def library(reference, tmp_path_factory):
    """Three times as much metal as jazz."""
    folder = tmp_path_factory.mktemp("library")
    for scene, count in ("Metal", 9), ("Jazz", 3):
        rows = "".join(f"{name},Song\n" for name in names(scene, count))
        (folder / f"{scene}.csv").write_text("artist,title\n" + rows)
    Catalog(folder / "catalog").import_(folder / "Metal.csv", folder / "Jazz.csv")
    return Catalog(folder / "catalog", reference)


def test_tastes_get_places_in_proportion_with_true_reasons(library):
    found = library.discover(n=16)
    assert set(scenes(found)) == {"Metal", "Jazz"}
    assert 3 <= scenes(found)["Jazz"] <= 5
    mine = {*names("Metal", 9), *names("Jazz", 3)}
    for row in found:
        assert row.artist not in mine
        assert {*row.like} <= mine
        assert {name.split()[0] for name in row.like} == {row.artist.split()[0]}
        assert row.because == "because you have {}, {} and {}".format(*row.like)
    scores = [row.score for row in found]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == 1


def test_the_command(library, reference, run):
    options = "-n", 3, "--max", "followers=20k", "--exclude", "Metal 19", "--format", "csv"
    rows = run("--reference", reference, "discover", *options, on=library).rows
    assert list(rows[0])[:4] == ["rank", "artist", "score", "because"]
    assert [float(row["followers"]) <= 19_000 or "Jazz" in row["artist"] for row in rows] == [
        True
    ] * 3


def test_plays_weigh_the_votes(reference, catalog, write):
    catalog.import_(write("artist,title,my_plays\nMetal 0,A,1\nMetal 1,B,1\nJazz 0,C,400\n"))
    assert scenes(Catalog(catalog.folder, reference).discover(n=8))["Jazz"] >= 7


def test_from_one_playlist(library):
    assert scenes(library.discover(n=5, playlist="Jazz.csv")) == {"Jazz": 5}


def test_without_a_reference_a_start_finds_the_rest_of_the_catalogue(reference):
    assert scenes(Catalog(reference, "none").discover(n=50, like=["Ska 1"])) == {"Ska": 39}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "Ska 39\nSka 38\nNobody\n"),
        ("list.csv", "artist,title\nSka 39 feat. Ska 38,One\n"),
        ("list.m3u8", "#EXTM3U\n#EXTINF:9,Ska 39 - A\na.mp3\n#EXTINF:9,Ska 38 - B\nb.mp3\n"),
    ],
)
def test_from_a_file_without_any_catalogue(reference, write, tmp_path, name, text):
    catalog = Catalog(tmp_path / "nothing", reference)
    found = catalog.discover(n=50, like=write(text, name))
    assert {row.artist for row in found} == set(names("Ska", 38))
    assert not catalog.folder.exists()


def test_leaning_to_the_lesser_known(library):
    def usual_number(found):
        return np.mean([int(row.artist.split()[1]) for row in found])

    leaning = library.discover(n=8, lesser_known=True)
    assert usual_number(leaning) < usual_number(library.discover(n=8)) - 10


def test_a_library_of_the_lesser_known_finds_more_of_them(reference):
    def usual_number(like):
        found = Catalog(reference, "none").discover(n=5, like=[f"Ska {it}" for it in like])
        return np.mean([int(row.artist.split()[1]) for row in found])

    assert usual_number(range(0, 12, 2)) < usual_number(range(28, 40, 2)) - 5


def test_members_of_ones_own_bands_come_later(catalog, write):
    catalog.import_(
        write("artist,genres\nBand,ska\nDrummer,ska\nTourmate,ska\nOther,jazz\n", "acts.csv"),
        write("source,target,kind\nDrummer,Band,member\nTourmate,Band,tour\n", "links.csv"),
    )
    first, second = catalog.discover(like=["Band"], n=2)
    assert (first.artist, second.artist) == ("Tourmate", "Drummer")
    assert second.score < 0.6


def test_one_who_is_known_for_producing_others_comes_later(catalog, write):
    acts = "".join(f"{name},ska\n" for name in ("Band", "Desk", "Friend", "A", "B", "C"))
    links = "".join(f"{name},Desk,producer\n{name},Friend,tour\n" for name in ("Band", *"ABC"))
    catalog.import_(
        write(f"artist,genres\n{acts}Other,jazz\n", "acts.csv"),
        write(f"source,target,kind\n{links}", "links.csv"),
    )
    scores = {row.artist: row.score for row in catalog.discover(like=["Band"])}
    assert list(scores)[-1] == "Desk"
    assert scores["Desk"] < 0.2 * scores["Friend"]


def test_a_doubtful_namesake_of_ones_own_is_no_find(reference, catalog, write):
    mine = Catalog(catalog.folder, reference)
    summary = mine.import_(write("artist,genres\nSka 39,bebop; cool jazz\nSka 1,ska\n"))
    assert [doubt.joined for doubt in summary.doubts] == [False]
    found = [row.artist for row in mine.discover(n=99)]
    assert "Ska 38" in found
    assert not [name for name in found if name.startswith("Ska 39")]


def test_a_large_reference_is_searched_by_scouts(library):
    usual, limit = scenes(library.discover(n=12)), PARAMETERS.exhaustive_limit
    vars(PARAMETERS).update(exhaustive_limit=10)
    try:
        assert scenes(library.discover(n=12)) == usual
    finally:
        vars(PARAMETERS).update(exhaustive_limit=limit)


def test_refusals(library, reference, tmp_path):
    for catalog, options, message in [
        (Catalog(library.folder, "none"), {}, "reference starter"),
        (Catalog(tmp_path / "nothing", reference), {}, "no library"),
        (library, {"like": ["Nobody"]}, "Nothing is known"),
        (library, {"like": ["Ska 1"], "playlist": "Jazz.csv"}, "one thing"),
        (library, {"like": tmp_path}, "is a folder"),
        (library, {"like": tmp_path / "missing.csv"}, "no file"),
    ]:
        with pytest.raises(BandkinError, match=message):
            catalog.discover(**options)
    assert not library.discover(tags="rocksteady")
    assert not library.discover(minimum={"followers": 1e9})


@given(st.lists(st.floats(0.1, 1e4), min_size=1, max_size=60), st.integers(1, 30))
def test_a_sample_keeps_the_whole_weight_and_the_heaviest(weights, size):
    weights = np.array(weights)
    chosen, stands_for = sample(np.arange(len(weights)), weights, size)
    assert len(chosen) == min(size, len(weights))
    assert stands_for.sum() == pytest.approx(weights.sum())
    assert {*np.flatnonzero(weights > 1.001 * weights.sum() / size)} <= {*chosen}


def test_http_takes_names_and_never_a_path(library, write):
    with TestClient(create_app(library), base_url="http://127.0.0.1") as client:
        named = client.get("/api/discover", params={"like": "Ska 1", "n": 2, "format": "csv"})
        assert named.text.count("because you have Ska 1") == 2
        path = write("Ska 1\n", "list.txt")
        assert "Nothing is known" in client.get("/api/discover", params={"like": str(path)}).text
