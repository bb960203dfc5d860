"""Every metric that artists can be ranked by, stored or derived, and their order on it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bandkin.arrays import Array
from bandkin.index.reference.backed import folded
from bandkin.index.snapshot import Index, kept
from bandkin.names.metrics import find_metric, is_audience, is_change, lower_is_better
from bandkin.queries.peers import folding
from bandkin.queries.peers.cross_platform import cross_platform
from bandkin.queries.peers.old_readings import outdated_days
from bandkin.queries.peers.scales import CROSS_PLATFORM, LINK_PROMINENCE, Rankings, Scale, rank
from bandkin.signals.prominence import link_counts
from bandkin.store.facts import Facts, Metric

# Growth is measured from the last reading that is at least this much older than the latest.
_GROWTH_DAYS = 28


def link_prominence(facts: Facts) -> Array:
    """Each artist's `link_counts`, scaled so that the average linked artist has 1."""
    counts = link_counts(facts, as_listed=True)
    counts[counts == 0] = np.nan
    return np.round(counts / np.nanmean(counts), 4)


def _stored_scale(name: str, metric: Metric) -> Scale:
    lower, artists = lower_is_better(name), metric.artists
    lasts = np.flatnonzero(np.diff(artists, append=-1))
    dates = np.full(len(metric.latest), np.nan, np.float32)
    dates[artists[lasts]] = metric.dates[lasts]
    differ = bool(len(artists) and np.nanmin(dates) < np.nanmax(dates))
    outdated = outdated_days(name, metric) if differ else ()
    is_old = np.isin(dates, outdated) if len(outdated) else None
    scale = Scale(metric.latest, lower, dates=dates, has_several_dates=differ, is_old=is_old)
    if is_change(name) or len(lasts) == len(artists):
        return scale
    firsts = np.append(0, lasts[:-1] + 1)
    moments = (artists.astype(np.int64) << 32) + metric.dates
    starts = np.maximum(moments.searchsorted(moments[lasts] - _GROWTH_DAYS, "right") - 1, firsts)
    before, after = metric.values[starts], metric.values[lasts]
    change = before - after if lower else 100 * (after / np.where(before > 0, before, np.nan) - 1)
    spans = metric.dates[lasts] - metric.dates[starts]
    growth, days = np.full((2, len(metric.latest)), np.nan)
    growth[artists[lasts]] = np.where(spans > 0, change, np.nan)
    days[artists[lasts]] = np.where(spans > 0, spans, np.nan)
    return replace(scale, growth=growth, days=days)


@kept("metric scales", "metrics")
def _unranked(index: Index) -> Rankings:
    metrics = index.facts.metrics.by_name
    return Rankings({name: _stored_scale(name, metric) for name, metric in metrics.items()}, {})


@kept("metric rankings", "metrics", "links")
def _ranked(index: Index) -> Rankings:
    facts, scales = index.facts, dict(_unranked(index).scales)
    if audiences := [scale.current() for name, scale in scales.items() if is_audience(name)]:
        scales.setdefault(CROSS_PLATFORM, Scale(cross_platform(audiences), False))
    if facts.links.kinds:
        scales.setdefault(LINK_PROMINENCE, Scale(link_prominence(facts), False))
    everyone = np.arange(len(facts.artists))
    return Rankings(scales, {name: rank(scale, everyone) for name, scale in scales.items()})


def rankings(index: Index) -> Rankings:
    if backed := folded(index):
        return index.held(
            "rankings",
            lambda: folding.rankings(backed, rankings(backed.base), stored_scales(index)),
        )
    return _ranked(index)


def stored_scales(index: Index) -> dict[str, Scale]:
    """The metrics that were imported, without those that are derived."""
    if backed := folded(index):
        sides = stored_scales(backed.base), stored_scales(backed.own)
        return index.held("scales", lambda: folding.scales(backed, *sides))
    return dict(_unranked(index).scales)


def metric_named(index: Index, typed: str, names: Collection[str]) -> str:
    """Which of the names is meant. A metric that was joined to another is found by either."""
    backed = folded(index)
    sides = (backed.base, backed.own) if backed else (index,)
    joined = {was: now for side in sides for was, now in side.facts.metrics.joined.items()}
    return find_metric(typed, names, joined)
