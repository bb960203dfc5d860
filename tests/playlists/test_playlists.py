import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandkin.errors import BandkinError
from bandkin.names.songs import song_key
from bandkin.queries.playlists.picking import ascending


def titles(playlist):
    return [entry.title for entry in playlist]


def popular(songs):
    """A table of "artist,title,popularity" rows between semicolons, each with its own energy."""
    rows = [f"{song},0.{at}\n" for at, song in enumerate(songs.split(";"), 1)]
    return "artist,title,popularity,energy\n" + "".join(rows)


def calm(*steps):
    return [f"calm {step}" for step in steps]


def test_like_stays_in_the_cluster_nearest_first_without_versions(library):
    assert titles(library.playlist("calm 0", k=2, per_artist=9)) == calm(*range(1, 12))


def test_given_tracks_take_turns(library):
    assert titles(library.playlist("calm 11", "loud 0", k=2, n=4)) == [
        "calm 10",
        "loud 1",
        "calm 9",
        "loud 2",
    ]


def test_a_title_means_its_far_best_known_song_and_needs_no_dash(catalog, write, caplog):
    songs = "Metal,Sand,79;Horse,Sand,35;Metal,One,70;You Too,One,75;Horse,Two,;Metal,Two,90"
    catalog.import_(write(popular(songs)))
    assert catalog.playlist("sand").title == "Like Metal - Sand"
    assert 'far better known "Metal - Sand"' in caplog.text
    for typed in "you too one", "One You Too", "You Too: One":
        assert catalog.playlist(typed, "Sand").title.startswith("Like You Too - One")
    for typed in "One", "Two":
        with pytest.raises(BandkinError, match="2 songs are called"):
            catalog.playlist(typed)


def test_a_remaster_counts_as_its_song_when_a_cover_has_the_plain_title(catalog, write):
    songs = (
        "Band,Sun - Remastered 2009,80;Band,Sun (Live),20;Cover,Sun,30;Band,Sun - DJ Remix,95;"
        "Rapper,Juice - 2005 Remaster,76;Rapper,Juice,0;Singer,Juice,81;"
        "Band,Rain - Mono,80;Band,Rain,40;Cover,Rain,45"
    )
    catalog.import_(write(popular(songs)))
    for typed, meant in {
        "Sun": "Band - Sun - Remastered 2009",
        "Sun (Live)": "Band - Sun (Live)",
        "Sun - DJ Remix": "Band - Sun - DJ Remix",
        "Rain": "Band - Rain",
    }.items():
        assert catalog.playlist(typed).title == f"Like {meant}"
    with pytest.raises(BandkinError, match=r"2 songs are called.*\n  Singer - Juice\n  Rapper - "):
        catalog.playlist("Juice")
    left = catalog.playlist("Singer - Juice", exclude=["Sun", "Rain"], per_artist=9)
    assert {entry.artist for entry in left} == {"Rapper"}


def test_what_is_typed_means_what_is_far_better_known(catalog, write):
    songs = (
        "Star,Hit,85;Star,Old - Single Version,6;Cover,Old,33;Cover,Star,20;Cover,Deep,60;"
        "Deep,Other,55;Star,Señor,90;Deep,Senor,30;Deep,Papá,20;Star,Papa,80"
    )
    catalog.import_(write(popular(songs)))
    for typed, title in {
        "Star": "Star radio",
        "Cover - Star": "Like Cover - Star",
        "Deep": "Like Cover - Deep",
        "senor": "Like Star - Señor",
        "Papá": "Like Deep - Papá",
        "Star - Papá": "Like Star - Papa",
    }.items():
        assert catalog.playlist(typed).title == title
    with pytest.raises(BandkinError, match='2 songs are called "Old"'):
        catalog.playlist("Old")


def test_the_cap_counts_guests(catalog, write):
    rows = "A,Seed,0.1\nB feat. C,One,0.2\nC,Two,0.3\nC feat. B,One (Remix),0.4\nD,Three,0.5\n"
    catalog.import_(write("artist,title,energy\n" + rows))
    assert titles(catalog.playlist("Seed", k=1, per_artist=1)) == ["One", "Three"]
    assert titles(catalog.playlist("Seed", k=1)) == ["One", "Two", "Three"]


@pytest.mark.parametrize(
    "typed",
    [
        "CALM 0",
        "bjork - calm 0",
        "calm 0 – Björk",
        "calm 0 by Björk",
        f"https://open.spotify.com/track/{0:022}?si=1",
        "{music}/Björk/calm 0 曲.wav",
    ],
)
def test_ways_to_name_a_track(library, typed):
    typed = typed.format(music=library.folder.parent / "música")
    assert library.playlist(typed, k=2, n=1).title == "Like Björk - calm 0"


def test_radio_plays_the_artist_and_then_the_similar(library):
    playlist = library.playlist(artists="Björk", n=6)
    assert (playlist[0].artist, playlist[0].title) == ("Björk", "calm 6")
    assert Counter(entry.artist for entry in playlist) == {"Björk": 2, "Кино": 2, "#1 Dads": 2}
    assert "calm" in playlist[1].because
    assert library.playlist("Björk", n=6).rows == playlist.rows


def test_a_track_without_features_gives_its_artists_radio(catalog, write):
    catalog.import_(write("artist,title,genres\nA,One,pop\nA,Two,pop\nB,Three,pop\nC,Four,rap\n"))
    assert titles(catalog.playlist("One", n=2)) == ["Two", "Three"]


def test_a_cluster_has_the_members_that_clusters_lists(library):
    members = library.clusters_tracks(k=2, members=True).records()
    for cluster in (1, 2):
        listed = {song_key(row["title"]) for row in members if row["cluster"] == cluster}
        playlist = titles(library.playlist(cluster=cluster, k=2, per_artist=9))
        assert sorted(map(song_key, playlist)) == sorted(listed)
        assert playlist[0][-1] in "456"
        whole = titles(library.playlist(cluster=cluster, k=2, all=True, n=1))
        assert sorted(whole) == sorted(row["title"] for row in members if row["cluster"] == cluster)


def test_a_journey_takes_even_steps(library):
    assert titles(library.playlist("calm 10", to="calm 2", n=5, method="cluster")) == calm(
        10, 8, 6, 4, 2
    )


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("out.txt", "Кино\nNobody\n", calm(2, 3, 5)),
        ("out.txt", "Кино - calm 1 - Live\ncalm 2\n", calm(3, 4, 5)),
        ("out.csv", "artist,title\nКино;Guest,calm 1\nSlayer,calm 3\n", calm(2, 3, 4)),
        ("out.m3u8", "#EXTM3U\n{music}/Кино/calm 1 曲.wav\n", calm(2, 3, 4)),
    ],
)
def test_exclusion_lists(library, write, name, text, expected):
    path = write(text.format(music=library.folder.parent / "música"), name)
    assert titles(library.playlist("calm 0", k=2, n=3, exclude=path)) == expected


@pytest.mark.parametrize(
    ("name", "text"), [("out.txt", "Кино - calm 1\n"), ("out.m3u8", "{music}/Кино/calm 1 曲.wav\n")]
)
def test_an_exclusion_list_in_the_home_folder(library, write, monkeypatch, name, text):
    path = write(text.format(music=library.folder.parent / "música"), name)
    monkeypatch.setenv("HOME", str(path.parent))
    assert titles(library.playlist("calm 0", k=2, n=3, exclude=f"~/{name}")) == calm(2, 3, 4)


def test_a_missing_file_leaves_unless_it_can_be_streamed(own_library, tmp_path):
    for entry in own_library.playlist("calm 0", k=2, n=3)[1:]:
        Path(entry.path).unlink()
    streamed = own_library.playlist("calm 0", k=2, n=3)
    assert titles(streamed) == calm(1, 2, 4)
    assert streamed[1].path is None
    local = own_library.playlist("calm 0", k=2, n=3, output=tmp_path / "list.m3u8")
    assert titles(local) == calm(1, 4, 5)


def test_files(library, run, tmp_path):
    inside = library.folder.parent / "música/list.m3u8"
    run("playlist", "calm 0", "--k", 2, "-n", 2, "-o", inside, "--relative", on=library)
    assert inside.read_text(encoding="utf-8").splitlines()[1:] == [
        "#PLAYLIST:Like Björk - calm 0",
        *("#EXTINF:-1,Кино - calm 1", "Кино/calm 1 曲.wav"),
        *("#EXTINF:-1,#1 Dads - calm 2", "./#1 Dads/calm 2 曲.wav"),
    ]
    path = tmp_path / "list.csv"
    printed = run(
        "playlist", "calm 0", "--k", 2, "-n", 2, "-o", path, "--format", "csv", on=library
    )
    assert [row["uri"] for row in printed.rows] == ["", f"spotify:track:{2:022}"]
    assert path.read_text(encoding="utf-8") == printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Start a playlist from one thing"),
        (["calm 0", "--cluster", 1], "Start a playlist from one thing"),
        (["calm 0", "--all"], "Add --cluster"),
        (["calm 3"], "2 songs are called.*Björk - calm 3"),
        (["calmm 11"], 'Did you mean "#1 Dads - calm 11"'),
        (["--artist", "Bjorg"], "no artist"),
        (["calm 0", "-n", 0], "-n cannot be 0"),
        (["calm 0", "--per-artist", 0], "--per-artist cannot be 0"),
        (["--cluster", 3, "--k", 2], "from 1 to 2"),
        (["calm 0", "--to", "calm 0 (2011 Remaster)"], "both ends"),
        (["calm 0", "--to", "calm 1", "-n", 1], "at least 2"),
        (["calm 0", "--features", "sound"], "no sound features"),
        (["calm 0", "--playlist", "gym"], 'no playlist "gym"'),
        (["calm 0", "--exclude", "missing.m3u8"], "cannot be read"),
        (["calm 0", "-o", "list.pls"], r"\.m3u8 or \.csv"),
        (["calm 0", "-o", "missing/list.csv"], "folder that exists"),
    ],
)
def test_mistakes(library, run, arguments, message):
    outcome = run("playlist", *arguments, on=library)
    assert outcome.code == 1
    assert re.search(message, outcome.err, re.DOTALL)


def test_tiny_catalogues_answer_or_say_what_they_need(catalog, write, tmp_path):
    catalog.import_(write("artist\nA\n"))
    with pytest.raises(BandkinError, match="has no tracks"):
        catalog.playlist(artists="A")
    catalog.import_(write("artist,title\nA,One\n"))
    with pytest.raises(BandkinError, match="no evidence to compare by"):
        catalog.playlist(artists="A")
    catalog.import_(write("artist,title,energy\nA,One,0.5\n"))
    assert titles(catalog.playlist("One")) == []
    with pytest.raises(BandkinError, match="write CSV"):
        catalog.playlist("One", output=tmp_path / "list.m3u8")
    catalog.import_(write("artist,title,energy\nB,Two,0.5\nC,Three,0.5\n"))
    assert titles(catalog.playlist("One", to="Two")) == ["One", "Three", "Two"]
    assert len(catalog.playlist(cluster=1)) == 3


@settings(max_examples=40)
@given(
    st.integers(2, 40),
    st.integers(1, 5),
    st.sampled_from(["like", "journey", "radio", "cluster"]),
    st.sampled_from([None, 2]),
)
def test_every_playlist_keeps_the_rules(library, n, cap, way, k):
    options = {"journey": {"to": "loud 5"}, "radio": {"artists": "Кино"}, "cluster": {"cluster": 1}}
    seeds = ["calm 1"] * (way in ("like", "journey"))
    playlist = library.playlist(*seeds, **options.get(way, {}), n=n, per_artist=cap, k=k)
    assert 0 < len(playlist) <= n
    assert max(Counter(entry.artist for entry in playlist).values()) <= cap
    assert len({(entry.artist, song_key(entry.title)) for entry in playlist}) == len(playlist)


@given(st.integers(0, 3_000), st.integers(1, 1_000))
def test_ascending_is_a_stable_sort_of_the_finite(size, spread):
    values = np.random.default_rng(size).integers(0, spread + 1, size).astype(np.float32)
    values[values == 0] = np.inf
    assert (
        list(ascending(values))
        == np.argsort(values, kind="stable")[: np.isfinite(values).sum()].tolist()
    )
