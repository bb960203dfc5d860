import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.names.genres import genre_key, genre_words

ONE_GENRE_EACH = [
    ["hip hop", "Hip-Hop", "hiphop", "Hip hop music", "Hip-hop (music)", "hip_hop", "hip − hop"],
    ["R&B", "rhythm and blues", "R & B", "RnB", "R'n'B", "r&amp;b", "Rhythm & Blues", "R&B music"],
    ["UK R&B", "uk rhythm and blues"],
    ["Rock and roll", "rock 'n' roll", "rock n’ roll", "rock'n'roll", "rock-and-roll"],
    ["drum and bass", "DnB", "drum'n'bass", "Drum & Bass"],
    ["singer-songwriter", "Singer/Songwriter"],
    ["Norteño (music)", "norteno"],
    ["Grime (music genre)", "grime"],
    ["alt-country", "Alternative country"],
    ["pop", "Pop music", "ＰＯＰ"],
    ["k-pop", "KPop", "Korean pop"],
    ["pop parody"],
    ["Trap music (EDM)", "trap (edm)"],
    ["Trap music (hip hop)"],
    ["music"],
    ["music hall"],
    ["hall"],
    ["演歌"],
    ["шансон", "Шансон"],
    ["!!!"],
    ["---"],
]


@pytest.mark.parametrize("spellings", ONE_GENRE_EACH, ids=lambda spellings: spellings[0])
def test_spellings_of_one_genre_share_a_key(spellings):
    assert len(set(map(genre_key, spellings))) == 1


def test_different_genres_stay_apart():
    assert len({genre_key(spellings[0]) for spellings in ONE_GENRE_EACH}) == len(ONE_GENRE_EACH)


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("Finnish emo electro-indie death metal", "finnish emo electro indie death metal"),
        ("Southern hip hop music", "southern hiphop"),
        ("k-pop boy group", "kpop boy group"),
        ("country & western", "country western"),
        ("Old School Rap Français", "old school french hiphop"),
        ("Hip-Hop/Rap", "hiphop"),
        ("Klassik", "classical"),
    ],
)
def test_words(tag, words):
    assert genre_words(tag) == words.split()


@given(st.text())
def test_any_tag_has_words_and_a_key_that_ignores_padding(tag):
    assert genre_words(tag)
    assert genre_key(f"  {tag} ") == genre_key(tag)
