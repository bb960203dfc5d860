"""The reader of tables. Its heavier modules are imported only once a file is to be read."""

from collections.abc import Iterator
from pathlib import Path

from bandkin.sources.options import ReadContext, ReadOptions
from bandkin.sources.records import Delivery
from bandkin.sources.tables.kinds import KINDS, SUFFIXES, table_suffix


def claims(path: Path, options: ReadOptions) -> bool:
    """Any file that is said to hold a kind of table, or else one named like a table."""
    if options.kind is not None:
        return options.kind in KINDS
    return table_suffix(path) in SUFFIXES


def read(path: Path, options: ReadOptions, context: ReadContext) -> Iterator[Delivery]:
    from bandkin.sources.tables.delivery import deliver

    yield deliver(path, options, context.together)
