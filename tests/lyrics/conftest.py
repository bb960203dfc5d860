import pytest
from verses import EXAMPLES, save_songs

from bandkin import Catalog


@pytest.fixture(scope="session")
def trio(tmp_path_factory):
    """The three example artists, shared by all tests: do not change it."""
    catalog = Catalog(tmp_path_factory.mktemp("trio"))
    catalog.import_(EXAMPLES / "lyrics")
    return catalog


@pytest.fixture
def singing(catalog, tmp_path):
    """Import rows of artist, title, lyrics and perhaps album."""

    def singing(rows):
        header = ("artist", "title", "lyrics", "album")[: len(rows[0])]
        catalog.import_(save_songs(tmp_path / "songs.csv", rows, header))
        return catalog

    return singing
