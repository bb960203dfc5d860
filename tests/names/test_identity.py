import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.names.identity import KEYS, exact_key, loose_key, tidy
from bandkin.names.ids import parse_id, write_id
from bandkin.names.joining import Mention, join_mentions

MBID = "5700dcd4-c139-4f31-aa3e-6382b9af9032"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("JAY-Z", "Jay Z"),
        ("blink‐182", "Blink-182"),
        ("—", "-"),
        ("Guns N’ Roses", "guns n' roses"),
        ("Bjo\u0308rk", "BJÖRK"),
        ("ＹＯＡＳＯＢＩ", "Yoasobi"),
        ("\u200bbilly woods", "Billy  Woods"),
        ("КИНО", "Кино"),
        ("宇多田 ヒカル", "宇多田ヒカル"),
    ],
)
def test_exact_matches(one, other):
    assert exact_key(one) == exact_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Beyoncé", "Beyonce"),
        ("MØ", "MO"),
        ("The Beatles", "Beatles, The"),
        ("The Beatles", "Beatles"),
        ("Florence + The Machine", "Florence and the Machine"),
        ("Simon & Garfunkel", "Simon and Garfunkel"),
        ("Can (band)", "Can"),
        ("Dr. Dre", "Dr Dre"),
        ("Earth, Wind & Fire", "Earth Wind and Fire"),
        ("AC/DC", "ACDC"),
        ("Destiny’s Child", "Destinys Child"),
        ("Panic! at the Disco", "Panic at the Disco"),
    ],
)
def test_loose_matches(one, other):
    assert exact_key(one) != exact_key(other)
    assert loose_key(one) == loose_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("!!!", "+/-"),
        ("-", "--"),
        ("‐", "‐‐"),
        ("-", "_"),
        ("—", ", The"),
        ("!!!", "???"),
        ("The The", "Them"),
        ("Мой", "Мои"),
        ("がき", "かき"),
        ("U2", "U"),
    ],
)
def test_different_names_never_match(one, other):
    assert loose_key(one) != loose_key(other)


@given(st.text(max_size=12).map(tidy).filter(bool))
def test_a_name_never_has_an_empty_key(name):
    assert all(key(name).strip() for key in KEYS)


def test_nor_has_a_name_made_only_of_what_keys_leave_out():
    left_out = [*"-‐—−－_ ,.&+'´\u0301", "The", "and", "(band)"]
    names = {tidy("".join(parts)) for parts in itertools.product(left_out, repeat=3)} - {""}
    assert [name for name in names if not all(key(name).strip() for key in KEYS)] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MBID.upper(), ("mbid", MBID)),
        (f"https://musicbrainz.org/artist/{MBID}", ("mbid", MBID)),
        ("spotify:artist:" + "a1" * 11, ("spotify", "a1" * 11)),
        (f"https://open.spotify.com/artist/{'a1' * 11}?si=x", ("spotify", "a1" * 11)),
        ("https://en.wikipedia.org/wiki/Sigur_R%C3%B3s", ("wikipedia", "Sigur Rós")),
        (write_id("wikipedia", "100% (band)"), ("wikipedia", "100% (band)")),
        ("Q44892", ("wikidata", "Q44892")),
        ("Queen", None),
    ],
)
def test_ids_are_known_by_their_form(text, expected):
    assert parse_id(text) == expected


def groups(mentions):
    artists = join_mentions(mentions).artists
    return {frozenset(m for m, a in zip(mentions, artists, strict=True) if a == b) for b in artists}


mentions = st.builds(
    Mention,
    st.sampled_from(["BoA", "Bôa", "boa", "The Boa", "Boa (band)", "Boa (singer)", "Lisa"]),
    st.sampled_from(
        [frozenset(), *(frozenset({(s, v)}) for s in ("mbid", "spotify") for v in "12")]
    ),
    st.frozensets(st.integers(0, 2), max_size=1),
    st.frozensets(st.integers(0, 2), max_size=2),
)


@given(st.lists(mentions, max_size=7, unique_by=lambda m: (m.name, m.ids)), st.integers())
def test_order_never_changes_who_is_who(given_mentions, seed):
    shuffled = random.Random(seed).sample(given_mentions, len(given_mentions))
    assert groups(shuffled) == groups(given_mentions)


@given(st.lists(mentions, max_size=7, unique_by=lambda m: (m.name, m.ids)))
def test_names_never_join_two_ids_of_one_scheme(given_mentions):
    for group in groups(given_mentions):
        ids = {id_ for mention in group for id_ in mention.ids}
        assert len(ids) == len({scheme for scheme, _ in ids})
