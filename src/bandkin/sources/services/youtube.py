"""YouTube, or any site that yt-dlp knows: audio downloaded, then analysed as a music folder is."""

import hashlib
import logging
import os
import re
import socket
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bandkin.errors import InputError, ServiceError
from bandkin.names.songs import TITLE_DASH
from bandkin.progress import tracked
from bandkin.results import counted
from bandkin.sources.music.reader import read_files
from bandkin.sources.services.client import RefusedError, RetryableError, asked_wait
from bandkin.sources.services.hosts import Host, is_web_address
from bandkin.sources.services.job import Job
from bandkin.sources.services.replies import Entity, entities, listed, text
from bandkin.sources.tables.lists import read_columns

HOST = Host(
    name="YouTube", address="https://www.youtube.com", variables=("BANDKIN_YOUTUBE_URL",), pause=1.0
)
TERMS = "Downloaded audio belongs to its rights holders."

_OWN_HOSTS = re.compile(r"(?:[\w-]+\.)*(?:youtube\.com|youtube-nocookie\.com|youtu\.be)")
_CHANNEL_SUFFIX = re.compile(r" - Topic$|VEVO$")
_VIDEO_LABEL = re.compile(
    r" *[(\[](?:official|lyrics?|audio|music video|HD|4K)\b[^)\]]*[)\]]", re.I
)
# A channel lists its tabs, and they its videos.
_DEEPEST_LIST = 2
_FAILURES_TO_STOP = 3


@dataclass(frozen=True)
class _Wanted:
    link: str
    artist: str = ""
    title: str = ""


def collect(job: Job) -> None:
    wanted = list(dict.fromkeys(_wanted(job)))
    if not wanted:
        raise InputError("Give links to videos or playlists, or a table of artist and link.")
    downloader = _Downloader(job)
    files = {
        Path(audio["path"]).absolute(): _credit(each, audio)
        for each in tracked("Downloading", wanted)
        for audio in downloader.audio(each.link)
    }
    if downloader.errors:
        first, others = downloader.errors[0], len(downloader.errors) - 1
        rest = f" {counted(others, 'other link')} failed too." if others else ""
        job.failure = ServiceError(first + rest)
    if files:
        delivery = read_files(files, job.options.settings(), job.cache_folder, "youtube")
        if sum(delivery.skipped.values()) >= len(files):
            raise InputError(f"No download can be analysed. {' '.join(delivery.understood[1:])}")
        job.deliveries.append(replace(delivery, terms=TERMS))


def _wanted(job: Job) -> Iterator[_Wanted]:
    artist = job.options.artist or ""
    for argument in job.arguments:
        if is_web_address(argument):
            yield _Wanted(argument, artist)
        elif Path(argument).is_file():
            for link, name, title in read_columns(argument, "link", optional=("artist", "title")):
                if is_web_address(link):
                    yield _Wanted(link, name or artist, title)
                elif link:
                    raise InputError(f'"{link}" in {argument} must start with https://.')
        else:
            raise InputError(f'"{argument}" is neither a link starting with https:// nor a file.')


def _credit(wanted: _Wanted, audio: Entity) -> tuple[list[str], str]:
    """The artists and the title: the user's word first, then the site's, then "Artist - Title"."""
    title = _VIDEO_LABEL.sub("", audio["title"]) or audio["title"]
    artists = [wanted.artist] if wanted.artist else audio["artists"]
    before, *after = TITLE_DASH.split(title, maxsplit=1)
    if after and (not artists or artists[0].casefold() in before.casefold()):
        artists, title = artists or [before], after[0]
    channel = _CHANNEL_SUFFIX.sub("", audio["channel"])
    return artists or ([channel] if channel else []), wanted.title or title


def _videos(found: Entity) -> Iterator[Entity]:
    """A video, or all in a list. A channel comes as a list of lists, one for each tab."""
    if "entries" not in found:
        yield found
    for entry in entities(found, "entries"):
        yield from _videos(entry)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


class _Downloader:
    def __init__(self, job: Job) -> None:
        try:
            import yt_dlp
        except ImportError:
            raise InputError('This needs yt-dlp: pip install "bandkin[youtube]"') from None
        self._yt_dlp = yt_dlp
        self._job = job
        self._client = job.client(HOST)
        self._folder = (job.options.output or job.folder / "downloads").absolute()
        self._failures_in_a_row = 0
        self.errors: list[str] = []

    def audio(self, link: str, depth: int = 0) -> Iterator[Entity]:
        """The files for a link to a video or a list. A link that fails is reported."""
        if self._failures_in_a_row >= _FAILURES_TO_STOP:
            self._job.tell(link, "skipped", "the site is not answering")
            return
        try:
            found = self._saved(link)
        except ServiceError as error:
            is_refusal = isinstance(error, RefusedError)
            self._failures_in_a_row += not is_refusal
            self._job.tell(link, "failed", str(error))
            # Most long playlists hold a video that is gone.
            if not (is_refusal and depth):
                self.errors.append(f"{link}: {error}")
            return
        for audio in found["files"]:
            self._job.tell(link, "fetched", audio["path"])
            yield audio
        if not found["files"] and not found["links"]:
            self._job.tell(link, "not found")
        if found["links"] and depth < _DEEPEST_LIST:
            for entry in tracked("Downloading a list", found["links"][: self._job.options.limit]):
                yield from self.audio(entry, depth + 1)

    def _saved(self, link: str) -> Entity:
        request = [link, str(self._folder)]
        saved = self._job.cache.load(request)
        if saved is None or not all(Path(each["path"]).exists() for each in saved.value["files"]):
            found = self._client.persist(lambda: self._download(link))
            self._failures_in_a_row = 0
            saved = self._job.cache.save(request, found, lasting=not found["links"])
        return saved.value

    def _download(self, link: str) -> Entity:
        """The files that a link gave, and the links that it lists."""
        is_own = _OWN_HOSTS.fullmatch(urlsplit(link).hostname or "")
        address = HOST.locate(link) if is_own and HOST.variable else link
        self._client.take_turn()
        try:
            with self._yt_dlp.YoutubeDL(self._settings(link)) as downloader:
                found = downloader.extract_info(address) or {}
        except self._yt_dlp.utils.YoutubeDLError as error:
            raise self._explained(error, address) from None
        entries = list(_videos(found))
        files = [
            {
                "path": download["filepath"],
                # As far as the site tells.
                "artists": list(filter(None, map(text, listed(entry, "artists")))),
                "title": text(entry, "track") or text(entry, "title"),
                "channel": text(entry, "channel") or text(entry, "uploader"),
            }
            for entry in entries
            for download in entities(entry, "requested_downloads")
            if text(download, "filepath")
        ]
        links = [text(each, "url") for each in entries if text(each, "_type").startswith("url")]
        return {"files": files, "links": list(dict.fromkeys(filter(is_web_address, links)))}

    def _settings(self, link: str) -> dict[str, Any]:
        # Outside YouTube an id may be only a file's name, which two links can share.
        mark = hashlib.blake2b(link.encode(), digest_size=4).hexdigest()
        return {
            "format": "bestaudio/best",
            "paths": {"home": str(self._folder)},
            "outtmpl": f"%(title).120B [{mark}%(playlist_index&-{{}}|)s].%(ext)s",
            "noplaylist": True,
            "extract_flat": "in_playlist",
            "match_filter": self._yt_dlp.utils.match_filter_func("!is_live"),
            # Repairs would need ffmpeg, and the decoders do not need them.
            "fixup": "never",
            "js_runtimes": {"deno": {}, "node": {}},
            "cachedir": str(self._job.cache_folder / "yt-dlp"),
            "cookiefile": os.environ.get("BANDKIN_YOUTUBE_COOKIES") or None,
            "socket_timeout": HOST.patience,
            # Its errors arrive as exceptions too, and its chatter does not belong in the output.
            "logger": logging.Logger("yt-dlp", logging.CRITICAL),
            "noprogress": True,
            "color": "never",
        }

    def _explained(self, error: Exception, address: str) -> Exception:
        """yt-dlp's error as a `RetryableError` if it may pass, or else as a refusal."""
        errors = self._yt_dlp.networking.exceptions
        causes = list(_causes(error))
        for cause in causes:
            if isinstance(cause, errors.HTTPError) and (cause.status == 429 or cause.status >= 500):
                wait = asked_wait(cause.response.headers)
                return RetryableError(f"is busy or failing (HTTP {cause.status})", wait=wait)
            if isinstance(cause, ConnectionRefusedError | socket.gaierror):
                return self._client.unreachable(urlsplit(address).hostname or "", cause)
        # A transfer that breaks is reported in these words, without its cause.
        if "Got error" in str(error) or any(isinstance(c, errors.TransportError) for c in causes):
            return RetryableError("keeps dropping the connection")
        reason = str(error).removeprefix("ERROR: ").splitlines()[0].partition(" (caused by")[0]
        return RefusedError(f"{reason.rstrip('.')}. Check the link, or update yt-dlp.", 0)
