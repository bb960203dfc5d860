"""Which artists may appear in a list: the options, and who passes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from bandkin.arrays import Array, Texts, mask_of
from bandkin.errors import InputError, MissingDataError
from bandkin.fusion import fitted
from bandkin.index.snapshot import Index
from bandkin.names.genres import genre_key, meant_genre
from bandkin.options import Option
from bandkin.queries.options import ArtistList, Names, each
from bandkin.queries.similar import conditions
from bandkin.queries.similar.conditions import Condition
from bandkin.queries.similar.listening import listen_address
from bandkin.queries.similar.sizes import SIZES, sizes
from bandkin.queries.workspace import artists_in
from bandkin.results import counted
from bandkin.signals.contract import labels_of
from bandkin.signals.tags.signal import GENRE_WORDS
from bandkin.store.facts import Facts

_Filter = partial(Option, panel="Filters")
_Bounds = Mapping[str, float | str] | None


@dataclass(frozen=True)
class Filters:
    """A query takes these as `**filters: Annotated[Any, Filters]`, and hands them to a `Sieve`."""

    tags: Annotated[
        Names | None, _Filter("Only with this tag. Alone, its central acts.", "TAG")
    ] = None
    without_tags: Annotated[Names | None, _Filter("Only without this tag.", "TAG")] = None
    countries: Annotated[
        Names | None, _Filter("Only from this country, by name or code.", "C", flags=("--country",))
    ] = None
    where: Annotated[
        Mapping[str, str] | None,
        _Filter("Only with this attribute, as in city=Leeds.", "ATTRIBUTE=VALUE"),
    ] = None
    started: Annotated[
        str | int | None, _Filter("Only who started in these years, as in 2015-2020.", "YEARS")
    ] = None
    active: Annotated[
        str | int | None, _Filter("Only who was active in these years, as in 1990s.", "YEARS")
    ] = None
    size: Annotated[
        str | None, _Filter("Only with such an audience, by figure or estimate.", choices=SIZES)
    ] = None
    size_by: Annotated[str | None, _Filter("With --size: by this metric alone.", "METRIC")] = None
    minimum: Annotated[
        _Bounds,
        _Filter(
            "Only with at least X, as in followers=10k, or 2x the artist's.",
            "METRIC=X",
            flags=("--min",),
        ),
    ] = None
    maximum: Annotated[
        _Bounds,
        _Filter(
            "Only with at most X, as in followers=500k, or 0.5x the artist's.",
            "METRIC=X",
            flags=("--max",),
        ),
    ] = None
    exclude: Annotated[ArtistList | None, _Filter("Leave out these artists.")] = None
    among: Annotated[
        ArtistList | None, _Filter("Only the artists in this table or list.", "FILE")
    ] = None


def left_out_notes(counts: Mapping[str, int]) -> list[str]:
    return [f"Left out {counted(n, 'artist')} with no {what}." for what, n in counts.items()]


@dataclass(frozen=True, eq=False)
class Selection:
    index: Index
    # A mask over all artists.
    allowed: Array
    conditions: list[Condition]
    # By what they lack, how many would have passed but for that.
    left_out: dict[str, int]

    @property
    def words(self) -> list[str]:
        """The filters as a reader would want them named."""
        return [condition.words for condition in self.conditions]

    @property
    def caveats(self) -> list[str]:
        return [text for it in self.conditions for text in it.caveats(self.allowed)]

    @property
    def notes(self) -> list[str]:
        """All that the reader of a list should be told."""
        return [*left_out_notes(self.left_out), *dict.fromkeys(self.caveats)]

    def columns(self, artist: int) -> dict[str, Any]:
        """What any list says of an artist besides its name, by the fields of `Neighbour`."""
        facts, countries = self.index.facts, self.index.facts.attributes.values.get("country")
        details = {name: of(artist) for it in self.conditions for name, of in it.columns.items()}
        return {
            "handle": facts.artists.handle(artist),
            "country": (countries and countries[artist]) or None,
            "size": sizes(self.index).text(artist),
            "details": details,
            "listen": listen_address(facts, artist),
        }


class Sieve:
    """The filters on one index. What holds whoever is asked about is worked out once."""

    def __init__(self, index: Index, filters: Filters) -> None:
        self._index, self._size, self._size_by = index, filters.size, filters.size_by
        if filters.size_by and not filters.size:
            raise InputError("--size-by says how sizes are compared. Add --size smaller, say.")
        self._bounds = [
            conditions.Bound(index, name, given, is_least=is_least)
            for bounds, is_least in ((filters.minimum, True), (filters.maximum, False))
            for name, given in (bounds or {}).items()
        ]
        self._fixed = list(self._fixed_conditions(filters))

    @property
    def is_relative(self) -> bool:
        """Whether it matters who is asked about."""
        return bool(self._size) or any(bound.is_relative for bound in self._bounds)

    def _fixed_conditions(self, filters: Filters) -> Iterator[Condition]:
        index = self._index
        for tag in each(filters.tags):
            yield Condition(f"tagged {tag}", tagged(index, tag))
        for tag in each(filters.without_tags):
            yield Condition(f"not tagged {tag}", ~tagged(index, tag))
        if countries := each(filters.countries):
            yield conditions.from_countries(index, countries)
        for name, value in (filters.where or {}).items():
            yield conditions.with_attribute(index, name, value)
        if filters.started is not None:
            yield conditions.started_in(index, str(filters.started))
        if filters.active is not None:
            yield conditions.active_in(index, str(filters.active))
        yield from (bound.condition([]) for bound in self._bounds if not bound.is_relative)
        for listed, is_kept in (filters.among, True), (filters.exclude, False):
            if (artists := artists_in(index, listed)) is not None:
                mask = mask_of(artists, len(index.facts.artists)) == is_kept
                words = "among" if is_kept else "without"
                yield Condition(f"{words} a list of {len(artists):,}", mask)

    def select(self, askers: list[int] | None, candidates: Array) -> Selection:
        """Who of a mask of candidates passes. Sizes are relative to the median of the `askers`.

        With None for those, the relative filters are passed over.
        """
        every, others = list(self._fixed), candidates.copy()
        if askers is not None:
            every += [bound.condition(askers) for bound in self._bounds if bound.is_relative]
            if self._size:
                every.append(conditions.of_size(self._index, askers, self._size, self._size_by))
            others[askers] = False
        allowed = candidates.copy()
        for condition in every:
            allowed &= condition.passes
            others &= condition.passes | condition.unknown
        counts = {it.lacking: int(np.count_nonzero(others & it.unknown)) for it in every}
        left_out = {what: count for what, count in counts.items() if count}
        return Selection(self._index, allowed, every, left_out)


def _columns(facts: Facts, name: str, labels: Texts, tag: str) -> list[int]:
    wanted = tag.strip().casefold()
    found = [at for at, label in enumerate(labels) if label.casefold() == wanted]
    if found or name != "genre":
        return found
    key = genre_key(meant_genre(tag, facts.settings.sections.get("genre_aliases", {})))
    return [at for at, label in enumerate(labels) if genre_key(label) == key]


def tagged(index: Index, tag: str) -> Array:
    """Whether each artist has the tag: as a genre, or else of any kind."""
    mask = np.zeros(len(index.facts.artists), bool)
    for view in fitted(index, "tags").views:
        if view.name != GENRE_WORDS and (
            columns := _columns(index.facts, view.name, labels_of(view), tag)
        ):
            mask[view.members] = view.sparse.holding(columns)
            if mask.any():
                return mask
    raise InputError(f'No artist has the tag "{tag}". `bandkin genres` lists the genres.')


def in_scope(index: Index, scope: str) -> Array:
    """A mask of everyone, of the user's artists, or of the others."""
    mine = index.mine
    if scope == "mine" and not mine.any():
        raise MissingDataError(
            "--scope mine lists nobody, as you have none of your own. Import some."
        )
    if scope == "new" and index.reference is None:
        raise MissingDataError(
            "--scope new lists a reference's artists. Run `bandkin reference starter`."
        )
    return {"all": np.ones_like(mine), "mine": mine, "new": ~mine}[scope]
