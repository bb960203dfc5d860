"""Lists of similar artists, each with its reason."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from bandkin import limits, progress
from bandkin.arrays import Array
from bandkin.errors import InputError, MissingDataError
from bandkin.fusion.blend import Blend, blend_of
from bandkin.fusion.ranking import Neighbours, nearest_all, nearest_each
from bandkin.fusion.reasons import reasons
from bandkin.index import lookup
from bandkin.options import Option
from bandkin.queries.options import (
    Count,
    LinkMethod,
    Names,
    Scope,
    Signals,
    Unlike,
    Weights,
    each,
)
from bandkin.queries.references import credit
from bandkin.queries.similar.central import central
from bandkin.queries.similar.conditions import Detail
from bandkin.queries.similar.filters import (
    Filters,
    Selection,
    Sieve,
    in_scope,
    left_out_notes,
    tagged,
)
from bandkin.queries.workspace import Workspace
from bandkin.results import Table, counted
from bandkin.signals.registry import SIGNALS

SCORE_DIGITS, SHARE_DIGITS = 4, 3
_LISTS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Neighbour:
    # The artist asked about; several are joined by " + ".
    artist: str
    rank: int
    similar: str
    # From 0 to 1.
    score: float
    because: str
    # Each signal's share of the evidence.
    shares: dict[str, float] = field(metadata={"prefix": "share_"})
    # What to type for the neighbour; it differs from the name only among namesakes.
    handle: str
    # Whether the user's own sources name the neighbour.
    mine: bool
    country: str | None
    # Such as "40,000 followers" or "star (estimate)".
    size: str | None
    # Its value of each metric and attribute that a filter names.
    details: dict[str, Detail]
    # The address of its own page, or else of a search.
    listen: str


class Similar(Table[Neighbour]):
    # Each filter in words, and what the filters left out or had to assume.
    filters: Sequence[str] = ()
    caveats: Sequence[str] = ()


class _Streamed(Similar):
    """So many lists that their rows are made as they are read, unless `rows` is asked for."""

    def __init__(self, make: Callable[[], Iterator[Neighbour]], count: int) -> None:
        self.row_type, self._make, self._count = Neighbour, make, count

    @cached_property
    def rows(self) -> list[Neighbour]:  # type: ignore[override]
        return list(self._make())

    def __iter__(self) -> Iterator[Neighbour]:
        return iter(self.rows) if "rows" in vars(self) else self._make()

    def __len__(self) -> int:
        return self._count

    def _layout(self) -> dict[str, tuple[str, str | None]]:
        # Every row has the same signals and details.
        return Table(Neighbour, islice(self, 1))._layout()


def require_evidence(blend: Blend, artists: Sequence[int] = ()) -> None:
    """Raise unless the catalogue, and each given artist, has evidence of the chosen kinds."""
    signals = list(blend.weights if len(blend.weights) == 1 or not blend.parts else SIGNALS)
    lacking = f"no evidence of {signals[0]}" if len(signals) == 1 else "no evidence to compare by"
    remedy = f"Import {SIGNALS[signals[0]].remedy}."
    if not blend.parts:
        raise MissingDataError(f"The catalogue has {lacking}. {remedy}")
    for artist in artists:
        if not blend.covered[artist]:
            name = blend.index.facts.artists.handle(artist)
            raise MissingDataError(f'The catalogue has {lacking} for "{name}". {remedy}')


def _rows(
    blend: Blend,
    found: Neighbours,
    askers: Sequence[str],
    closest: Array,
    selection: Selection,
    *,
    blended: bool = False,
) -> Iterator[Neighbour]:
    """`closest` holds, for each neighbour, the artist to explain it by."""
    artists = blend.index.facts.artists
    queries, ranks = places = np.nonzero(found.artists >= 0)
    firsts, seconds = closest[places], found.artists[places]
    shares = {signal: values[places] for signal, values in found.shares.items()}
    scores, faint = found.scores[places], found.faint[places]
    texts = reasons(blend.index, firsts, seconds, shares, scores, faint, tilted=blend.has_embedding)
    if blended:
        texts = [f"like {artists.names[a]}: {text}" for a, text in zip(firsts, texts, strict=True)]
    mine = blend.index.mine
    named: dict[int, dict[str, Any]] = {
        at: {"similar": artists.names[at], "mine": bool(mine[at])} | selection.columns(at)
        for at in set(seconds.tolist())
    }
    table = np.stack(list(shares.values()), axis=1).astype(float).round(SHARE_DIGITS).tolist()
    scores = scores.astype(float).round(SCORE_DIGITS).tolist()
    for query, rank, second, score, text, parts in zip(
        queries.tolist(), ranks.tolist(), seconds.tolist(), scores, texts, table, strict=True
    ):
        by_signal = dict(zip(shares, parts, strict=True))
        yield Neighbour(
            askers[query], rank + 1, score=score, because=text, shares=by_signal, **named[second]
        )


def similar_to_all(
    blend: Blend, like: Sequence[int], unlike: Sequence[int], *, n: int, selection: Selection
) -> Similar:
    names = blend.index.facts.artists.names
    # A described act comes after those whom the filters know.
    mask = np.pad(selection.allowed, (0, len(names) - len(selection.allowed)))
    if both := set(like) & set(unlike):
        raise InputError(f'"{names[min(both)]}" is both asked for and under --unlike. Drop one.')
    require_evidence(blend, [*like, *unlike])
    found, closest = nearest_all(blend, like, unlike, n=n, allowed=mask)
    asker = " + ".join(names[artist] for artist in like)
    rows = list(_rows(blend, found, [asker], closest[None], selection, blended=len(like) > 1))
    if not rows:
        who = "No other artist" if selection.allowed.all() else "No artist that passes the filters"
        progress.note(f"{who} has anything in common with {asker}.")
    title = f"Like {asker}" + "".join(f", unlike {names[artist]}" for artist in unlike)
    title = ", ".join([title, *selection.words])
    return Similar(Neighbour, rows, title=title, filters=selection.words, caveats=selection.notes)


def _similar_to_each(blend: Blend, sieve: Sieve, candidates: Array, *, n: int) -> Similar:
    """A list for each of the user's artists that passes the filters and has evidence."""
    require_evidence(blend)
    index, names = blend.index, blend.index.facts.artists.names
    subjects = sieve.select(None, index.mine if index.mine.any() else ~index.mine).allowed
    queries = np.flatnonzero(subjects & blend.covered)
    queries = queries[np.argsort(np.array(names.take(queries), object), kind="stable")]
    if passed := int(subjects.sum()) - len(queries):
        progress.note(f"Passed over {counted(passed, 'artist')} with no evidence.")
    if sieve.is_relative and len(queries) > limits.RELATIVE_LISTS:
        raise InputError(
            f"With a relative size, --all makes up to {limits.RELATIVE_LISTS:,} lists, "
            f"not {len(queries):,}. Narrow it with --among or --tag."
        )
    ranked: list[tuple[Array, Neighbours, Selection]] = []
    left_out: dict[str, int] = {}
    caveats: list[str] = []
    unsized = 0
    for batch in queries[:, None] if sieve.is_relative else [queries]:
        try:
            selection = sieve.select(batch.tolist() if sieve.is_relative else None, candidates)
        except MissingDataError:
            unsized += 1
            continue
        found = nearest_each(blend, batch, n=n, allowed=selection.allowed)
        # A mask for each of thousands of batches would fill the memory.
        ranked.append((batch, found, replace(selection, allowed=candidates)))
        for what, count in selection.left_out.items():
            left_out[what] = max(count, left_out.get(what, 0))
        caveats += [text for text in selection.caveats if text not in caveats]
    if unsized:
        caveats.append(f"Passed over {counted(unsized, 'artist')} of unknown size.")

    def rows() -> Iterator[Neighbour]:
        for batch, found, selection in ranked:
            for start in range(0, len(batch), _LISTS_AT_ONCE):
                some = slice(start, start + _LISTS_AT_ONCE)
                askers, lists = batch[some], found[some]
                closest = np.broadcast_to(askers[:, None], lists.artists.shape)
                yield from _rows(blend, lists, names.take(askers), closest, selection)

    listed = _Streamed(rows, sum(int((found.artists >= 0).sum()) for _, found, _ in ranked))
    listed.caveats = [*left_out_notes(left_out), *caveats]
    return listed


def _central(blend: Blend, tags: list[str], *, n: int, selection: Selection) -> Similar:
    holders = np.logical_and.reduce([tagged(blend.index, tag) for tag in tags])
    found, closest = central(blend, holders, selection.allowed, n)
    name = " + ".join(tags)
    rows = _rows(blend, found, [name], closest, selection, blended=True)
    title = f"Central to {name}"
    return Similar(Neighbour, rows, title=title, filters=selection.words, caveats=selection.notes)


def similar(
    workspace: Workspace,
    /,
    *artists: Annotated[Names, Option("Several are blended.", "ARTIST...")],
    about: Annotated[
        str | Path | None,
        Option("Like this description.", "TEXT|FILE", prose=limits.DESCRIPTION_CHARACTERS),
    ] = None,
    n: Count = 10,
    signals: Signals = None,
    weights: Weights = None,
    method: LinkMethod = None,
    unlike: Unlike = None,
    scope: Scope = "all",
    all: Annotated[bool, Option("Make a list for each of your artists.", served=False)] = False,
    **filters: Annotated[Any, Filters],
) -> Similar:
    """List the artists most like the given ones, each with a score from 0 to 1 and a reason.

    Example: bandkin similar Kraftwerk -n 5
    """
    names, tags = [name for given in artists for name in each(given)], each(filters.get("tags"))
    if all and (names or unlike or about is not None):
        raise InputError("--all makes a list for every artist. Leave out the names, or --all.")
    if not (all or names or about is not None or (tags and not unlike)):
        raise InputError("Name at least one artist, or give --about, --tag or --all.")
    index = workspace.own() if method else workspace.index()
    like, away = (
        list(dict.fromkeys(lookup.find(index, name) for name in given))
        for given in (names, each(unlike))
    )
    sieve, candidates = Sieve(index, Filters(**filters)), in_scope(index, scope)
    blend = blend_of(index, signals=each(signals), weights=weights, method=method)
    if all:
        found = _similar_to_each(blend, sieve, candidates, n=n)
    elif about is not None:
        from bandkin.queries.similar.about import described_blend

        selection = sieve.select(like, candidates)
        blend = described_blend(blend, about, each(signals), weights)
        found = similar_to_all(blend, [*like, len(candidates)], away, n=n, selection=selection)
    elif not like:
        found = _central(blend, tags, n=n, selection=sieve.select([], candidates))
    else:
        found = similar_to_all(blend, like, away, n=n, selection=sieve.select(like, candidates))
    for caveat in found.caveats:
        progress.note(caveat)
    found.footer = credit(index)
    return found
