"""One filter at a time: who passes it, and who lacks the fact that it asks about."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from bandkin.arrays import Array, Texts
from bandkin.errors import InputError, MissingDataError
from bandkin.fusion.priors import priors
from bandkin.index.snapshot import Index
from bandkin.names.countries import country_code, country_name
from bandkin.names.identity import unaccented_key
from bandkin.names.metrics import is_public, metric_key
from bandkin.queries.peers.rankings import metric_named, stored_scales
from bandkin.queries.peers.scales import plain_number
from bandkin.queries.similar.sizes import sizes, usual

Detail = str | int | float | None

_TIMES = re.compile(r"(\d+(?:\.\d+)?|\.\d+)\s*[x×]", re.IGNORECASE)
_YEARS = re.compile(r"(?P<decade>\d{3}0)s|(?P<year>\d{4})|(\d{4})?\s*(?:-|–|\.\.)\s*(\d{4})?")
_LIST_MARK = re.compile("[,;]")


@dataclass(frozen=True, eq=False)
class Condition:
    words: str
    # A mask over all artists.
    passes: Array
    # What it cannot tell without, and a mask of those who lack that.
    lacking: str = ""
    unknown: Array | bool = False
    # The columns that it adds to a list.
    columns: dict[str, Callable[[int], Detail]] = field(default_factory=dict)
    # What a reader should know, given a mask of those who passed every filter.
    caveats: Callable[[Array], list[str]] = lambda _: []


def _numbers(values: Array) -> Callable[[int], Detail]:
    return lambda artist: plain_number(values[artist])


def _stated(index: Index, attribute: str) -> Texts:
    known = index.facts.attributes.values | index.facts.attributes.others
    if attribute not in known:
        raise MissingDataError(f"No artist has a {attribute}. Import a table with that column.")
    return known[attribute]


def _each_value(texts: Texts, read: Callable[[str], object], dtype: type) -> Array:
    """What `read` makes of each artist's text, asked once for each different text."""
    cells = list(texts)
    answers = {text: read(text) for text in set(cells)}
    return np.fromiter(map(answers.__getitem__, cells), dtype, len(cells))


def from_countries(index: Index, typed: list[str]) -> Condition:
    """Any of the countries. A place that is no country counts if an artist is from it."""
    stated, codes = _stated(index, "country"), index.facts.attributes.countries
    passes = np.zeros(len(codes), bool)
    for text in typed:
        if code := country_code(text):
            passes |= codes == code.encode()
        elif (found := _holding(stated, {unaccented_key(text)})).any():
            passes |= found
        else:
            raise InputError(f'There is no country "{text}". Give its name or code, such as UK.')
    names = " or ".join(dict.fromkeys(map(country_name, typed)))
    return Condition(f"from {names}", passes, "known country", np.diff(stated.offsets) == 0)


def _holding(texts: Texts, keys: set[str]) -> Array:
    """Whether each text, or an item of the list that it is, has one of the keys."""

    def holds(text: str) -> bool:
        items = [text, *_LIST_MARK.split(text)] if text else []
        return not keys.isdisjoint(map(unaccented_key, items))

    return _each_value(texts, holds, bool)


def with_attribute(index: Index, typed: str, value: str) -> Condition:
    """`value` is one value, such as "Portland, Oregon", or else several with commas between."""
    known = [*index.facts.attributes.values, *index.facts.attributes.others]
    name = next((name for name in known if metric_key(name) == metric_key(typed)), None)
    if name is None:
        remedy = f"Choose from: {', '.join(known)}." if known else "Import a table that has it."
        raise InputError(f'There is no attribute "{typed}". {remedy}')
    values = [part.strip() for part in value.split(",")]
    if name == "country":
        return from_countries(index, values)
    texts, label = _stated(index, name), name.replace("_", " ")
    if (passes := _holding(texts, {unaccented_key(value)})).any():
        values = [value.strip()]
    elif not (passes := _holding(texts, set(map(unaccented_key, values)))).any():
        raise InputError(f'No artist has the {label} "{value}".')
    words, unknown = f"{label} {' or '.join(values)}", np.diff(texts.offsets) == 0
    return Condition(words, passes, f"known {label}", unknown, {name: texts.__getitem__})


def _span(flag: str, text: str) -> tuple[float, float, str]:
    """The first and the last year, and both in words."""
    match = _YEARS.fullmatch(text.strip())
    decade, year, first, last = match.groups() if match else [None] * 4
    if decade:
        return int(decade), int(decade) + 9, f"in the {decade}s"
    if year:
        return int(year), int(year), f"in {year}"
    if first and last and first <= last:
        return int(first), int(last), f"from {first} to {last}"
    if bool(first) != bool(last):
        words = f"in {first} or later" if first else f"in {last} or earlier"
        return float(first or -math.inf), float(last or math.inf), words
    raise InputError(
        f'{flag} cannot be "{text}". Give years, as in 1995, 1990s, 2015- or 1977-1984.'
    )


def _by_start(index: Index, words: str, first: float, last: float) -> Condition:
    years = priors(index).start_years
    passes, columns = (first <= years) & (years <= last), {"start_year": _numbers(years)}
    return Condition(words, passes, "known start year", np.isnan(years), columns)


def started_in(index: Index, text: str) -> Condition:
    first, last, words = _span("--started", text)
    return _by_start(index, f"started {words}", first, last)


def active_in(index: Index, text: str) -> Condition:
    first, last, words = _span("--active", text)
    begun = _by_start(index, f"active {words}", -math.inf, last)
    ends = np.full(len(begun.passes), np.nan)
    if stated := index.facts.attributes.values.get("end_year"):
        ends = _each_value(
            stated, lambda end: int(end[:4]) if end[:4].isdecimal() else np.nan, float
        )

    def caveats(allowed: Array) -> list[str]:
        assumed = (allowed & np.isnan(ends) & (priors(index).start_years < first)).any()
        return ["An artist with no known end year counts as still active."] if assumed else []

    columns = begun.columns | {"end_year": _numbers(ends)}
    return replace(begun, passes=begun.passes & ~(ends < first), columns=columns, caveats=caveats)


def _unmeasured(index: Index, askers: list[int], what: str, remedy: str) -> Exception:
    if not askers:
        return InputError("A size such as 2x or smaller is relative to an artist. Name one.")
    name = index.facts.artists.handle(askers[0])
    return MissingDataError(f'The catalogue has no {what} for "{name}" to compare with. {remedy}')


class Bound:
    """A least or greatest value of a metric. Old readings count as none."""

    def __init__(self, index: Index, name: str, given: float | str, *, is_least: bool) -> None:
        times = _TIMES.fullmatch(given.strip()) if isinstance(given, str) else None
        if isinstance(given, str) and not times:
            raise InputError(
                f'The bound on {name} cannot be "{given}". Give a number or a multiple, '
                f"as in {name}=500k or {name}=0.5x."
            )
        if not (scales := stored_scales(index)):
            raise MissingDataError(
                f'There are no metrics to filter by. Import a table with a "{name}" column, '
                "or try --size, which also takes estimates."
            )
        self.index, self.metric = index, metric_named(index, name, scales)
        self.amount, self.is_least = float(times[1] if times else given), is_least
        # Whether the amount is a multiple of the value of the artist asked about.
        self.is_relative = bool(times)

    def condition(self, askers: list[int]) -> Condition:
        values = stored_scales(self.index)[self.metric].current()
        label = self.metric.replace("_", " ")
        bound, amount = self.amount, f"{self.amount:,.12g}"
        if self.is_relative:
            if np.isnan(own := usual(values, askers)):
                remedy = "Give a number, or try --size, which also takes estimates."
                raise _unmeasured(self.index, askers, f"current {self.metric}", remedy)
            # Rounded, or 1.1 times 100 would be more than 110.
            bound, amount = float(f"{own * self.amount:.12g}"), f"{amount}× the artist's"

        def caveats(_: Array) -> list[str]:
            if not (is_public(self.metric) and self.is_relative):
                return []
            estimated = (np.isnan(values) & ~np.isnan(self.index.facts.attributes.reach)).any()
            return ["--size also lists artists whose size is only estimated."] if estimated else []

        return Condition(
            f"{label} at {'least' if self.is_least else 'most'} {amount}",
            values >= bound if self.is_least else values <= bound,
            f"current figure for {label}",
            np.isnan(values),
            {self.metric: _numbers(values)},
            caveats,
        )


def of_size(index: Index, askers: list[int], size: str, by: str | None) -> Condition:
    if not (scales := stored_scales(index)) and by:
        raise MissingDataError(f'There are no metrics to go by. Import a table with "{by}".')
    metric = metric_named(index, by, scales) if by else ""
    chosen, label = {metric: scales[metric].current()} if by else {}, metric.replace("_", " ")
    compared = sizes(index).compared(askers, size, chosen)
    if compared is None:
        remedy = "Import a table with followers or listeners."
        raise _unmeasured(index, askers, label or "measure of audience", remedy)

    def caveats(allowed: Array) -> list[str]:
        if (allowed & compared.estimated).any():
            return ["Where two artists share no figure, their sizes are compared by estimate."]
        fitting = compared.fits[compared.estimated]
        if size != "same" and len(fitting) and not fitting.any():
            return [f"Estimates have five steps, and none is {size}. Try --size same."]
        return []

    words = "audience of about the same size" if size == "same" else f"{size} audience"
    words += f" by {label}" if by else ""
    figures = chosen or sizes(index).figures
    columns = {name: _numbers(figures[name]) for name in compared.metrics}
    lacking = f"current figure for {label}" if by else "comparable measure of audience"
    return Condition(words, compared.fits, lacking, ~compared.known, columns, caveats)
