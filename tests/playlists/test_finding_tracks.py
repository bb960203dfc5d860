import pytest


@pytest.mark.parametrize(
    "text", ["bjork calm 6", "Björk - calm 6", "Björk – calm 6", "calm 6 — BJÖRK", "Björk-calm_6"]
)
def test_a_search_passes_over_dashes(library, text):
    assert [match.track for match in library.find_tracks(text)] == ["Björk - calm 6"]


def test_a_track_is_found_by_the_name_that_a_search_gave(library):
    for match in library.find_tracks(n=100):
        assert match in list(library.find_tracks(match.track))
