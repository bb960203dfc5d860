"""How a known export is described, and the rows that are read from one."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

# Text by header. Those with a capital are headers of a plain table. One in lower case is for
# a step on the way: "played", "plays" and "ms" for plays, "id" for playlists, "unless" for the
# reason to leave a row out, and any other for `mend`.
Columns = dict[str, pa.Array]


def cells_of(columns: Columns, header: str) -> pa.Array:
    """The column, or a blank one if the file lacks it."""
    if header in columns:
        return columns[header]
    return pa.nulls(len(next(iter(columns.values()))), pa.string())


@dataclass(frozen=True, kw_only=True)
class Export:
    name: str
    # The fields by which it is known: all of these, where "a|b" is either.
    signs: Sequence[str] = ()
    # In JSON, the keys that lead to its rows. A field "a.b" lies within "a", "a.0" is the first of
    # a list, and "..a" belongs to the object that holds the rows.
    rows: str = ""
    # Each plain header with its fields, of which the first that is filled counts.
    columns: Mapping[str, str]
    # Plain headers with one value for every row.
    fixed: Mapping[str, str] = field(default_factory=dict)
    # Why rows are left out, and for each reason a field with a pattern that is found in it.
    left_out: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    mend: Callable[[Columns], Columns] | None = None
    # Whose plays it counts, and in which of that player's logs, which all tell of the same plays.
    player: str = ""
    log: str = ""

    @property
    def fields(self) -> list[str]:
        tested = (name for tests in self.left_out.values() for name in tests)
        named = (name for names in self.columns.values() for name in names.split("|"))
        return list(dict.fromkeys([*named, *tested]))


@dataclass(eq=False)
class Rows:
    """What one file holds of one export, under plain headers."""

    export: Export
    columns: Columns
    skipped: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))
