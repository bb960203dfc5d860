"""Writing files so that an interruption never leaves half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ASIDE_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path beside `path` to write to, which takes its place if nothing goes wrong."""
    if path.exists() and not path.is_file():
        # A pipe or device cannot be replaced, and a folder fails on being opened.
        yield path
        return
    path = path.resolve()
    aside = path.with_name(f".{path.name}.{os.urandom(4).hex()}{ASIDE_SUFFIX}")
    try:
        yield aside
        with aside.open("rb+") as written:
            os.fsync(written.fileno())
        aside.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(aside)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            aside.unlink()
