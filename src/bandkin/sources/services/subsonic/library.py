"""A server's songs as tracks. Each file is kept only while it is analysed."""

import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from bandkin import progress
from bandkin.audio.settings import Settings
from bandkin.errors import InputError, MissingDataError, ServiceError
from bandkin.results import counted
from bandkin.sources.music import reader
from bandkin.sources.music.cache import open_cache
from bandkin.sources.music.files import is_audio
from bandkin.sources.music.naming import name_files
from bandkin.sources.music.scan import CRASHED, Scan, examine
from bandkin.sources.music.tags import Credit, Song, describe
from bandkin.sources.records import Batch, Delivery
from bandkin.sources.services.job import Job
from bandkin.sources.services.replies import Entity, entities, text
from bandkin.sources.services.subsonic.addresses import server_address, uri_of
from bandkin.sources.services.subsonic.api import DeclinedError, Server
from bandkin.workers import Crash, run_tasks

_PAGE = 500
# What the server says of a song's file. A change of any means that it is downloaded again.
_STAMP = ("id", "size", "suffix", "duration", "title", "artist", "album", "genre", "year")
_ROOT = Path("/Music")


def collect(job: Job) -> None:
    if len(job.arguments) != 1:
        raise InputError("Give one server, as in `bandkin fetch subsonic http://localhost:4533`.")
    settings = job.options.settings()
    server = Server(server_address(job.arguments[0]), job.http, job.cache)
    with progress.task("Listing the library"):
        songs = {_key(song): song for song in _songs(server) if not song.get("isVideo")}
    if not songs:
        raise MissingDataError(f"{server.address} shows this login no songs. Let it scan first.")
    done, downloads = _analysed(server, songs, settings, job)
    if done.usable:
        summary = f"{counted(len(done.usable), 'song')}, {downloads:,} downloaded"
        job.tell(server.address, "fetched", summary)
        delivery = _delivery(server.address, songs, done, settings, job)
        # Only a run that had an answer for every song may drop those that it did not see.
        if all(row.outcome != "failed" for row in job.report) and not job.failure:
            delivery.is_whole = True
        else:
            delivery.digest = None
        job.deliveries.append(delivery)


def _paged(page_at: Callable[[int], list[Entity]]) -> list[Entity]:
    """Everything in a list, or nothing if the server does not turn its pages."""
    found: dict[str, Entity] = {}
    offset = 0
    while page := page_at(offset):
        before, offset = len(found), offset + len(page)
        found |= {str(it["id"]): it | {"id": str(it["id"])} for it in page if "id" in it}
        if len(found) == before:
            return []
    return list(found.values())


def _songs(server: Server) -> list[Entity]:
    def searched(offset: int) -> list[Entity]:
        counts = {"artistCount": 0, "albumCount": 0, "songCount": _PAGE}
        reply = server.call("search3", query="", songOffset=offset, **counts)
        return entities(reply, "searchResult3", "song")

    def albums(offset: int) -> list[Entity]:
        reply = server.call("getAlbumList2", type="alphabeticalByName", size=_PAGE, offset=offset)
        return entities(reply, "albumList2", "album")

    # Older servers find nothing for an empty query, or refuse it.
    with suppress(DeclinedError):
        if songs := _paged(searched):
            return songs
    replies = (server.call("getAlbum", id=album["id"]) for album in _paged(albums))
    songs = [song for reply in replies for song in entities(reply, "album", "song")]
    return _paged(lambda offset: songs[offset:])


def _key(song: Entity) -> Path:
    """A name for the song's file, here and among the saved scans."""
    stamp = json.dumps([song.get(field) for field in _STAMP]).encode()
    name, suffix = f"subsonic-{hashlib.sha256(stamp).hexdigest()[:32]}", text(song, "suffix")
    is_known = suffix.isalnum() and is_audio(Path(f"{name}.{suffix}"))
    return Path(f"{name}.{suffix}" if is_known else name)


@contextmanager
def _emptied(folder: Path) -> Iterator[Path]:
    """A folder that is emptied first too, of what a killed run has left."""
    with FileLock(folder.with_suffix(".lock")):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _label(song: Entity) -> str:
    return " - ".join(filter(None, [text(song, "artist"), text(song, "title")])) or song["id"]


def _analysed(
    server: Server, songs: Mapping[Path, Entity], settings: Settings, job: Job
) -> tuple[Scan, int]:
    """The usable songs, as far as the server lasted, and how many were downloaded."""

    def downloaded(keys: list[Path], folder: Path) -> Iterator[Path]:
        for key in keys:
            try:
                server.download(songs[key], folder / key)
            except ServiceError as error:
                # One song that the server fails at must not bar the way to the rest.
                if not (isinstance(error, DeclinedError) or server.is_alive()):
                    job.failure = error
                    return
                (folder / key).unlink(missing_ok=True)
                job.tell(_label(songs[key]), "failed", str(error))
            else:
                yield folder / key

    with (
        open_cache(job.cache_folder, settings) as cache,
        _emptied(job.cache_folder / "subsonic-audio") as folder,
    ):
        outcomes = cache.outcomes()
        before = frozenset(outcomes)
        saved = {} if job.options.refresh else {key: cache.file(key, "") for key in songs}
        found = {key: it for key, it in saved.items() if it and (it.problem or it.digest in before)}
        wanted, known = [key for key in songs if key not in found], len(found)
        results = run_tasks(examine, downloaded(wanted, folder), shared=(settings, before))
        with progress.task("Analysing music", len(wanted)) as advance, closing(results):
            for path, result in results:
                advance(1)
                path.unlink()
                if isinstance(result, OSError):
                    raise result
                facts, analysis = CRASHED if isinstance(result, Crash) else result
                cache.save(key := Path(path.name), "", facts, analysis)
                found[key] = facts
                if analysis:
                    outcomes[facts.digest] = analysis.problem

    done = Scan(analysed=sum(not outcomes[digest] for digest in outcomes.keys() - before))
    for key, facts in sorted(found.items()):
        if problem := facts.problem or outcomes[facts.digest]:
            job.tell(_label(songs[key]), "skipped", problem)
        else:
            done.usable[key] = facts
    return done, len(found) - known


def _described(songs: Mapping[Path, Entity], done: Scan) -> dict[Path, Song]:
    """By their own tags, as in a folder; else as the server says; else by their paths."""
    tagged = reader.songs_of(done)
    paths = {key: _ROOT / text(songs[key], "path").lstrip("/") for key in tagged}
    known = {credit.name for song in tagged.values() for credit in song.credits}
    is_all_tagged = all(song.credits for song in tagged.values())
    named = {} if is_all_tagged else name_files(_ROOT, sorted({*paths.values()} - {_ROOT}), known)
    for key, song in tagged.items():
        fields = ("artist", "title", "album", "genre", "year")
        listed = describe({field: [str(songs[key].get(field) or "")] for field in fields})
        if not song.credits and listed.credits:
            song = replace(listed, lyrics=song.lyrics)
        elif not song.credits and (by_path := named.get(paths[key])):
            credits = [Credit(by_path.artist)] if by_path.artist and not song.is_nobodys else []
            title, album = song.title or by_path.title, song.album or by_path.album
            song = replace(song, credits=credits, title=title, album=album)
        tagged[key] = replace(song, title=song.title or listed.title)
    return tagged


def _delivery(
    address: str, songs: Mapping[Path, Entity], done: Scan, settings: Settings, job: Job
) -> Delivery:
    ids = defaultdict(list)
    for key, facts in done.usable.items():
        ids[facts.digest].append(songs[key]["id"])

    def with_uris(batch: Batch) -> Batch:
        tracks = batch["tracks"].drop_columns("path")
        uris = [uri_of(address, ids[digest]) for digest in tracks["audio"].to_pylist()]
        return {**batch, "tracks": tracks.append_column("uri", pa.array(uris))}

    source = "subsonic:" + address.partition("://")[2].replace("/", ":")
    described = _described(songs, done)
    found = reader.delivery_of(source, "service", done, described, {}, settings, job.cache_folder)
    digest = hashlib.sha256(ascii([found.digest, address, ids]).encode()).hexdigest()
    return replace(found, batches=map(with_uris, found.batches), digest=digest)
