"""The report: a page on each artist and, for a roster, an overview before them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import PurePath

from bandkin.arrays import pieces
from bandkin.charts.page import render
from bandkin.names.countries import country_name
from bandkin.names.metrics import lower_is_better
from bandkin.queries.genres.genres import RelatedGenre
from bandkin.queries.maps.neighbourhood import Spot
from bandkin.queries.peers.history import History
from bandkin.queries.peers.standings import AHEAD, BEHIND, fixed, growth_text, trend
from bandkin.queries.reports.overview import Info
from bandkin.queries.reports.profiles import Profile
from bandkin.queries.reports.sheets import Figures
from bandkin.queries.similar.similar import Similar

_SOURCES_NAMED = 12
_METRICS_ACROSS = 3
# A printed page is scaled to fit the height of Letter, the shorter paper, as far as stays legible.
_PAPER_PIXELS, _USUAL_ZOOM, _LEAST_ZOOM = 975, 0.72, 0.55


@dataclass(frozen=True)
class Sheet:
    profile: Profile
    listen: str
    similar: Similar
    # The filters and weights of that list, in words.
    choices: list[str]
    spots: Sequence[Spot]
    figures: Figures
    genres: Mapping[str, Sequence[RelatedGenre]]

    @property
    def signals(self) -> list[str]:
        return [
            name for name in self.profile.signals if any(r.shares.get(name) for r in self.similar)
        ]

    @property
    def zoom(self) -> float:
        """From a generous guess at the height, as the page has no script to measure it."""
        notes = " ".join([*self.choices, *self.similar.caveats])
        listed = 50 + 19 * (len(notes) // 85 + 1)
        for row in self.similar:
            about = f"{row.similar} {country_name(row.country or '')} {row.size}"
            listed += 32 + 21 * (len(about) // 62) + 18 * (len(row.because) // 88 + 1)
        heading = 170 + 48 * (len(self.profile.artist) // 36)
        height = heading + max(listed, 700) + 130 + 48 * len(self.figures.lines) + 120
        return round(min(max(_PAPER_PIXELS / height, _LEAST_ZOOM), _USUAL_ZOOM), 3)


def _number(value: float) -> str:
    """As `number` in the explorer's dom.js."""
    if 0 < abs(value) < 0.01:
        return fixed(value, 1 - Decimal(str(value)).adjusted()).rstrip("0")
    return fixed(value, 2).rstrip("0").rstrip(".") if abs(value) < 1000 else fixed(value, 0)


def _paths(metric: str, history: History) -> list[list[tuple[float, float]]]:
    """The artist's line and the median's, in a box of 100 by 100. The better is the higher.

    Counts are drawn as multiples of their first value, so that lines of any size can be compared.
    """
    lines = [line for line in (history.values, history.medians) if line]
    if lower_is_better(metric):
        lines = [[-value for value in line] for line in lines]
    elif all(line[0] > 0 for line in lines):
        lines = [[value / line[0] for value in line] for line in lines]
    low, high = min(map(min, lines)), max(map(max, lines))
    across = [round(100 * day / (history.days[-1] or 1), 1) for day in history.days]
    down = [
        [round(100 * (high - v) / (high - low), 1) if high > low else 50 for v in line]
        for line in lines
    ]
    return [list(zip(across, line, strict=True)) for line in down]


def _overview_metrics(sheets: Sequence[Sheet]) -> list[Sequence[tuple[str, str]]]:
    """The roster's measured metrics with the latest date of each, in runs that fit a page."""
    rows = (line.standings[0] for sheet in sheets for line in sheet.figures.lines)
    dates = dict(sorted((row.metric, row.date or "") for row in rows))
    measured = [each for each in dates.items() if each[1]] or list(dates.items())
    return list(pieces(measured, _METRICS_ACROSS))


def report_page(sheets: Sequence[Sheet], info: Info, *, with_overview: bool) -> str:
    return render(
        "report.html",
        sheets=sheets,
        overview=_overview_metrics(sheets) if with_overview else None,
        info=info,
        # Readers need not learn the sender's folders.
        sources=[(PurePath(row.source).name, row) for row in info.sources[:_SOURCES_NAMED]],
        terms=dict.fromkeys(row.terms for row in info.sources if row.terms),
        today=date.today(),
        number=_number,
        fixed=fixed,
        growth_text=growth_text,
        tone=lambda row: {AHEAD: "leads", BEHIND: "trails"}.get(trend(row) or "", ""),
        paths=_paths,
        country=country_name,
    )
