"""What a metric's name says about it. Stored names are snake_case, such as `monthly_listeners`."""

import re
from collections.abc import Collection, Mapping

from bandkin.errors import InputError

# How many masters, or distinct records, Discogs credits to an artist.
RELEASES = "discogs_releases"

# The two counts of people, in the languages of the services' own dashboards.
LISTENERS = "listener|h(ö|oe)rer|auditeur|oyente|ouvinte|ascoltator|luisteraar|lyssnare"
FOLLOWERS = "follower|subscriber|abonn(é|ee|ent)|seguidor|suscriptor|volger|följare"
POPULARITY = "popularit|popularidad"

_AUDIENCE = re.compile(
    rf"{LISTENERS}|{FOLLOWERS}|{POPULARITY}|scrobble|playcount|pageview|audience|shazam"
    r"|\b(fan|play|stream|view|like|listen|download|sub|sale|spin)s?\b|\b(reach|fanbase)\b"
    r"|aufrufe|écoutes"
)
_RANK = re.compile(r"\b(rank|ranks|ranking|position|pos|place|placing)\b")
# A chart's "peak" is a position, while "peak listeners" is a count.
_PEAK = re.compile(r"\b(chart peak|peak chart)\b|^(peak|pk)$")
# Changes and ratios say nothing about the size of an audience.
_DERIVED = re.compile(
    r"\b(trend|change|growth|delta|diff|gain|gained|lost|new|ratio|rate|per|pct|percent|share)\b"
)
# Money and identifiers, as in "streams revenue" and "fan club no".
_PRIVATE = re.compile(
    r"\b(fee|revenue|income|earning|royalt(y|ie)|payout|profit|cost|price|spend|budget|advance|usd"
    r"|eur|gbp|id|code|account|phone)s?\b|\b(no|nr)$"
)
_UNITS = dict.fromkeys(("k", "thousands", "000", "000s", "tsd"), 1e3)
_UNITS |= dict.fromkeys(("m", "mn", "million", "millions", "mio"), 1e6)
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _words(name: str) -> list[str]:
    return _WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold())


def is_change(name: str) -> bool:
    """Whether the metric is a change or a ratio, such as `daily_trend`."""
    return _DERIVED.search(" ".join(_words(name))) is not None


def lower_is_better(name: str) -> bool:
    """Whether the metric is a position in a ranking, such as `chart_position` or `peak`."""
    text = " ".join(_words(name))
    return bool(_RANK.search(text) or _PEAK.search(text)) and not is_change(name)


def is_record(name: str) -> bool:
    """Whether the metric is a best ever, such as `peak`, which no later list outdates."""
    return not {"peak", "pk", "best", "highest"}.isdisjoint(_words(name))


def is_audience(name: str) -> bool:
    """Whether the metric measures the size of an audience, such as `followers`."""
    text = " ".join(_words(name))
    is_other = _PRIVATE.search(text) or lower_is_better(name) or is_change(name)
    return bool(_AUDIENCE.search(text)) and not is_other


def unit_of(name: str) -> float:
    """What 1 stands for: a thousand in `listeners_k`, and a million in `followers_in_millions`."""
    return next((unit for word in _words(name)[1:] if (unit := _UNITS.get(word))), 1)


def is_public(name: str) -> bool:
    """Whether the metric may go to other people unasked. Sales may be money, and so may not."""
    return is_audience(name) and {"sale", "sales"}.isdisjoint(_words(name))


def metric_key(name: str) -> str:
    """Equal across case and spacing."""
    return "".join(_words(name) or name.split())


def find_metric(typed: str, stored: Collection[str], joined: Mapping[str, str] = {}) -> str:
    """The one stored name that `typed` means: the same but for case and spacing, or part of it.

    `joined` has the former names of metrics that are now part of others.
    """
    if typed in stored:
        return typed
    words, key = _words(typed), metric_key(typed)
    same = [name for name in stored if metric_key(name) == key]
    same = same or [now for was, now in joined.items() if metric_key(was) == key and now in stored]
    found = same or [name for name in stored if words and set(words) <= set(_words(name))]
    if len(found) == 1:
        return found[0]
    problem = f'"{typed}" fits several metrics' if found else f'There is no metric "{typed}"'
    raise InputError(f"{problem}. Choose one of: {', '.join(sorted(found or stored))}.")
