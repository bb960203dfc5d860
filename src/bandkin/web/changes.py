"""The routes of the page "Your data", which alone change the catalogue, and need the token."""

import hashlib
import os
import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from bandkin import limits, wording
from bandkin.catalog import QUERIES, uploading
from bandkin.errors import InputError, MissingDataError
from bandkin.options import Parameter
from bandkin.queries.playlists import on_server
from bandkin.queries.workspace import Workspace
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.kinds import KINDS
from bandkin.sources.tables.roles import known_roles
from bandkin.sources.uploads import Upload, saved_name
from bandkin.web.answers import Source, TooLargeError, as_json
from bandkin.web.guard import PRIVATE
from bandkin.web.routes import Asked, asking
from bandkin.web.uploads import chunks

router = APIRouter(prefix=PRIVATE)

T = TypeVar("T")
_Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
_UNLISTED = "The upload does not match its list of files. Choose them again."
_KEPT = "It keeps your corrections from last time; --afresh"
# What the page calls the options of an import.
_FIELDS = {
    "kind": "Holds",
    "date": "Date of the figures",
    "date_order": "Dates",
    "decimal": "Decimal mark",
    "separator": "Separator",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "afresh": "Forget corrections",
}


class _Options(BaseModel):
    """Those of an import's options that name no file and no host."""

    model_config = ConfigDict(extra="forbid")

    kind: _Name | None = None
    columns: dict[_Name, str] = {}
    date: _Name | None = None
    date_order: _Name | None = None
    decimal: _Name | None = None
    separator: _Name | None = None
    encoding: _Name | None = None
    sheet: _Name | None = None
    afresh: bool = False


class _Listed(BaseModel):
    name: _Name
    size: Annotated[int, Field(ge=0)]
    # Seconds since 1970. Undated figures are of this day.
    modified: Annotated[float, Field(ge=0, le=2**33)]
    called: _Name = ""
    options: _Options = _Options()


_LIST = TypeAdapter(list[_Listed])


async def _received(body: AsyncIterator[bytes], folder: Path) -> list[Upload]:
    """Save the files of a body: a line of JSON that lists them, and then their bytes."""
    held = b""
    while b"\n" not in held and len(held) <= limits.UPLOAD_LIST_BYTES:
        if not (chunk := await anext(body, b"")):
            raise InputError(_UNLISTED)
        held += chunk
    line, _, held = held.partition(b"\n")
    if len(line) > limits.UPLOAD_LIST_BYTES:
        raise TooLargeError("These are too many files at once. Add them in parts.")
    try:
        listed = _LIST.validate_json(line)
    except ValidationError:
        raise InputError(_UNLISTED) from None
    uploads = []
    for number, each in enumerate(listed):
        path, left = folder / saved_name(number, each.name), each.size
        with path.open("wb") as file:
            while left:
                if not (held := held or await anext(body, b"")):
                    raise InputError(_UNLISTED)
                written = file.write(held[:left])
                held, left = held[written:], left - written
        os.utime(path, (each.modified, each.modified))
        uploads.append(Upload(each.name, path, ReadOptions(**dict(each.options)), each.called))
    if held or await anext(body, b""):
        raise InputError(_UNLISTED)
    return uploads


def _on_the_page(parameter: Parameter, flag: str, value: str | None) -> str:
    if parameter.name == "columns":
        role = (value or "ROLE").partition("=")[0]
        return "a column's role" if role.isupper() else f'a column set to "{role}"'
    label = f'"{_FIELDS.get(parameter.name, parameter.name)}"'
    return label if value is None or value.isupper() else f'{label} set to "{value}"'


def _worded(text: str) -> str:
    """A message of the command line, for a page that has controls in place of its options."""
    text = re.sub(r"It keeps the options of its last import \(.*\); --afresh", _KEPT, text)
    text = text.replace("`bandkin remove` the file", "remove the source")
    return wording.reworded(QUERIES["import_"].parameters.values(), _on_the_page, text)


async def _with_uploads(
    work: Callable[[Workspace, Sequence[Upload]], T], workspace: Workspace, request: Request
) -> T:
    """Nothing is read until all has arrived, and no file outlasts the request."""
    with TemporaryDirectory(prefix="bandkin-") as private:
        # A playlist's relative paths then start from a folder that is taken for no artist's.
        folder = Path(private, "music").resolve()
        folder.mkdir()
        uploads = await _received(chunks(request, limits.UPLOAD_BYTES), folder)
        try:
            return await run_in_threadpool(work, workspace, uploads)
        except InputError as error:
            raise InputError(_worded(str(error))) from None


@router.post("/preview")
async def preview(catalog: Source, request: Request) -> Response:
    found = await _with_uploads(uploading.preview, catalog._workspace, request)
    for each in found:
        each.notes, each.error = list(map(_worded, each.notes)), each.error and _worded(each.error)
    return as_json({"sources": found, "roles": sorted(known_roles()), "kinds": list(KINDS)})


@router.post("/import")
async def import_(catalog: Source, request: Request) -> Response:
    summary = await _with_uploads(uploading.import_uploads, catalog._workspace, request)
    doubts = [asdict(each) for each in summary.doubts]
    doubts += [
        {"name": name, "other": other, "joined": True, "why": "they are spelled differently"}
        for name, other in summary.joins
    ]
    # The page has buttons for what these notes give commands for.
    notes = [_worded(note) for note in summary.notes if not _is_on_joins(note)]
    shown = {"title": summary.title, "sources": summary.rows, "notes": notes}
    return as_json(shown | {"doubts": doubts})


def _is_on_joins(note: str) -> bool:
    return "`bandkin alias " in note or " more doubts, " in note


@router.get("/sources")
def sources(catalog: Source) -> Response:
    workspace = catalog._workspace
    return as_json(workspace.stored().facts.sources.listed if workspace.exists else [])


@router.post("/remove")
def remove(catalog: Source, source: str, dry_run: bool = True) -> Response:
    removal = uploading.remove_listed(catalog._workspace, source, dry_run=dry_run)
    return as_json({"counts": removal.rows[0].counts, "notes": removal.notes})


@router.post("/alias")
def alias(catalog: Source, name: str, other: str, part: bool = False) -> Response:
    catalog.alias(name, other, part=part)
    return as_json({})


@router.post("/playlist")
def save_playlist(ask: Annotated[Asked, asking("playlist")]) -> Response:
    """Save a mix on the user's Subsonic server, under its title."""
    songs, mix = on_server.songs_of(ask.workspace.stored()), ask()
    on_server.save(songs, mix.title, mix, ask.workspace.cache)
    return as_json({"name": mix.title})


def state(catalog: Source) -> Response:
    """A text that changes whenever the answers may, as after an import."""
    try:
        facts = sorted(catalog._index().fingerprints.items())
    except MissingDataError:
        facts = []
    return as_json({"state": hashlib.sha256(repr(facts).encode()).hexdigest()[:16]})
