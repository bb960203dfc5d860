"""A dataclass of arrays as one memory-mapped file. Nothing in the file is ever executed.

The layout is an 8-byte length, a JSON header that mirrors the dataclass, and the arrays. Fields
may be arrays, JSON values, dataclasses, and lists, string-keyed dicts and optionals of those.
"""

import dataclasses
import json
import math
import mmap
import os
import time
import zlib
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from bandkin.arrays import Array
from bandkin.files import replacing

T = TypeVar("T")

_ALIGNMENT = 64
_field_types = cache(get_type_hints)


def _padding(size: int) -> bytes:
    return b" " * (-size % _ALIGNMENT)


def save(path: Path, value: Any) -> None:
    """Write `value` so that the file appears whole or not at all."""
    chunks: list[Any] = []
    size = 0

    def describe(item: Any) -> Any:
        nonlocal size
        if isinstance(item, np.ndarray):
            if item.dtype.hasobject:
                raise TypeError("arrays of objects cannot be memory-mapped")
            place = {"dtype": item.dtype.str, "shape": item.shape, "start": size}
            chunks.extend(
                [np.ascontiguousarray(item).ravel().view(np.uint8), _padding(item.nbytes)]
            )
            size += item.nbytes + len(chunks[-1])
            return place
        if dataclasses.is_dataclass(item):
            return {f.name: describe(getattr(item, f.name)) for f in dataclasses.fields(item)}
        if isinstance(item, dict):
            return {key: describe(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [describe(inner) for inner in item]
        return item.item() if isinstance(item, np.generic) else item

    tree = describe(value)
    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    # Any later write moves the file's time, and only then is the checksum worth reading.
    written = int(time.time()) - 1
    header = json.dumps({"tree": tree, "size": size, "crc": checksum, "written": written}).encode()
    header += _padding(8 + len(header))
    with replacing(path) as aside:
        with aside.open("wb") as file:
            file.writelines([len(header).to_bytes(8, "little"), header, *chunks])
        os.utime(aside, (written, written))


def load(path: Path, kind: type[T]) -> T | None:
    """Map a file back into a `kind`, or give None if it is missing, damaged or of another shape."""
    try:
        with path.open("rb") as file:
            modified = os.fstat(file.fileno()).st_mtime
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        body_start = 8 + int.from_bytes(mapped[:8], "little")
        header = json.loads(mapped[8:body_start])
        body = np.frombuffer(mapped, np.uint8, offset=body_start)
        if len(body) != header["size"]:
            return None
        if modified != header["written"] and zlib.crc32(body.data) != header["crc"]:
            return None
        return _restore(header["tree"], kind, body)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _restore(tree: Any, kind: Any, body: Array) -> Any:
    if not isinstance(tree, dict | list):
        return tree
    arguments = get_args(kind)
    if type(None) in arguments:
        return _restore(tree, arguments[0], body)
    if isinstance(tree, list):
        return [_restore(item, arguments[0], body) for item in tree]
    if get_origin(kind) is dict:
        return {key: _restore(item, arguments[1], body) for key, item in tree.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = _field_types(kind).items()
        return kind(**{name: _restore(tree[name], inner, body) for name, inner in fields})
    dtype, start = np.dtype(tree["dtype"]), tree["start"]
    end = start + math.prod(tree["shape"]) * dtype.itemsize
    return body[start:end].view(dtype).reshape(tree["shape"])
