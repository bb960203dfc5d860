from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.sources.music.files import files_under, is_audio
from bandkin.sources.music.naming import name_files


def named(*files, root="/home/ann/Records", known=()):
    paths = [Path(root, f"{file}.mp3") for file in files]
    found = name_files(Path(root), paths, known)
    return [(found[path].artist, found[path].title) for path in paths]


@pytest.mark.parametrize(
    ("file", "artist", "title"),
    [
        ("Queen/Innuendo", "Queen", "Innuendo"),
        ("Queen/03 Innuendo", "Queen", "Innuendo"),
        ("Queen/12 Bijou", "Queen", "Bijou"),
        ("Queen/1991 - Innuendo/CD 1/1-03. Bijou", "Queen", "Bijou"),
        ("Queen/03 - Bijou", "Queen", "Bijou"),
        ("Queen/03_Bijou", "Queen", "Bijou"),
        ("Queen/01. 39 Steps", "Queen", "39 Steps"),
        ("Queen/Queen - Bijou", "Queen", "Bijou"),
        ("Queen/03 - Queen - Bijou", "Queen", "Bijou"),
        ("Queen/Queen - 03 - Bijou", "Queen", "Bijou"),
        ("Queen/Queen & David Bowie - Under Pressure", "Queen & David Bowie", "Under Pressure"),
        ("Queen - Innuendo (1991)/03 Bijou", "Queen", "Bijou"),
        ("Bach/05 Suite - Gigue", "Bach", "Suite - Gigue"),
        ("Low/Lowlands - Part 2", "Low", "Lowlands - Part 2"),
        ("Prince/1999", "Prince", "1999"),
        ("311/Amber", "311", "Amber"),
        ("Music/Q/Queen/Bijou", "Queen", "Bijou"),
        ("X/Los Angeles/Nausea", "X", "Nausea"),
        ("Queen - Bijou", "Queen", "Bijou"),
        ("07 Queen - Bijou", "Queen", "Bijou"),
        ("Queen - Innuendo - 11 - Bijou", "Queen", "Bijou"),
        ("Oasis - Live Forever", "Oasis", "Live Forever"),
        ("Queen - Radio Ga Ga", "Queen", "Radio Ga Ga"),
        ("Queen/Bijou - Live", "Queen", "Bijou - Live"),
        ("50 Cent - Heat", "50 Cent", "Heat"),
        ("Jay-Z - 99 Problems", "Jay-Z", "99 Problems"),
        ("Downloads/Queen - Bijou", "Queen", "Bijou"),
        ("Various Artists/Hits/02 Queen - Bijou", "Queen", "Bijou"),
        ("Various Artists/Hits/02 Bijou", None, "Bijou"),
        ("Unknown Artist/Bijou", None, "Bijou"),
        ("1991 - Queen - Innuendo/03 Bijou", "Queen", "Bijou"),
        ("[1991] Queen - Innuendo/03 Bijou", "Queen", "Bijou"),
        ("Queen Discography (FLAC)/Innuendo/03 Bijou", "Queen", "Bijou"),
        ("Rock/Queen/Innuendo/03 Bijou", "Queen", "Bijou"),
        ("1991/Queen/03 Bijou", "Queen", "Bijou"),
        ("Music/Nirvana (1967)/Pentecost Hotel", "Nirvana (1967)", "Pentecost Hotel"),
        ("blues/blues.00001", "blues", "blues.00001"),
        ("Compilations/Hits/02 Bijou", None, "Bijou"),
    ],
)
def test_one_file(file, artist, title):
    assert named(file) == [(artist, title)]


def test_a_folder_of_artist_and_title_names_is_a_mix():
    files = ["Party/10 Chic - Le Freak", "Party/11 Abba - SOS", "Party/12 Blur - Song 2"]
    assert named(*files) == [("Chic", "Le Freak"), ("Abba", "SOS"), ("Blur", "Song 2")]


def test_an_artists_folder_whose_titles_all_have_versions_stays_theirs():
    files = ["Queen/Bijou - Live", "Queen/Jazz - 2011 Remaster", "Queen/Flash - Radio Edit"]
    assert {artist for artist, _ in named(*files)} == {"Queen"}


def test_a_number_among_unnumbered_files_is_part_of_the_name():
    assert named("Nena/99 Luftballons", "Nena/Leuchtturm")[0] == ("Nena", "99 Luftballons")


def test_the_imported_folder_may_be_the_artists():
    assert named("01 Bijou", root="/music/Queen") == [("Queen", "Bijou")]
    assert named("Bijou", "Queen/Flash") == [(None, "Bijou"), ("Queen", "Flash")]


@pytest.mark.parametrize("album", ["1991 - Innuendo", "Innuendo (1991)", "CD 1"])
def test_a_folder_of_albums_is_the_artists(album):
    assert named(f"{album}/01 Bijou", root="/music/Queen") == [("Queen", "Bijou")]
    assert named("1991 - Innuendo/01 Bijou", "Abba/SOS") == [(None, "Bijou"), ("Abba", "SOS")]


@pytest.mark.parametrize(
    "folder", ["Queen/Jazz", "Queen/1978 - Jazz/CD 2", "Queen - Jazz (1978)", "Queen/Queen - Jazz"]
)
def test_albums_come_from_folders(folder):
    path = Path("/music", folder, "01 Mustapha.mp3")
    assert name_files(Path("/music"), [path], ())[path].album == "Jazz"


def test_the_movements_of_a_work_stay_the_composers():
    files = [f"Bach/Suite No. 1 - {dance}" for dance in ("Prelude", "Sarabande", "Gigue")]
    assert named(*files)[0] == ("Bach", "Suite No. 1 - Prelude")


def test_a_collection_named_as_an_artist_is_not_theirs():
    assert named("Abba/SOS", root="/Music", known=["The Music"]) == [("Abba", "SOS")]
    assert named("Abba/SOS", "Train/Meet", root="/train", known=["Train"])[0] == ("Abba", "SOS")


def test_a_single_file_is_not_by_its_folder():
    path = Path("/home/ann/demo.mp3")
    assert name_files(path, [path], ())[path].artist is None


def test_tagged_artists_settle_doubts():
    assert named("Rock/Queen/Bijou", known=["Queen"]) == [("Queen", "Bijou")]
    assert named("311 - Amber", known=["311"]) == [("311", "Amber")]


@given(st.lists(st.text("a1 0-._(", min_size=1, max_size=12), min_size=1, max_size=4))
def test_every_file_gets_a_title(stems):
    assert all(title for _, title in named(*(f"Queen/{stem}" for stem in stems)))


def test_walking_skips_clutter_and_survives_a_loop(tmp_path, write):
    wanted = [".38 Special/a.MP3", "B/...And More/b.flac"]
    for name in [*wanted, "B/._b.flac", ".Trash/c.mp3", "@eaDir/d.mp3", "B/cover.jpg"]:
        write("", name)
    (tmp_path / "B" / "up").symlink_to(tmp_path)
    (tmp_path / "A shortcut").symlink_to(tmp_path / "B")
    assert list(files_under(tmp_path, is_audio)) == [tmp_path / name for name in wanted]


def test_a_link_to_a_folder_elsewhere_is_followed(tmp_path, write):
    write("", "drive/a.mp3")
    (tmp_path / "music").mkdir()
    (tmp_path / "music" / "Abba").symlink_to(tmp_path / "drive")
    (tmp_path / "music" / "A way up").symlink_to(tmp_path)
    assert list(files_under(tmp_path / "music", is_audio)) == [tmp_path / "music/Abba/a.mp3"]
