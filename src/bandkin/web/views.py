"""The routes that answer with more than a query's rows."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response

from bandkin.web import figures, lists
from bandkin.web.answers import Format, answer, as_json, download
from bandkin.web.routes import Asked, asking

router = APIRouter()


@router.get("/info")
def info(ask: Annotated[Asked, asking("info")]) -> Response:
    """The catalogue's sizes, and how many artists each signal covers."""
    found = ask()
    names = "artists", "tracks", "metrics", "is_starter", "next_step", "reference"
    return as_json({name: getattr(found, name) for name in names} | {"signals": found.records()})


@router.get("/progress")
async def running(request: Request) -> Response:
    """The long work that is under way, the latest last."""
    return as_json(tuple(request.app.state.running))


@router.get("/profile")
def profile(ask: Annotated[Asked, asking("profile")]) -> Response:
    """An artist's genres, attributes, metrics and signals."""
    return as_json(ask())


@router.get("/peers")
def peers(ask: Annotated[Asked, asking("peers")], format: Format = "json") -> Response:
    """The artists just above and below one on a metric, or with `all` each of yours."""
    lists.limit_roster(ask)
    return answer(ask(), format, f"{ask.values.get('artist', 'roster')} peers")


@router.get("/standings")
def standings(ask: Annotated[Asked, asking("peers")], format: Format = "json") -> Response:
    """The peers, with the artist's standing on every metric. CSV has the standings alone."""
    found = ask(all=False)
    if format == "csv":
        return answer(found.standings, format, f"{found.artist} percentiles")
    rows = {"peers": found.rows, "standings": found.standings.records()}
    return as_json({"metric": found.metric, "group": found.group} | rows)


@router.get("/report", responses={200: {"content": {"text/html": {}}}})
def report(ask: Annotated[Asked, asking("report")]) -> Response:
    """The one-page report, as a download."""
    lists.limit_roster(ask, ask.values["n"])
    return download(ask(), f"{ask.values.get('artist', 'roster')} report.html", "text/html")


@router.get("/genres")
def genres(
    ask: Annotated[Asked, asking("genres")], all: bool = False, format: Format = "json"
) -> Response:
    """The commonest genres, or those that go with `tag`. With `all`, not only the first `n`."""
    n = sys.maxsize if all else ask.values.get("n", figures.GENRES_ON_A_PAGE)
    return answer(ask(n=n), format, "genres")


@router.get("/playlist")
def playlist(
    ask: Annotated[Asked, asking("playlist")], format: Literal["json", "csv", "m3u8"] = "json"
) -> Response:
    """Tracks like others, a journey, an artist's radio, or a cluster. A track is a title."""
    if format != "m3u8":
        return answer(ask(), format, "playlist")
    with TemporaryDirectory() as folder:
        file = Path(folder, "playlist.m3u8")
        ask(output=file)
        return download(file.read_bytes(), file.name, "audio/x-mpegurl")
