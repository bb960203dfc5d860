"""The choices that a user can make about an import."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Overrides for what is otherwise found from the content."""

    # What the input holds, such as "artists", "tags", "links", "tracks" or "music".
    kind: str | None = None
    # Role to header, such as {"artist": "Act"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    # The date of metrics that have none.
    date: str | None = None
    encoding: str | None = None
    separator: str | None = None
    # "." or ",".
    decimal: str | None = None
    # "dmy" or "mdy".
    date_order: str | None = None
    sheet: str | None = None

    # Sound: analyse everything instead of spread excerpts.
    whole: bool = False
    segment_seconds: float | None = None
    mfcc: int | None = None
    # The address of a Dask scheduler to analyse on.
    scheduler: str | None = None

    # Wikipedia dumps: a list of artists' pages, and categories whose members are artists.
    pages: Path | None = None
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadContext:
    """What a reader may use of the catalogue that it reads for."""

    # A folder where long work is saved as it goes.
    cache: Path
    # The catalogue's ids in a scheme, such as "wikidata", or its names, for "name".
    known: Callable[[str], set[str]] = lambda scheme: set()
    # The files that are imported together, one of which may name another's ids.
    together: Sequence[Path] = ()
