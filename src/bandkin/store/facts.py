"""The store's facts as arrays, after names have been resolved into artists.

Everything downstream reads these and never the database. Artists and tracks are numbered from 0,
in an order that does not depend on the order of imports. A fact that several sources give counts
once, at its largest weight.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from bandkin.arrays import Array, Sparse, Texts


@dataclass(frozen=True, eq=False)
class OfArtists:
    """A topic whose fields are arrays or texts with a row for each of `artists`, which ascend.

    An artist's rows from the user replace those of a reference, which are otherwise lent.
    """

    artists: Array


@dataclass(frozen=True, eq=False)
class OfTracks:
    """The same for `tracks`. The user's rows follow a reference's."""

    tracks: Array


@dataclass(frozen=True, eq=False)
class Artists:
    names: Texts
    # For namesakes only: text that picks out this one, such as "Nirvana [Q11649]".
    handles: Texts
    # Scheme to each artist's id, for the schemes that occur.
    ids: dict[str, Texts]
    # Every spelling, alias and id under its look-up key, ordered by key, with the artist of each.
    keys: Texts
    key_spellings: Texts
    key_artists: Array

    def __len__(self) -> int:
        return len(self.names)

    def under(self, key: str) -> list[tuple[int, str]]:
        """The artists that a look-up key leads to, each with the spelling that has it."""
        first = bisect_left(self.keys, key)
        entries = range(first, bisect_right(self.keys, key, first))
        return [(int(self.key_artists[at]), self.key_spellings[at]) for at in entries]

    def preferred(self, namesakes: list[int]) -> list[int]:
        """Those of some namesakes whom their bare name may mean."""
        return namesakes

    def known(self, keys: set[str]) -> set[str]:
        """Those of many look-up keys that lead to somebody."""
        return set(self.keys.places(keys))

    def handle(self, artist: int) -> str:
        """Text that look-up resolves to exactly this artist."""
        return self.handles[artist] or self.names[artist]


@dataclass(frozen=True, eq=False)
class Attributes:
    # Attribute, such as "country", to each artist's value.
    values: dict[str, Texts]
    # float32 per artist, NaN if unknown: the "start_year" attribute.
    start_years: Array
    # Whatever else the user's tables say, such as "city". Never print these unasked.
    others: dict[str, Texts]
    # Two bytes per artist, empty if unknown: the country's code, however it was spelt.
    countries: Array
    # float32 per artist, NaN if unknown: the starter's estimate of audience, from 1 to 5.
    reach: Array


@dataclass(frozen=True, eq=False)
class TagKind:
    """The tags of one kind. Spellings of one genre are already one column."""

    labels: Texts
    # Artists x labels: the weights of the artists' own tags.
    of_artists: Sparse
    # Tracks x labels.
    of_tracks: Sparse


@dataclass(frozen=True, eq=False)
class Tags:
    # Kinds that do not occur are absent. Playlists are in `Tracks`, but their labels are here, as
    # "playlist genre". A track's "genre" may be pooled over all its artists.
    kinds: dict[str, TagKind]


@dataclass(frozen=True, eq=False)
class Links:
    # Kind to directed weights, artists x artists, without self-links. Kind "credit" counts the
    # songs on which two artists are both credited, in both directions.
    kinds: dict[str, Sparse]


@dataclass(frozen=True, eq=False)
class Metric:
    # float64 per artist, NaN if missing.
    latest: Array
    # Every reading, ordered by artist and then date (int32 days since 1970).
    artists: Array
    dates: Array
    values: Array


@dataclass(frozen=True, eq=False)
class Metrics:
    by_name: dict[str, Metric]
    # The former name of each metric that is now part of another, and the other's.
    joined: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Tracks:
    titles: Texts
    albums: Texts
    uris: Texts
    paths: Texts
    # float32, NaN if missing.
    years: Array
    popularity: Array
    seconds: Array
    # Tracks x artists; a row has a 1 for each of its artists in credit order, and may be empty.
    credits: Sparse
    # int32: equal for versions (live, remastered, ...) of one song by one main artist.
    songs: Array
    # Each imported file's name and each named playlist, and playlists x tracks, in their order.
    playlist_names: Texts
    playlists: Sparse
    # Whether each is somebody's choice of music, and not a store of lyrics, sound or playlists.
    curated: Array

    def __len__(self) -> int:
        return len(self.titles)


@dataclass(frozen=True, eq=False)
class Features:
    names: list[str]
    # Tracks x names, float32, NaN if missing.
    of_tracks: Array
    # The artists that came with a row of features of their own, and those rows.
    artists: Array
    of_artists: Array


@dataclass(frozen=True, eq=False)
class SegmentSet:
    """Segments that have the same features and the same length, ordered by track and number."""

    names: list[str]
    # None if the source did not say.
    seconds: float | None
    tracks: Array
    numbers: Array
    starts: Array
    # Segments x names, float32.
    values: Array


@dataclass(frozen=True, eq=False)
class Segments:
    # The set with the most tracks comes first.
    sets: list[SegmentSet]


@dataclass(frozen=True, eq=False)
class Lyrics(OfTracks):
    # Uncleaned.
    texts: Texts


@dataclass(frozen=True, eq=False)
class Descriptions(OfArtists):
    texts: Texts


@dataclass(frozen=True, eq=False)
class VectorSet:
    # Ascending artist numbers, and a float32 row for each; the same for tracks.
    artists: Array
    of_artists: Array
    tracks: Array
    of_tracks: Array


@dataclass(frozen=True, eq=False)
class Vectors:
    by_name: dict[str, VectorSet]


@dataclass(frozen=True, eq=False)
class Plays:
    """The user's own listening. An artist's plays are only those that name no track."""

    # One number per artist and per track, 0 if never played.
    of_artists: Array
    of_tracks: Array


@dataclass(frozen=True)
class Source:
    source: str
    kind: str
    imported: str
    terms: str


@dataclass(frozen=True, eq=False)
class Sources:
    listed: list[Source]

    def merged(self, base: "Sources", merge: object) -> "Sources":
        return Sources(self.listed + base.listed)


@dataclass(frozen=True)
class Ruling:
    """The user's word on two names. An id picks among namesakes, or says "reference"."""

    same: bool
    name: str
    id: str | None
    other_name: str
    other_id: str | None


@dataclass(frozen=True, eq=False)
class Settings:
    # The user's stored choices, by section: "genre_aliases", "weights".
    sections: dict[str, dict[str, str]]
    # The latest comes last.
    rulings: list[Ruling]

    def merged(self, base: "Settings", merge: object) -> "Settings":
        return self


@dataclass(frozen=True, eq=False)
class Facts:
    """One consistent state of a catalogue. Each field is a *topic*, refreshed on its own."""

    artists: Artists
    attributes: Attributes
    tags: Tags
    links: Links
    metrics: Metrics
    tracks: Tracks
    features: Features
    segments: Segments
    lyrics: Lyrics
    descriptions: Descriptions
    vectors: Vectors
    plays: Plays
    sources: Sources
    settings: Settings
