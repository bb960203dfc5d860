import numpy as np

from bandkin.signals.prominence import percentiles, prominence


def by_name(catalog):
    facts = catalog._index().facts
    return dict(zip(facts.artists.names, prominence(facts).tolist(), strict=True))


def test_percentiles_split_ties_and_skip_gaps():
    shares = percentiles(np.array([5, np.nan, 1, 5, 9]))
    np.testing.assert_array_equal(shares, [0.5, np.nan, 0.125, 0.5, 0.875])


def test_only_audiences_make_an_artist_prominent(catalog, write):
    catalog.import_(write("artist,followers,albums\nStar,900,1\nLocal,9,50\nUnknown,,99\n"))
    found = by_name(catalog)
    assert 1 >= found["Star"] > found["Local"] > found["Unknown"] == 0


def test_links_make_an_artist_prominent(catalog, write):
    catalog.import_(write("source,target\nAda,Hub\nBo,Hub\nCy,Hub\nCy,Bo\n"))
    found = by_name(catalog)
    assert found["Hub"] > found["Bo"] > found["Ada"]
