"""Libraries and playlists in XML, read a record at a time so that memory stays small."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.libraries.contract import Rows
from bandkin.sources.libraries.exports import players
from bandkin.sources.libraries.playlists import beside
from bandkin.sources.libraries.rows import Records

# Elements from the root down, of which the last is complete.
Branch = tuple[Element, ...]

# The elements of one chunk fit in the processor's cache.
_CHUNK_BYTES = 1 << 15
_ROOT = re.compile(rb"<(plist|NML|DJ_PLAYLISTS|playlist)[\s>]")
# Players copy these from tags, although XML forbids them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
# Apple lists these as playlists too.
_NO_PLAYLIST = {"Master", "Distinguished Kind", "Folder"}


class _PrologEndsError(Exception):
    """Stops a parser at the first element."""


def _past(file: str, limit: str) -> InputError:
    return InputError(f"{file} has {limit}, which is the limit for XML. Export it again, in parts.")


def _refuse_declarations(data: bytes, file: str) -> None:
    """Entities and default attributes can make a small file stand for a vast one."""

    def refuse(*_: object) -> None:
        raise InputError(
            f"{file} declares entities or attributes, which XML from a player never does and "
            "bandkin does not read. Export it again."
        )

    def stop(*_: object) -> None:
        raise _PrologEndsError

    parser = expat.ParserCreate("utf-8")
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.StartElementHandler = stop
    with suppress(_PrologEndsError, expat.ExpatError):
        parser.Parse(data[: limits.XML_RECORD_BYTES].translate(None, _CONTROLS).lstrip())


def _branches(data: bytes, file: str, is_record: Callable[[Branch], bool]) -> Iterator[Branch]:
    """In order, each record and each childless element outside one. They are then forgotten."""

    def finished(above: Branch, is_open: bool) -> Iterator[Branch]:
        if len(above) > limits.NESTING_DEPTH:
            raise _past(file, f"more than {limits.NESTING_DEPTH} levels")
        children = above[-1][:]
        del above[-1][: len(children) - is_open]
        for child in children:
            branch, may_grow = (*above, child), is_open and child is children[-1]
            if len(child) and not is_record(branch):
                yield from finished(branch, may_grow)
            elif not may_grow:
                yield branch

    builder = TreeBuilder()
    top = builder.start("", {})
    parser, waiting = XMLParser(target=builder, encoding="utf-8"), 0
    try:
        for at in range(data.index(b"<"), len(data), _CHUNK_BYTES):
            parser.feed(data[at : at + _CHUNK_BYTES].translate(None, _CONTROLS))
            waiting += _CHUNK_BYTES
            for branch in finished((top,), True):
                waiting = 0
                yield branch[1:]
            if waiting > limits.XML_RECORD_BYTES:
                raise _past(file, f"a track or a text of over {limits.XML_RECORD_BYTES:,} bytes")
        parser.close()
    except ParseError as error:
        raise InputError(f"{file} is damaged or cut short ({error}). Export it again.") from None
    yield from (branch[1:] for branch in finished((top,), False))


def _members(file: str) -> Records:
    return Records(players.MEMBERS, file, limits.PLAYLIST_ENTRIES)


def _apple(data: bytes, file: str) -> list[Records]:
    tracks, members = Records(players.APPLE_XML, file), _members(file)
    playlist, key, about = None, "", dict[str, str | None]()

    def is_record(branch: Branch) -> bool:
        return len(branch) > 6 or (len(branch) == 5 and branch[3].tag == "dict")

    for branch in _branches(data, file, is_record):
        last = branch[-1]
        if len(branch) == 4 and last.tag == "dict":
            # <true/> has no text.
            texts = [each.text or (each.tag == "true" and "true") or "" for each in last]
            tracks.add(dict(zip(texts[::2], texts[1::2], strict=False)))
        elif len(branch) == 5:
            if branch[3] is not playlist:
                playlist, about = branch[3], {}
            if last.tag == "key":
                key = last.text or ""
            elif last.tag != "false":
                about[key] = last.text
        elif len(branch) == 6 and _NO_PLAYLIST.isdisjoint(about):
            members.add({"playlist": about.get("Name"), "id": last.findtext("integer")})
    return [tracks, members]


def _traktor(data: bytes, file: str) -> list[Records]:
    tracks, members = Records(players.TRAKTOR, file), _members(file)
    for *above, entry in _branches(data, file, lambda branch: branch[-1].tag == "ENTRY"):
        if entry.tag != "ENTRY" or len(above) < 2:
            continue
        fields = {f"{part.tag}.{name}": text for part in entry for name, text in part.items()}
        name = above[-2].get("NAME", "")
        if above[-1].tag == "COLLECTION":
            tracks.add(entry.attrib | fields)
        elif name not in ("_LOOPS", "_RECORDINGS"):
            members.add({"playlist": name, "id": fields.get("PRIMARYKEY.KEY")})
    return [tracks, members]


def _rekordbox(data: bytes, file: str) -> list[Records]:
    tracks, members, ids = Records(players.REKORDBOX_XML, file), _members(file), {}
    for *above, track in _branches(data, file, lambda branch: branch[-1].tag == "TRACK"):
        if track.tag == "TRACK" and above[-1].tag == "COLLECTION":
            tracks.add(track.attrib)
            ids[track.get("Location")] = track.get("TrackID")
        elif track.tag == "TRACK":
            key = track.get("Key")
            members.add({"playlist": above[-1].get("Name"), "id": ids.get(key, key)})
    return [tracks, members]


def _xspf(data: bytes, file: str) -> list[Records]:
    def name(element: Element) -> str:
        return element.tag.rpartition("}")[2]

    tracks = Records(players.PLAYLIST, file)
    for *_, track in _branches(data, file, lambda branch: name(branch[-1]) == "track"):
        if name(track) == "track":
            fields = {name(part): (part.text or "").strip() for part in reversed(track)}
            if (location := fields.get("location")) and ":" not in location:
                fields["location"] = beside(file, unquote(location))
            tracks.add(fields)
    return [tracks]


_READERS = {b"plist": _apple, b"NML": _traktor, b"DJ_PLAYLISTS": _rekordbox, b"playlist": _xspf}


def is_library(head: bytes) -> bool:
    return head.lstrip()[:1] == b"<" and _ROOT.search(head) is not None


def read_markup(data: bytes, file: str) -> list[Rows]:
    """XML in UTF-8 that `is_library`."""
    _refuse_declarations(data, file)
    root = _ROOT.search(data)
    # Elements form no cycles, and looking for some among millions would double the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return [records.rows() for records in _READERS[root[1]](data, file)] if root else []
    finally:
        if was_collecting:
            gc.enable()
