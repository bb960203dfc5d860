"""From the names in a request to the way of making its playlist."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin import progress
from bandkin.errors import InputError, MissingDataError
from bandkin.files import expanded
from bandkin.index import lookup
from bandkin.index.snapshot import Index
from bandkin.options import Option, Overwrite, PathLike
from bandkin.queries.clusters.clusters import Columns, Features, OfPlaylist, Scaling
from bandkin.queries.clusters.track_clusters import clusters_of
from bandkin.queries.clusters.track_space import TrackSpace, track_space
from bandkin.queries.options import ClusterCount, Count, Names, each, output_file, within_range
from bandkin.queries.playlists import by_sound, excluding, m3u, mixing
from bandkin.queries.playlists.finding import label
from bandkin.queries.playlists.meaning import find_track, means_an_artist
from bandkin.queries.playlists.mix_reasons import because, on_the_way
from bandkin.queries.playlists.mixer import Aim, Mixer, mixer_of
from bandkin.queries.playlists.on_server import save, songs_of
from bandkin.queries.playlists.picking import Picker, Playlist
from bandkin.queries.references import credit
from bandkin.queries.similar.similar import require_evidence
from bandkin.queries.workspace import Workspace


@dataclass(frozen=True)
class Maker:
    everyone: Index
    picker: Picker
    # Whether to go by the tracks' features alone, as the published method does.
    by_features: bool
    # How tracks are placed and clustered.
    k: int | None
    features: str | None
    columns: tuple[str, ...]
    scaling: str

    @property
    def index(self) -> Index:
        """Of the user's artists and tracks."""
        return self.everyone.subjects

    def _space(self, features: str | None, playlist: str | None = None) -> TrackSpace:
        return track_space(self.index, playlist, features, self.columns, self.scaling)

    def _placed(self, songs: list[list[int]]) -> tuple[TrackSpace, list[int]]:
        """Features that all the songs have, and each song's row among them."""
        unplaced, lacking = songs[:1], None
        for features in [self.features] if self.features else [None, "sound", "table"]:
            try:
                space = self._space(features)
            except MissingDataError as error:
                lacking = error
                continue
            rows = [by_sound.row_of(space, song) for song in songs]
            if None not in rows:
                return space, [row for row in rows if row is not None]
            unplaced = [songs[rows.index(None)]]
        if lacking and not unplaced:
            raise lacking
        raise MissingDataError(
            f'"{label(self.index.facts, unplaced[0][0])}" has no {self.features or "audio"} '
            "features. Import its music file, or a table with its danceability, energy and so on."
        )

    def _mixer(self, songs: list[list[int]]) -> tuple[Mixer, list[int]]:
        """A mixer with the features that suit some songs best, and a recording of each."""
        space, tracks = None, [song[0] for song in songs]
        try:
            space, rows = self._placed(songs)
            tracks = space.tracks[rows].tolist()
        except MissingDataError:
            if self.features:
                raise
            with suppress(MissingDataError):
                space = self._space(None)
        return mixer_of(self.everyone, space), list(dict.fromkeys(tracks))

    def _aim(self, mixer: Mixer, track: int) -> Aim:
        aim = mixer.aim_at_tracks([track])
        if np.isnan(aim.sound).all() and not mixer.pool.blend.covered[aim.artists].any():
            raise MissingDataError(
                f'"{label(mixer.facts, track)}" has no audio features, and there is no evidence to '
                "compare its artist by. Import its music file, or a table with genres or features."
            )
        return aim

    def radio(self, names: Sequence[str]) -> Playlist:
        artists = list(dict.fromkeys(lookup.find(self.everyone, name) for name in names))
        mixer, _ = self._mixer([])
        require_evidence(mixer.pool.blend, artists)
        aim = mixer.aim_at_artists(artists)
        reasons = because(mixer, aim, mixing.radio(mixer, aim, self.picker))
        self.picker.picks = {track: why.removeprefix("also ") for track, why in reasons.items()}
        named = self.everyone.facts.artists.names
        return self.picker.playlist(f"{' + '.join(named[artist] for artist in artists)} radio")

    def like(self, texts: Sequence[str]) -> Playlist:
        """Names of artists give their radio instead."""
        if all(
            lookup.matches(self.everyone.facts.artists, text) and means_an_artist(self.index, text)
            for text in texts
        ):
            return self.radio(texts)
        songs = [find_track(self.index, text) for text in texts]
        if self.by_features:
            try:
                space, rows = self._placed(songs)
            except MissingDataError as error:
                if self.features:
                    raise
                progress.note(f"{error} Going by similar artists instead.")
            else:
                clusters = clusters_of(self.index, space, k=self.k)
                return by_sound.like(space, clusters, list(dict.fromkeys(rows)), self.picker)
        mixer, seeds = self._mixer(songs)
        for seed in seeds:
            self.picker.bar(seed)
        aims = [self._aim(mixer, seed) for seed in seeds]
        picks = mixing.mix(mixer, aims, self.picker)
        reasons: dict[int, str] = {}
        for at, aim in enumerate(aims):
            reasons |= because(mixer, aim, [track for track in picks if picks[track] == at])
        self.picker.picks = {track: reasons[track] for track in picks}
        return self.picker.playlist(f"Like {' + '.join(label(mixer.facts, it) for it in seeds)}")

    def _set_out(self, first: int, last: int) -> str:
        """Admit the ends of a journey, and give its title."""
        picker, names = self.picker, [label(self.index.facts, track) for track in (first, last)]
        within_range("For a journey, -n", picker.n, 2)
        if picker.is_same_song(first, last):
            raise InputError(f'"{names[0]}" is both ends of the journey. Give --to another song.')
        for track, name in zip((first, last), names, strict=True):
            if not picker.playable(track):
                raise InputError(f'There is no music file for "{name}". Choose another end.')
            picker.add(track, "")
        return f"From {names[0]} to {names[1]}"

    def journey(self, start: str, end: str) -> Playlist:
        songs = [find_track(self.index, text) for text in (start, end)]
        if self.by_features:
            space, rows = self._placed(songs)
            first, last = space.tracks[rows].tolist()
            title = self._set_out(first, last)
            between = by_sound.journey(space, rows[0], rows[1], self.picker)
        else:
            mixer, ends = self._mixer(songs)
            first, last = ends[0], ends[-1]
            title = self._set_out(first, last)
            aims = self._aim(mixer, first), self._aim(mixer, last)
            between = on_the_way(mixer, *aims, mixing.journey(mixer, *aims, self.picker))
        self.picker.picks = {first: "the start", **between, last: "the end"}
        return self.picker.playlist(title)

    def of_cluster(self, cluster: int, playlist: str | None, *, whole: bool) -> Playlist:
        space = self._space(self.features, playlist)
        clusters = clusters_of(self.index, space, k=self.k)
        return by_sound.of_cluster(space, clusters, cluster, self.picker, whole=whole)


def playlist(
    workspace: Workspace,
    *tracks: Annotated[
        str, Option('A title, "Artist - Title", a Spotify link or a music file.', "[TRACK]...")
    ],
    to: Annotated[str | None, Option("Make a gradual journey to this track.", "TRACK")] = None,
    artists: Annotated[Names, Option("This artist's radio.", "NAME")] = (),
    cluster: Annotated[int | None, Option("This cluster, most typical tracks first.")] = None,
    all: Annotated[bool, Option("The whole cluster, with every version of a song.")] = False,
    method: Annotated[
        str | None,
        Option(
            "Weigh artists, sound and era, or take the nearest in the cluster, as --k does.",
            choices=("blended", "cluster"),
        ),
    ] = None,
    n: Count = 25,
    per_artist: Annotated[int, Option("The most tracks by one artist.", least=1)] = 3,
    exclude: Annotated[
        PathLike | Iterable[str] | None,
        Option("A list, table or M3U8 of artists or tracks to avoid.", "FILE"),
    ] = None,
    playlist: OfPlaylist = None,
    k: ClusterCount = None,
    features: Features = None,
    columns: Columns = (),
    scaling: Scaling = "standard",
    output: Annotated[
        PathLike | None,
        output_file(
            "Write .csv, or .m3u8 of the tracks that have a file.", "FILE", "playlist", "CSV table"
        ),
    ] = None,
    relative: Annotated[
        bool, Option("In M3U8, give paths from the playlist's folder.", served=False)
    ] = False,
    overwrite: Overwrite = False,
    to_server: Annotated[
        str | None, Option("Save it on your Subsonic server, by this name.", "NAME", served=False)
    ] = None,
) -> Playlist:
    """Make a playlist: a mix like some tracks, a journey, an artist's radio or a cluster.

    No song comes twice in any version.

    Example: bandkin playlist "Massive Attack - Teardrop" -n 30 --output evening.m3u8
    """
    names = each(artists)
    if bool(tracks) + bool(names) + (cluster is not None) != 1:
        raise InputError("Start a playlist from one thing: tracks, --artist or --cluster.")
    if to is not None and len(tracks) != 1:
        raise InputError('A journey starts from one track: playlist "Start" --to "End".')
    if all and cluster is None:
        raise InputError("--all gives a whole cluster. Add --cluster, or leave it out.")
    local = output is not None and m3u.needs_files(expanded(output))
    everyone = workspace.index()
    index = everyone.subjects
    candidates = excluding.candidates(index.facts, playlist=playlist, local=local)
    if to_server is not None:
        if not to_server.strip():
            raise InputError("Give --to-server a name for the playlist.")
        # A reference's tracks would name somebody else's server.
        songs_of(workspace.stored())
        candidates &= songs_of(index).present
    picker = Picker(index.facts, candidates, n=n, per_artist=per_artist, local=local)
    if exclude is not None:
        excluding.exclude(index, exclude, picker)
    by_features = method == "cluster" if method else k is not None
    maker = Maker(everyone, picker, by_features, k, features, tuple(each(columns)), scaling)
    if cluster is not None:
        result = maker.of_cluster(cluster, playlist, whole=all)
    elif to is not None:
        result = maker.journey(tracks[0], to)
    else:
        result = maker.radio(names) if names else maker.like(tracks)
    if names or (tracks and not by_features):
        result.footer = credit(everyone)
    if output is not None:
        if not result:
            raise InputError(f"No track fits, so {output} was not written. Exclude less.")
        m3u.write_playlist(result, expanded(output), relative=relative)
    if to_server is not None:
        save(songs_of(index), to_server.strip(), result, workspace.cache)
    return result
