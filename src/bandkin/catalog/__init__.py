"""The Python API. Each module adds one family of methods, and imports heavy code only on use."""

from bandkin.catalog.browsing import BrowsingMethods
from bandkin.catalog.fetching import FetchingMethods
from bandkin.catalog.genres import GenresMethods
from bandkin.catalog.graph import GraphMethods
from bandkin.catalog.importing import ImportingMethods
from bandkin.catalog.lyrics import LyricsMethods
from bandkin.catalog.maps import MapsMethods
from bandkin.catalog.playlists import PlaylistsMethods
from bandkin.catalog.reports import ReportsMethods
from bandkin.catalog.similarity import SimilarityMethods
from bandkin.catalog.sound import SoundMethods
from bandkin.catalog.tracks import TracksMethods
from bandkin.catalog.upkeep import UpkeepMethods


class Catalog(
    ReportsMethods,
    ImportingMethods,
    FetchingMethods,
    UpkeepMethods,
    BrowsingMethods,
    SimilarityMethods,
    GenresMethods,
    GraphMethods,
    PlaylistsMethods,
    TracksMethods,
    MapsMethods,
    LyricsMethods,
    SoundMethods,
):
    """A folder of facts about artists, and every question that can be asked of them.

    Methods are named as the commands are. One `Catalog` may serve many threads, and follows
    imports made by other processes.
    """
