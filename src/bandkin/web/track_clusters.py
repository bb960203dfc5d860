"""Clusters of tracks for a page, and files of the very clusters that it shows."""

import secrets
from dataclasses import asdict
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response

from bandkin.charts.tracks import tracks_figures
from bandkin.errors import InputError, MissingDataError
from bandkin.queries.clusters.track_space import measured_playlists
from bandkin.queries.playlists import by_sound, excluding, m3u
from bandkin.queries.playlists.picking import Picker
from bandkin.web.answers import Source, answer, as_json, download
from bandkin.web.plotting import with_figures
from bandkin.web.routes import Asked, asking

router = APIRouter(prefix="/clusters/tracks")

# The latest clusterings shown are held. Asking again after an import would give other clusters.
_MOST_HELD = 16


@router.get("/playlists")
def playlists(catalog: Source) -> Response:
    """The imported files and named playlists that can be clustered, with their sizes."""
    found = measured_playlists(catalog._workspace.subjects().facts)
    return as_json([{"playlist": name, "tracks": size} for name, size in found.items()])


@router.get("/chart")
def chart(ask: Annotated[Asked, asking("clusters_tracks")], request: Request) -> Response:
    """The clusters, with figures of their means, the elbow and the histograms, and a `key`."""
    found, held, key = ask(members=False), request.app.state.clusterings, secrets.token_hex(8)
    held[key] = found
    for old in list(held)[:-_MOST_HELD]:
        held.pop(old, None)
    has_file = np.diff(found.facts.tracks.paths.offsets)[found.space.tracks] > 0
    files = np.bincount(found.clusters.of_rows, has_file).astype(int).tolist()
    rows = [asdict(row) | {"files": files[row.cluster]} for row in found.summaries]
    return with_figures(lambda: tracks_figures(found), title=found.title, rows=rows, key=key)


@router.get("/shown")
def shown(
    request: Request,
    key: Annotated[str, Query(description="As `chart` gave it.")],
    cluster: Annotated[int | None, Query(description="Without it, a CSV of all tracks.")] = None,
    format: Literal["csv", "m3u8"] = "csv",
) -> Response:
    """A whole cluster as `chart` showed it, under its name, whatever has been imported since."""
    found = request.app.state.clusterings.get(key)
    if found is None:
        raise InputError("These clusters are no longer held. Reload the page, and save again.")
    if cluster is None:
        return answer(found.by_track(), "csv", found.title)
    local = format == "m3u8"
    allowed = excluding.candidates(found.facts, playlist=None, local=local)
    picker = Picker(found.facts, allowed, n=1, per_artist=1, local=local)
    playlist = by_sound.of_cluster(found.space, found.clusters, cluster, picker, whole=True)
    if not playlist:
        raise MissingDataError("None of its music files can be found. Import them again.")
    name = found.clusters.label(cluster)
    if local:
        return download(m3u.as_text(playlist), f"{name}.m3u8", "audio/x-mpegurl")
    return answer(playlist, format, name)
