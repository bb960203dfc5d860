"""Which of the catalogue's tracks a Subsonic server has, and under which ids."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bandkin import progress
from bandkin.arrays import Array, mask_of
from bandkin.errors import InputError, MissingDataError
from bandkin.index.snapshot import Index
from bandkin.queries.playlists.picking import Playlist
from bandkin.sources.services.subsonic.addresses import songs_at


@dataclass(eq=False)
class Songs:
    address: str
    # Of all the catalogue's tracks.
    count: int
    ids: dict[int, list[str]]

    @cached_property
    def tracks(self) -> dict[str, int]:
        return {id_: track for track, ids in self.ids.items() for id_ in ids}

    @cached_property
    def present(self) -> Array:
        return mask_of(list(self.ids), self.count)


def songs_of(index: Index, address: str | None = None) -> Songs:
    """Those of the server at an address or, failing that, of the one with most tracks."""

    def by_server() -> dict[str, Songs]:
        found: dict[str, dict[int, list[str]]] = defaultdict(dict)
        for track, uri in enumerate(index.facts.tracks.uris):
            server, ids = songs_at(uri)
            if ids:
                found[server][track] = ids
        return {name: Songs(name, len(index.facts.tracks), ids) for name, ids in found.items()}

    servers = index.held("songs on servers", by_server)
    if not servers:
        raise MissingDataError(
            "The catalogue has no songs of a Subsonic server. Run "
            f"`bandkin fetch subsonic {address or 'URL'}` first."
        )
    return servers.get(address or "") or max(servers.values(), key=lambda songs: len(songs.ids))


def save(songs: Songs, name: str, playlist: Playlist, cache: Path) -> None:
    from bandkin.sources.services.subsonic.playlists import save_playlist

    places = (songs_at(entry.uri or "") for entry in playlist)
    there = [ids for address, ids in places if address == songs.address]
    if not there:
        raise InputError(f"No track on {songs.address} fits, so nothing was saved.")
    if others := len(playlist) - len(there):
        progress.note(f"Left out {others:,} not on {songs.address}")
    save_playlist(songs.address, name, there, cache)
