"""The starter catalogue, built on first use in the user's cache folder."""

import zlib
from pathlib import Path

from bandkin.files import user_cache
from bandkin.sources import starter
from bandkin.store import location, schema


def starter_catalog() -> Path:
    """The folder of a catalogue that holds the starter and nothing else."""
    content = zlib.crc32(b"".join(path.read_bytes() for path in starter.FILES))
    folder = user_cache() / f"starter-{len(schema.STEPS)}-{content:08x}"
    if not location.stamp(folder):
        from bandkin.sources.dispatch import read_path
        from bandkin.sources.options import ReadContext, ReadOptions
        from bandkin.store.importing import store_deliveries

        store_deliveries(folder, read_path(starter.SOURCE, ReadOptions(), ReadContext(folder)))
    return folder
