"""Which artists' latest readings are too old to rank beside the others."""

import numpy as np

from bandkin.arrays import Array
from bandkin.names.metrics import is_record, lower_is_better
from bandkin.store.facts import Metric

# A later list follows an earlier one if it is at least half as long, and repeats this share of the
# longer. So a few artists who are updated by hand, or an unrelated export, outdate nobody.
_REPEATED_SHARE = 0.2
# A count changes little in fewer days than this.
_FRESH_DAYS = 7


def latest_date(metric: Metric, artist: int) -> str | None:
    if np.isnan(metric.latest[artist]):
        return None
    return day_text(metric.dates[metric.artists.searchsorted(artist, "right") - 1])


def day_text(day: float) -> str:
    return str(np.datetime64(int(day), "D"))


def outdated_days(name: str, metric: Metric) -> Array:
    """The days of lists that a later one has followed: who is last read on one has dropped out."""
    days, lists, sizes = np.unique(metric.dates, return_inverse=True, return_counts=True)
    if len(days) < 2 or is_record(name):
        return days[:0]
    if lower_is_better(name):
        # Each chart gives out its places anew, whoever was on the last.
        longest_later = np.maximum.accumulate(sizes[::-1])[::-1][1:]
        return days[:-1][2 * longest_later >= sizes[:-1]]
    again = metric.artists[1:] == metric.artists[:-1]
    steps, repeated = np.unique(
        lists[:-1][again] * len(days) + lists[1:][again], return_counts=True
    )
    earlier, later = np.divmod(steps, len(days))
    longer = np.maximum(sizes[earlier], sizes[later])
    follows = (2 * sizes[later] >= sizes[earlier]) & (repeated >= _REPEATED_SHARE * longer)
    outdated = days[np.unique(earlier[follows])]
    return outdated[outdated <= days[-1] - _FRESH_DAYS]
