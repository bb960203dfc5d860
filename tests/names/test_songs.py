import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.names.songs import is_remix, song_key, title_key, track_uri


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Don't Stop", "dont  stop!"),
        ("Don’t Stop", "DON'T STOP"),
        ("Rock & Roll", "Rock and Roll"),
        ("Ｌｅｍｏｎ", "lemon"),
        ("Cafe\u0301", "Café"),
    ],
)
def test_one_title_in_two_spellings(one, other):
    assert title_key(one) == title_key(other)


@pytest.mark.parametrize(
    "version",
    [
        "Heroes - 2017 Remaster",
        "Heroes (Live)",
        "Heroes [Radio Edit]",
        "Heroes - Live at Wembley - 1986",
        "Heroes (feat. Somebody) - Other Remix",
        "Heroes ft. Somebody",
        "Heroes (with Somebody)",
        'Heroes - From "A Film"',
        "Heroes （Acoustic Ver.）",
    ],
)
def test_versions_are_one_song_and_different_titles(version):
    assert song_key(version) == song_key("Heroes")
    assert title_key(version) != title_key("Heroes")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Live Forever", "Forever"),
        ("Brick (Part 1)", "Brick (Part 2)"),
        ("Sonata - Allegro", "Sonata - Adagio"),
        ("?", "..."),
        ("(Live)", "(Demo)"),
        ("कल", "काल"),
    ],
)
def test_different_songs(one, other):
    assert song_key(one) != song_key(other)


@given(st.text(min_size=1) | st.text("()[] -.liveft", min_size=1))
def test_no_key_is_empty(title):
    assert title_key(title)
    assert song_key(title)


def test_track_addresses():
    uri = "spotify:track:" + "a1" * 11
    assert track_uri(f"https://open.spotify.com/intl-de/track/{'a1' * 11}?si=x") == uri
    assert track_uri("a1" * 11) == track_uri(uri) == uri
    assert track_uri("spotify:artist:" + "a1" * 11) is None


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Heroes - Other Remix", True),
        ("Heroes (feat. Somebody Remix)", True),
        ("Heroes (feat. Somebody) - Club Mix", True),
        ("Heroes [Other RMX]", True),
        ("Heroes (Soft Mix)", True),
        ("Heroes - 2011 Mix", False),
        ("Heroes - Stereo Mix", False),
        ("Heroes (Original Mix)", False),
        ("Heroes (feat. Little Mix)", False),
        ("Heroes - Mixtape Version", False),
        ("In the Mix", False),
    ],
)
def test_remixes_are_told_from_an_artists_own_mixes(title, expected):
    assert is_remix(title) is expected
