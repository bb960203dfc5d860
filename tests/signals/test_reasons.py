"""What the tags, links and features signals say of a pair, and what they keep quiet about."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from bandkin.arrays import Sparse, Texts
from bandkin.signals.era import start_years
from bandkin.signals.rows import dampened, heaviest_columns, shared_entries
from bandkin.signals.tags.membership import artist_tags
from bandkin.signals.tags.naming import worth_naming

matrices = arrays(np.float32, (4, 6), elements=st.sampled_from([0, 0, 1, 2, 3]))


@given(matrices)
def test_shared_entries_are_the_products_of_two_rows(dense):
    firsts, seconds = np.array([0, 1, 3, 2]), np.array([1, 1, 0, 3])
    rows = Sparse.of(csr_array(dense))
    shared = shared_entries(rows.take(firsts), rows.take(seconds))
    assert np.array_equal(shared.scipy().toarray(), dense[firsts] * dense[seconds])


@given(matrices)
def test_heaviest_columns_are_in_order(dense):
    wanted = [[at for at in np.argsort(-row, kind="stable")[:2] if row[at]] for row in dense]
    assert heaviest_columns(Sparse.of(csr_array(dense)), 2) == wanted


@given(matrices, st.sampled_from([0.01, 100.0]))
def test_the_unit_of_weights_does_not_matter(dense, unit):
    scaled = dampened(csr_array(dense * unit)).toarray()
    assert np.allclose(scaled, dampened(csr_array(dense)).toarray())


@pytest.mark.parametrize(
    ("kind", "named", "unnamed"),
    [
        ("genre", ["americana", "uk garage"], ["american", "80s", "seen live"]),
        (
            "category",
            ["Motown artists", "Delta blues musicians"],
            ["1972 births", "Living people", "Musical quartets", "American LGBT singers"],
        ),
        ("category", ["headliner", "budget act"], []),
        ("mention", ["Conny Plank"], ["List of number-one hits"]),
    ],
)
def test_trivia_is_not_named(kind, named, unnamed):
    worth = worth_naming(kind, Texts.of(named + unnamed), None, None)
    assert (worth > 0).tolist() == [True] * len(named) + [False] * len(unnamed)


@pytest.mark.parametrize(
    ("text", "because"),
    [
        (
            "artist,genre\nA,rock\nA,zeuhl\nB,rock\nB,zeuhl\nC,rock\n",
            "shared genres zeuhl and rock",
        ),
        (
            "artist,genre\nA,hard rock\nB,indie rock\nC,dub\n",
            "related genres hard rock and indie rock",
        ),
        ("source,target\nA,B\nB,A\n", "linked both ways"),
        ("source,target\nA,C\nB,C\n", "both linked to C"),
        ("artist,similar\nA,B\n", "listed as similar"),
        ("source,target,kind\nA,B,member\nA,B,influence\n", "directly linked (influence, member)"),
        ("title,artist\nOne,A feat. B\nTwo,A feat. B\n", "credited together on 2 songs"),
        (
            "artist,energy,tempo\nA,0.9,80\nB,0.92,160\nC,0.1,120\n",
            "close in energy (high)",
        ),
        (
            "artist,instrumentalness,tempo\nA,0.2,80\nB,0.2,160\nC,0,120\n",
            "close in instrumentalness",
        ),
    ],
)
def test_reasons(catalog, write, text, because):
    catalog.import_(write(text))
    assert catalog.compare("A", "B").because == because


def test_a_stated_start_year_outranks_categories_and_tracks(catalog, write):
    catalog.import_(
        write("artist,start_year\nA,1960\nD,\n"),
        write(
            "artist,tag,kind\nA,1990 births,category\nB,1950 births,category\n"
            "C,Musical groups disestablished in 1999,category\n"
        ),
        write("artist,title,year\nB,One,2001\nC,Two,1985\nC,Three,1981\n"),
    )
    facts = catalog._index().facts
    years = dict(zip(facts.artists.names, start_years(facts).tolist(), strict=True))
    assert np.isnan(years.pop("D"))
    assert years == {"A": 1960, "B": 1972, "C": 1981}


def test_a_guest_does_not_take_the_genres_of_the_host(catalog, write):
    tracks = (
        "artist,title,genres\nRapper,Solo,rap\nSinger,Ballad,pop\n"
        'Singer; Rapper,Hit,"pop,rap"\nRapper; Diva,Duet,"rap,soul"\nRapper; Protege,Cypher,rap\n'
    )
    catalog.import_(write(tracks))
    facts = catalog._index().facts
    genres = facts.tags.kinds["genre"]
    rows = artist_tags(facts, genres).toarray()
    assert {
        name: [genres.labels[at] for at in np.flatnonzero(row)]
        for name, row in zip(facts.artists.names, rows, strict=True)
    } == {"Rapper": ["rap"], "Singer": ["pop"], "Diva": ["soul"], "Protege": ["rap"]}
