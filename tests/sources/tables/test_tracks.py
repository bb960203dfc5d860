"""Playlist exports, lyrics and segments."""

import json

import pytest
from contents import column

IDS = [f"{letter * 21}1" for letter in "abcd"]
TYLER = ["Tyler, The Creator", "10,000 Maniacs", "Kali Uchis"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Artist Name(s)", "Tyler, The Creator;10,000 Maniacs;Kali Uchis"),
        ("Artist Name(s)", "Tyler, The Creator,10,000 Maniacs,Kali Uchis"),
        ("Artist Name(s)", r"Tyler\, The Creator, 10\,000 Maniacs, Kali Uchis"),
        ("artists", str(TYLER)),
    ],
)
def test_dialects_that_say_how_a_cell_divides(read, header, cell):
    table = read(f'Track Name,{header},Duration (ms)\nOne,"{cell}",1000\n')
    assert table.rows("credits", "artist") == TYLER
    assert set(table.rows("artists", "role")) == {"named"}


def test_other_cells_are_left_for_the_catalogue_to_split(read):
    table = read('title,artist\nOne,"Drake, Kyla"\n')
    assert table.rows("artists", "name", "role") == [("Drake, Kyla", "credit")]


def test_ids_say_how_many_artists_a_cell_has(read):
    a, b, c, _ = (f"spotify:artist:{id_}" for id_ in IDS)
    table = read(
        "Track Name,Artist URI(s),Artist Name(s)\n"
        f'One,{a},"Tyler, The Creator"\nLocal,,"X, Y"\nTwo,"{b}, {c}","B, C"\nThree,{b},B feat. D\n'
    )
    assert table.rows("artists", "name", "spotify", "role") == [
        ("Tyler, The Creator", IDS[0], "named"),
        ("X, Y", None, "credit"),
        ("B", IDS[1], "named"),
        ("C", IDS[2], "named"),
        ("B feat. D", None, "credit"),
    ]


@pytest.mark.parametrize("genres", [[], ["pop"]])
@pytest.mark.parametrize("album", [[], ["", "Label", "C"]])
def test_exportify_in_any_language(read, genres, album):
    row = [f"spotify:track:{IDS[0]}", "Name", f"spotify:artist:{IDS[1]}", "A"]
    row += [f"spotify:album:{IDS[2]}", "First", "", "A", "1999-01-02", "", "1", "7", "200000", ""]
    row += ["false", "55", "XX1", "", "", *genres, "0.1", "0.2", "5", "-7", "1", *["0.3"] * 5]
    row += ["120.001", "4", *album]
    table = read(",".join(f"Στήλη {at}" for at in range(len(row))) + "\n" + ",".join(row))
    assert table.rows("tracks", "title", "album", "year", "popularity", "seconds") == [
        ("Name", "First", 1999, 55, 200)
    ]
    assert table.rows("artists", "name", "spotify") == [("A", IDS[1])]
    assert (table.feature("energy"), table.feature("tempo")) == ([0.2], [120.001])
    assert table.rows("track_tags", "tag") == genres


@pytest.mark.parametrize(
    "text",
    [
        "artist,title,danceability,energy,liveness,tempo,duration_ms\nA,One,0.5,0.8,0.01,97,217000",
        ",title,artist,bpm,nrgy,dnce,live,dur\n1,One,A,97,80,50,1,217",
        "track_name,artist(s)_name,bpm,energy_%,danceability_%,liveness_%,length\nOne,A,97,80,50,1,3:37",
        "name;artists;Beats.Per.Minute;Energy;Danceability;Liveness;duration\nOne;['A'];97;80%;50%;1%;217000",
    ],
)
def test_layouts_come_out_on_one_scale(read, text):
    table = read(text)
    assert table.rows("credits", "track", "artist") == [("One", "A")]
    assert dict(table.rows("track_features", "feature", "value")) == {
        "danceability": 0.5,
        "energy": 0.8,
        "liveness": 0.01,
        "tempo": 97,
        "duration_ms": 217_000,
    }


def test_a_slip_does_not_set_the_scale(read):
    table = read("artist,title,energy\nA,1,0.5\nA,2,65\nA,3,0.7\n")
    assert table.feature("energy") == [0.5, 0.7]
    assert table.skipped == {"values of energy outside its scale": 1}


def test_keys_modes_and_metres_in_words(read):
    table = read(
        "artist,title,energy,key,mode,time_signature\nA,1,0.5,C#,Minor,3/4\nA,2,0.5,Bb,Major,4\n"
    )
    assert [table.feature(name) for name in ("key", "mode", "time_signature")] == [
        [1, 10],
        [0, 1],
        [3, 4],
    ]


def test_an_export_without_features_says_so_and_gives_the_rest(read):
    table = read(
        "Track ID,Track,Title,Artist,Genres,Playlist,Duration (ms),artist_followers\n"
        f'{IDS[0]},7,One,A,"pop,rap","Gym, loud",1000,12\n{IDS[1]},8,Two,A & B,,,1000,99\n'
    )
    assert table.rows("tracks", "title", "uri")[0] == ("One", f"spotify:track:{IDS[0]}")
    assert table.rows("track_tags", "tag", "kind") == [
        ("pop", None),
        ("rap", None),
        ("Gym, loud", "playlist"),
    ]
    assert table.rows("metrics", "artist", "metric", "value") == [("A", "followers", 12)]
    assert table.rows("track_features", "feature") == []
    assert "no audio features" in table.summary


def test_paths_start_from_the_tables_folder(read, tmp_path):
    assert read("artist,title,path\nA,One,a/1.mp3\n").rows("tracks", "path") == [
        str(tmp_path / "a/1.mp3")
    ]


@pytest.mark.parametrize("title", ["", "Intro"])
def test_no_lyrics_are_lost_for_want_of_a_title(catalog, read, write, title):
    rows = [f"A,{title},la la la la la la {end}" for end in ("one", "three", "one")]
    catalog.import_(write("\n".join(["artist,title,lyrics", *rows])))
    titles = column(catalog, "lyrics", "title")
    assert len(set(titles)) == len(titles) == 2
    backwards = read("\n".join(["artist,title,lyrics", *rows[::-1]]))
    assert set(backwards.rows("tracks", "title")) == set(titles)


def test_the_audio_studys_segments(read):
    table = read(
        "artist_name,video_id,audio_filename,track_number,track_length,tempo,mfcc_1_mean,mfcc_1_var\n"
        "a_b,v1,One.mp4,1,661500,120,-1,2\na_b,v1,One.mp4,2,661500,121,-3,4\n"
        "a_b,v2,One.mp4,1,661500,90,5,6\na_b,v2,One.mp4,2,661500,90,,6\n"
    )
    assert table.rows("tracks", "title", "audio") == [("One", "video:v1"), ("One", "video:v2")]
    assert table.rows("segments", "number", "start", "seconds", "features") == [
        (1, 0, 30, [120, -1, 2]),
        (2, 30, 30, [121, -3, 4]),
        (1, 0, 30, [90, 5, 6]),
    ]
    assert set(table.rows("segments", "layout")) == {"tempo,mfcc_1_mean,mfcc_1_var"}
    assert table.skipped == {"segments with a missing feature": 1}


def test_an_export_may_hold_segments_of_two_layouts(read):
    table = read(
        "artist,title,audio,segment,start,seconds,mfcc_1_mean,rms_mean\n"
        "A,One,x,4,9,3,1,\nA,Two,y,1,,,2,3\n"
    )
    assert table.rows("segments", "number", "seconds", "layout", "features") == [
        (4, 3, "mfcc_1_mean", [1]),
        (1, None, "mfcc_1_mean,rms_mean", [2, 3]),
    ]


@pytest.mark.parametrize(("header", "kept"), [("artist_mbid", True), ("mbid", False)])
def test_an_id_is_the_artists_only_if_its_header_says_so(read, header, kept):
    mbid = "a74b1b7f-71a5-4011-9441-d0b5e4122711"
    assert read(f"artist,{header},title\nA,{mbid},One\n").rows("artists", "mbid") == [
        mbid if kept else None
    ]


def test_the_playlists_of_a_spotify_account(read):
    items = [{"track": {"trackName": "One", "artistName": "A"}}, {"track": None, "episode": {}}]
    table = read(json.dumps({"playlists": [{"name": "Gym", "items": items}]}), "Playlist1.json")
    assert table.rows("credits", "track", "artist") == [("One", "A")]
    assert table.rows("track_tags", "tag") == ["Gym"]


@pytest.mark.parametrize("joint", [",", ";"])
def test_an_older_export_pairs_bare_ids_with_names(read, joint):
    table = read(
        "Spotify ID,Artist IDs,Track Name,Artist Name(s)\n"
        f'{IDS[0]},"{IDS[1]},{IDS[2]}",One,"Tyler, The Creator{joint}Kali Uchis"\n'
    )
    assert table.rows("artists", "name", "spotify") == [
        ("Tyler, The Creator", IDS[1]),
        ("Kali Uchis", IDS[2]),
    ]
    assert table.rows("tracks", "uri") == [f"spotify:track:{IDS[0]}"]
