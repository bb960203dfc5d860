"""Spotify: a link's tracks and credits, with whatever features, genres and metrics are open."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bandkin import progress
from bandkin.errors import InputError
from bandkin.names.identity import names_nobody
from bandkin.sources.records import Batch, BatchBuilder
from bandkin.sources.services.cache import Saved
from bandkin.sources.services.job import Harvest, Job, Subject, counted, tracked
from bandkin.sources.services.replies import Entity, dig, entities, listed, number, text
from bandkin.sources.services.spotify_api import SpotifyApi
from bandkin.sources.tables.kinds import FEATURES

TERMS = "Spotify: its Developer Policy forbids analysing its content and training models on it."

_LINK = re.compile(
    r"(?:spotify:(?:user:[^:]+:)?|\S*/)(playlist|artist|album|track)[:/]([0-9A-Za-z]+)/?(?:[?#]\S*)?"
)
_METRICS = {"followers": ("followers", "total"), "popularity": ("popularity",)}


@dataclass
class _Listing:
    """What one link leads to."""

    kind: str
    id: str
    name: str
    tracks: list[Entity] = field(default_factory=list)
    # Episodes, and entries whose track is gone.
    left_out: int = 0

    def add(self, entries: Iterable[object], album: Entity | None = None) -> None:
        for entry in entries:
            is_track = text(entry, "name") and text(entry, "type") in ("track", "")
            if is_track and isinstance(entry, dict):
                self.tracks.append(entry | {"album": album} if album else entry)
            else:
                self.left_out += 1


def collect(job: Job) -> Harvest:
    links = list(dict.fromkeys(map(_parse_link, job.arguments)))
    subjects = [] if links else [each for each in job.artists() if "spotify" in each.ids]
    if not links and not subjects:
        raise InputError("No artist here has a Spotify id. Give a playlist's or an artist's link.")
    harvest, api = Harvest("spotify"), SpotifyApi(job)
    listings = [_listing(api, *link) for link in links]
    tracks = [track for listing in listings for track in listing.tracks]

    by_id = {text(track, "id"): track for track in tracks if text(track, "id")}
    features = api.look_up("audio-features", list(by_id), at_once=100)
    artist_ids = [
        *(subject.ids["spotify"] for subject in subjects),
        *(listing.id for listing in listings if listing.kind == "artist"),
        *(text(artist, "id") for track in tracks for artist in entities(track, "artists")),
    ]
    artists = api.look_up("artists", list(dict.fromkeys(filter(None, artist_ids))), at_once=50)

    harvest.deliver([_artist_batch(job, artists)], terms=TERMS)
    # As a source of their own, features outlive a later fetch by an app that has lost them.
    harvest.deliver([_feature_batch(job, by_id, features)], terms=TERMS, part="features")
    for listing in listings:
        batch = _track_batch(job, listing)
        harvest.deliver([batch], terms=TERMS, part=f"{listing.kind}:{listing.id}")
        detail = counted(len(listing.tracks), "track")
        if listing.left_out:
            detail += f"; episodes and removed tracks left out: {listing.left_out:,}"
        harvest.tell(listing.name, "fetched", detail)
    for subject in subjects:
        harvest.tell(subject.name, "fetched" if subject.ids["spotify"] in artists else "not found")
    _note_gaps(bool(by_id), features, artists)
    return harvest


def _parse_link(link: str) -> tuple[str, str]:
    if match := _LINK.fullmatch(link.strip()):
        return match[1], match[2]
    raise InputError(
        f'"{link}" is no Spotify link. Give one such as https://open.spotify.com/playlist/…, '
        "of a playlist, artist, album or track."
    )


def _listing(api: SpotifyApi, kind: str, id: str) -> _Listing:
    path = f"/v1/{kind}s/{id}"
    if kind == "playlist":
        return _playlist(api, path, id)
    if (entry := api.get(path).value) is None:
        raise InputError(f"Spotify has no {kind} {id}. Check the link.")
    listing = _Listing(kind, id, text(entry, "name") or id)
    if kind == "track":
        listing.add([entry])
        return listing
    albums = [entry]
    if kind == "artist":
        page = api.get_if_allowed(f"{path}/albums", include_groups="album,single", limit=10)
        albums = list(api.items(page and page.value))
    for album in tracked("Spotify's albums", [each for each in albums if text(each, "id")]):
        page = api.get(f"/v1/albums/{album['id']}/tracks", limit=50)
        listing.add(api.items(page.value), album)
    return listing


def _playlist(api: SpotifyApi, path: str, id: str) -> _Listing:
    # Apps from before February 2026 may have only the older path.
    page = api.get_if_allowed(f"{path}/items", limit=50)
    page = page or api.get_if_allowed(f"{path}/tracks", limit=50)
    # Asked once more, a refusal is raised with its reason.
    page = page or api.get(f"{path}/items", limit=50)
    if page.value is None:
        raise InputError(
            f"Spotify shows no playlist {id} to this app. Check the link; for a private playlist "
            "or one of Spotify's own, export it with Exportify and `bandkin import` the file."
        )
    about = api.get_if_allowed(path)
    listing = _Listing("playlist", id, text(about and about.value, "name") or id)
    listing.add(dig(entry, "item") or dig(entry, "track") for entry in api.items(page.value))
    return listing


def _subject(job: Job, id: str, name: str) -> Subject:
    return job.known.with_id("spotify", id) or Subject(name, {"spotify": id})


def _add_track(batch: BatchBuilder, job: Job, track: Entity) -> int:
    artists = [
        # A local file's artist is whatever its tags say, and may be several.
        _subject(job, text(artist, "id"), name).row_in(batch)
        if text(artist, "id")
        else batch.artist(name, role="credit")
        for artist in entities(track, "artists")
        if not names_nobody(name := text(artist, "name"))
    ]
    id, year = text(track, "id"), text(track, "album", "release_date")[:4]
    milliseconds = number(track, "duration_ms")
    return batch.track(
        dict.fromkeys(artists),
        title=text(track, "name"),
        album=text(track, "album", "name") or None,
        uri=f"spotify:track:{id}" if id else None,
        isrc=text(track, "external_ids", "isrc") or None,
        year=int(year) if year.isdecimal() and int(year) else None,
        popularity=number(track, "popularity") if id else None,
        seconds=milliseconds / 1000 if milliseconds else None,
    )


def _track_batch(job: Job, listing: _Listing) -> Batch:
    batch = BatchBuilder()
    for track in listing.tracks:
        row = _add_track(batch, job, track)
        if listing.kind == "playlist":
            batch.add("track_tags", track=row, tag=listing.name, kind="playlist")
    return batch.build()


def _feature_batch(job: Job, tracks: Mapping[str, Entity], features: Mapping[str, Saved]) -> Batch:
    batch = BatchBuilder()
    for id in filter(features.__contains__, tracks):
        row = _add_track(batch, job, tracks[id])
        for feature in FEATURES:
            if (value := number(features[id].value, feature)) is not None:
                batch.add("track_features", track=row, feature=feature, value=value)
    return batch.build()


def _artist_batch(job: Job, artists: Mapping[str, Saved]) -> Batch:
    batch = BatchBuilder()
    for id, reply in artists.items():
        if names_nobody(name := text(reply.value, "name")):
            continue
        row = _subject(job, id, name).row_in(batch)
        for genre in filter(None, map(text, listed(reply.value, "genres"))):
            batch.add("tags", artist=row, tag=genre)
        for metric, keys in _METRICS.items():
            if (value := number(reply.value, *keys)) is not None:
                batch.add("metrics", artist=row, metric=metric, value=value, date=reply.day)
    return batch.build()


def _note_gaps(
    has_tracks: bool, features: Mapping[str, Saved], artists: Mapping[str, Saved]
) -> None:
    if has_tracks and not features:
        progress.note(
            "Spotify gives this app no audio features; the rest is kept. To get features, "
            "`bandkin import` a playlist export that has them (Exportify), or the audio files."
        )
    if (has_tracks or artists) and not any(dig(each.value, "genres") for each in artists.values()):
        progress.note("Spotify gave no genres. `bandkin fetch all` finds them elsewhere.")
