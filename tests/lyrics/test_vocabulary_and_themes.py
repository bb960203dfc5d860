import pytest
from verses import SEA_SONG

from bandkin.errors import MissingDataError

RIVER = "the river is cold tonight\nmy love is out of sight\nthe river is cold tonight\nriver love"
ENGINE = "my love is an engine\nlove on the road"


def by_term(rows, kind):
    return {row.term: row for row in rows if row.kind == kind}


def test_words_and_habits_beside_the_catalogue(singing):
    catalog = singing([("Mona", "River", RIVER), ("Fen", "Engine", ENGINE)])
    rows = catalog.vocabulary("mona")
    frequent, style = by_term(rows, "frequent"), by_term(rows, "style")
    assert next(iter(frequent)) == "river"
    assert set(frequent) == {"river", "cold", "tonight", "love", "sight"}
    assert frequent["love"].value == pytest.approx(1000 * 2 / 18, abs=0.01)
    assert frequent["love"].catalogue == pytest.approx(1000 * 4 / 27, abs=0.01)
    assert set(by_term(rows, "distinctive")) == {"river", "cold", "tonight", "sight"}
    assert (style["repetition"].value, style["repetition"].catalogue) == (0.25, 0.125)
    assert style["rhyme"].value == pytest.approx(2 / 3, abs=0.001)
    assert style["richness"].value == pytest.approx(10 / 13, abs=0.001)


def test_a_lone_artist_without_lines_or_themes(singing):
    rows = singing([("Mona", "La", "oh la la la")]).vocabulary("Mona")
    assert {row.kind for row in rows} == {"style"}
    assert by_term(rows, "style")["rhyme"].value is None


def test_an_artist_without_lyrics(catalog, write):
    catalog.import_(write("artist,genres\nMona,folk\n"))
    with pytest.raises(MissingDataError, match="no lyrics by Mona"):
        catalog.vocabulary("Mona")


def test_shared_themes_make_artists_similar_and_are_the_reason(singing):
    catalog = singing(
        [
            ("Maren", "Quay", f"{SEA_SONG}\nshit"),
            ("Gull", "Tide", "the harbour tide and the lantern, shit"),
            ("Fen", "Engine", ENGINE),
            ("Piston", "Road", "an engine on the road all night"),
        ]
    )
    (best,) = catalog.similar("Maren", n=1, signals=["lyrics"])
    assert best.similar == "Gull"
    assert best.because.startswith("both sing of")
    assert set(best.because.split('"')[1::2]) == {"harbour", "tide", "lantern"}
