"""The routes of the pages that list artists and tracks, and the music that they play."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from bandkin import limits, progress
from bandkin.charts.peers import roster_figures
from bandkin.errors import InputError
from bandkin.names.countries import country_name
from bandkin.queries.playlists import m3u
from bandkin.queries.playlists.finding import file_key, file_of
from bandkin.web.activity import Watcher
from bandkin.web.answers import Source, answer, as_json, download
from bandkin.web.plotting import with_figures
from bandkin.web.routes import Asked, asking

router = APIRouter()

# An imported table can give a track any path, so only files of these kinds are ever sent.
_AUDIO_TYPES = {
    ".aac": "audio/aac",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".oga": "audio/ogg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".webm": "audio/webm",
}


def _audio_type(path: str | None) -> str | None:
    return _AUDIO_TYPES.get(Path(path).resolve().suffix.lower()) if path else None


def _explained(ask: Asked) -> dict[str, Any]:
    """A query's rows, with all that its command would print around them."""
    watcher = Watcher(ask.request.app.state.running)
    with progress.listening(watcher):
        found = ask()
    rows = found.records()
    for row in rows:
        if row.get("country"):
            row["country"] = country_name(row["country"])
    notes = list(dict.fromkeys(watcher.notes))
    return {"title": found.title, "rows": rows, "notes": notes, "footer": found.footer}


@router.get("/similar/explained")
def similar(ask: Annotated[Asked, asking("similar")]) -> Response:
    """Similar artists, with what the filters left out and what a description was taken to mean."""
    return as_json(_explained(ask))


@router.get("/discover/explained")
def discover(ask: Annotated[Asked, asking("discover")]) -> Response:
    """Artists that you lack, with what the filters left out."""
    return as_json(_explained(ask))


def limit_roster(ask: Asked, rows_each: int = 1) -> None:
    if not ask.values.get("all"):
        return
    index, most = ask.workspace.index(), limits.EXPLORER_ROSTER // rows_each
    if (count := int(index.mine.sum()) or len(index.mine)) > most:
        raise InputError(
            f"The explorer does this for up to {most:,} artists, not {count:,}. "
            "The `bandkin peers` and `bandkin report` commands take more."
        )


@router.get("/peers/chart")
def roster_chart(ask: Annotated[Asked, asking("peers")]) -> Response:
    """Each of your artists that has a figure, with a Plotly figure for each ranked metric."""
    ask.values.update(all=True)
    limit_roster(ask)
    found = ask()
    rows = [row for row in found.records() if row["value"] is not None]
    drawn = list(dict.fromkeys(row["metric"] for row in rows if row["rank"]))
    return with_figures(lambda: roster_figures(found), rows=rows, drawn=drawn)


@router.get("/mix")
def mix(
    ask: Annotated[Asked, asking("playlist")], format: Literal["json", "csv", "m3u8"] = "json"
) -> Response:
    """A playlist, with the `key` of each track that plays. M3U8 has those of it with a file."""
    if format == "json":
        explained = _explained(ask)
        for row in explained["rows"]:
            row["key"] = file_key(row["path"]) if _audio_type(row["path"]) else None
        return as_json(explained)
    found = ask()
    if format == "csv":
        return answer(found, format, found.title)
    return download(m3u.as_text(found), f"{found.title}.m3u8", "audio/x-mpegurl")


@router.get("/audio", responses={200: {"content": {"audio/*": {}}}})
def audio(catalog: Source, key: Annotated[str, Query(pattern="^[0-9a-f]{24}$")]) -> Response:
    """The music of the track that has this `key` in a mix."""
    path = file_of(catalog._workspace.index().subjects, key)
    if not (path and _audio_type(path) and Path(path).is_file()):
        raise InputError("No track has this music file any more. Make the mix again.")
    return FileResponse(path, media_type=_audio_type(path))
