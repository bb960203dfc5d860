"""Wikidata's query service, in plain SPARQL 1.1: who has which page, ids and genres."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from bandkin.arrays import pieces
from bandkin.names.ids import parse_id
from bandkin.progress import tracked
from bandkin.sources.services.client import Client
from bandkin.sources.services.replies import entities, text

_PREFIXES = {
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "http://schema.org/",
}
# P434 is the MusicBrainz artist id, P136 the genre, P31 "instance of".
_HAS_MBID = "?item wdt:P434 ?mbid ."
_MAY_HAVE_MBID = f"OPTIONAL {{ {_HAS_MBID} }}"
_HAS_PAGE = "?article schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> ."
_MUSIC_GENRE = "Q188451"
_VALUES_A_QUERY = 50


@dataclass
class Item:
    """Somebody with a page in English Wikipedia."""

    id: str
    title: str
    mbids: set[str] = field(default_factory=set)
    # The names asked for that are this item's label.
    labels: set[str] = field(default_factory=set)

    @property
    def ids(self) -> dict[str, str]:
        ids = {"wikidata": self.id, "wikipedia": self.title}
        return ids | {"mbid": min(self.mbids)} if len(self.mbids) == 1 else ids


def _rows(client: Client, query: str) -> Iterator[dict[str, str]]:
    header = "".join(
        f"PREFIX {name}: <{iri}>\n" for name, iri in _PREFIXES.items() if f"{name}:" in query
    )
    reply = client.query("/sparql", query=header + query, format="json")
    for row in entities(reply, "results", "bindings"):
        yield defaultdict(str, {name: text(row, name, "value") for name in row})


def _over(client: Client, select: str, values: Iterable[str], where: str) -> list[dict[str, str]]:
    """The rows of a query whose first variable takes each of `values`."""
    variable = select.split()[0]
    return [
        row
        for some in tracked("Wikidata", list(pieces(sorted(set(values)), _VALUES_A_QUERY)))
        for row in _rows(
            client, f"SELECT {select} WHERE {{ VALUES {variable} {{ {' '.join(some)} }} {where} }}"
        )
    ]


def _bare(value: str, scheme: str) -> str:
    parsed = parse_id(value, scheme)
    return parsed[1] if parsed else ""


def _items(rows: Iterable[dict[str, str]]) -> list[Item]:
    items: dict[str, Item] = {}
    for row in rows:
        item_id, title = _bare(row["item"], "wikidata"), _bare(row["article"], "wikipedia")
        if item_id and title:
            item = items.setdefault(item_id, Item(item_id, title))
            item.mbids |= {_bare(row["mbid"], "mbid")} - {""}
            item.labels |= {row["name"]} - {""}
    return list(items.values())


def _literal(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def by_id(client: Client, item_ids: Iterable[str]) -> list[Item]:
    where = f"{_HAS_PAGE} {_MAY_HAVE_MBID}"
    return _items(_over(client, "?item ?article ?mbid", (f"wd:{id}" for id in item_ids), where))


def by_mbid(client: Client, mbids: Iterable[str]) -> list[Item]:
    where = f"{_HAS_MBID} {_HAS_PAGE}"
    return _items(_over(client, "?mbid ?item ?article", map(_literal, mbids), where))


def by_title(client: Client, titles: Iterable[str], *, needs_mbid: bool = True) -> list[Item]:
    where = f"{_HAS_PAGE} {_HAS_MBID if needs_mbid else _MAY_HAVE_MBID}"
    # An article's IRI must be escaped exactly as MediaWiki does it.
    paths = (quote(title.replace(" ", "_"), safe=";@$!*(),/~:") for title in titles)
    articles = (f"<https://en.wikipedia.org/wiki/{path}>" for path in paths)
    return _items(_over(client, "?article ?item ?mbid", articles, where))


def by_label(client: Client, names: Iterable[str]) -> list[Item]:
    """All namesakes with a MusicBrainz id. A name that is alike in all languages is under `mul`."""
    labels = (f"{_literal(name)}@{language}" for name in names for language in ("en", "mul"))
    where = f"?item rdfs:label ?name . {_HAS_MBID} {_HAS_PAGE}"
    return _items(_over(client, "?name ?item ?article ?mbid", labels, where))


def genres(client: Client, item_ids: Sequence[str]) -> dict[str, list[str]]:
    """Each item's genres, without those known to be genres of film, writing or art."""
    where = (
        '?item wdt:P136 ?genre . ?genre rdfs:label ?genreLabel . FILTER(LANG(?genreLabel) = "en") '
        "OPTIONAL { ?genre wdt:P31 ?class }"
    )
    items = (f"wd:{id}" for id in item_ids)
    found: dict[str, set[str]] = defaultdict(set)
    for row in _over(client, "?item ?genre ?genreLabel ?class", items, where):
        is_named = not re.fullmatch(r"(Q\d+)?", row["genreLabel"])
        if is_named and _bare(row["class"], "wikidata") in ("", _MUSIC_GENRE):
            found[_bare(row["item"], "wikidata")].add(row["genreLabel"])
    return {item_id: sorted(labels) for item_id, labels in found.items()}


def everyone(client: Client) -> list[Item]:
    """All who have a MusicBrainz id and a page, in sixteen parts that each end within a minute."""
    return _items(
        row
        for digit in tracked("Listing artists' pages", "0123456789abcdef")
        for row in _rows(
            client,
            f"SELECT ?item ?article ?mbid WHERE {{ {_HAS_MBID} "
            f'FILTER(STRSTARTS(?mbid, "{digit}")) {_HAS_PAGE} }}',
        )
    )
