"""Wikimedia's hosts, and English Wikipedia's Action API and page views."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import quote

from bandkin.arrays import pieces
from bandkin.errors import ServiceError
from bandkin.sources.services.cache import today
from bandkin.sources.services.client import RESUME, Client
from bandkin.sources.services.hosts import Host
from bandkin.sources.services.replies import Entity, dig, entities, number, text

# All projects share 200 requests a minute.
WIKIPEDIA = Host(
    name="Wikipedia",
    address="https://en.wikipedia.org",
    variables=("BANDKIN_WIKIPEDIA_URL",),
    pause=60 / 200,
    needs_contact=True,
    allowance="Wikimedia",
)


def _sister(name: str, address: str, variable: str) -> Host:
    return replace(
        WIKIPEDIA, name=name, address=address, variables=(variable, *WIKIPEDIA.variables)
    )


# A query may run for a minute.
WIKIDATA = replace(
    _sister("Wikidata", "https://query-next.wikidata.org", "BANDKIN_WIKIDATA_URL"), patience=70
)
PAGE_VIEWS = _sister("Wikimedia's page views", "https://wikimedia.org", "BANDKIN_PAGEVIEWS_URL")
DUMPS = _sister("Wikimedia's dump server", "https://dumps.wikimedia.org", "BANDKIN_DUMPS_URL")

TITLES_A_REQUEST = 50
_LISTS = {
    "links": {"pllimit": "500", "plnamespace": "0"},
    "categories": {"cllimit": "500", "clshow": "!hidden"},
    "redirects": {"rdlimit": "500", "rdnamespace": "0"},
}
_NAMESPACES = {"links": 0, "categories": 14, "redirects": 0}
_TITLE = re.compile(r"[^#<>\[\]|{}]{1,255}")


@dataclass(frozen=True)
class Page:
    # After redirects.
    title: str
    # The titles in the list that was asked for, without a namespace.
    entries: list[str]


def pages(client: Client, titles: Sequence[str], prop: str) -> dict[str, Page]:
    """The page that each title leads to, if any, with its "links", "categories" or "redirects"."""
    found = {}
    for asked in pieces(list(filter(_TITLE.fullmatch, titles)), TITLES_A_REQUEST):
        renamed: dict[str, str] = {}
        lists: dict[str, dict[str, None]] = defaultdict(dict)
        for reply in _continued(client, titles="|".join(asked), prop=prop, **_LISTS[prop]):
            for step in entities(reply, "normalized") + entities(reply, "redirects"):
                renamed[text(step, "from")] = text(step, "to")
            for page in _existing(reply):
                lists[text(page, "title")] |= dict.fromkeys(_entries(page, prop))
        for title in asked:
            final, passed = title, set()
            while final in renamed and final not in passed:
                passed.add(final)
                final = renamed[final]
            if final in lists:
                found[title] = Page(final, list(lists[final]))
    return found


def _continued(client: Client, **query: str) -> Iterator[Entity]:
    """Each part of a query's answer."""
    query |= {"action": "query", "format": "json", "maxlag": "5", "redirects": "1"}
    positions: list[Entity] = [{}]
    while True:
        reply = client.query("/w/api.php", **query | positions[-1])
        yield dig(reply, "query")
        if not isinstance(position := dig(reply, "continue"), dict) or not position:
            return
        if position in positions:
            raise ServiceError(f"Wikipedia's pages of links lead in a circle. {RESUME}")
        positions.append(position)


def _existing(reply: Entity) -> list[Entity]:
    listed = dig(reply, "pages")
    return [
        page
        for page in entities(list(listed.values()) if isinstance(listed, dict) else listed)
        if text(page, "title") and not {"missing", "invalid"} & page.keys()
    ]


def _entries(page: Entity, prop: str) -> Iterator[str]:
    for entry in entities(page, prop):
        if entry.get("ns", _NAMESPACES[prop]) == _NAMESPACES[prop] and text(entry, "title"):
            yield text(entry, "title").removeprefix("Category:")


def monthly_views(client: Client, title: str) -> dict[dt.date, float]:
    """People's views of a page in the last twelve whole months, by each month's first day."""
    this_month = today().replace(day=1)
    start, end = this_month.replace(year=this_month.year - 1), this_month - dt.timedelta(days=1)
    reply = client.get(
        "/api/rest_v1/metrics/pageviews/per-article/en.wikipedia/all-access/user/"
        f"{quote(title.replace(' ', '_'), safe='')}/monthly/{start:%Y%m%d}00/{end:%Y%m%d}00",
        lasting=False,
    )
    views = {}
    for month in entities(reply, "items"):
        if (count := number(month, "views")) is not None:
            with suppress(ValueError):
                views[dt.date.fromisoformat(text(month, "timestamp")[:8])] = count
    return views
