"""MusicBrainz: ids, aliases, genres, tags and relations."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bandkin.arrays import pieces
from bandkin.names.ids import parse_id
from bandkin.progress import tracked
from bandkin.sources.dumps.musicbrainz.artists import TERMS, describe, outside_ids, related
from bandkin.sources.records import Batch, BatchBuilder
from bandkin.sources.services.client import Client, RefusedError
from bandkin.sources.services.hosts import Host
from bandkin.sources.services.job import Job, Subject
from bandkin.sources.services.matching import Candidate, Claims, called, choices, stem
from bandkin.sources.services.replies import Entity, dig, entities, number, text

HOST = Host(
    name="MusicBrainz",
    address="https://musicbrainz.org",
    variables=("BANDKIN_MUSICBRAINZ_URL",),
    pause=1.0,
)

_INCLUDED = "aliases genres tags artist-rels url-rels"
_ADDRESSES = {
    "wikidata": "https://www.wikidata.org/wiki/{}",
    "spotify": "https://open.spotify.com/artist/{}",
}
_SEARCH_PAGE = 100
_SEARCH_PAGES = 5
_BATCH_ARTISTS = 500


def requests(job: Job) -> int:
    """About how many requests a job takes."""
    return sum(1 if "mbid" in subject.ids else 2 for subject in job.artists())


def collect(job: Job) -> None:
    _Collector(job).collect()


def _search(client: Client, name: str) -> list[Candidate]:
    """The artists who go by a name, the likeliest first."""
    phrase = re.sub(r'["\\]', r"\\\g<0>", name)
    # Bare words search aliases and sort names too. In lower case none of them is an operator.
    words = " ".join(re.sub(r'[-+&|!(){}\[\]^"~*?:\\/]', " ", stem(name).lower()).split())
    for query in filter(None, [f'artist:"{phrase}"', words]):
        offered: list[Candidate] = []
        offset = 0
        for _ in range(_SEARCH_PAGES):
            reply = _search_page(client, query, offset)
            page = _candidates(entities(reply, "artists"))
            is_past_namesakes = called(name, offered) and not called(name, page)
            offered += page
            offset += len(dig(reply, "artists")) if page else 0
            if not page or is_past_namesakes or offset >= (number(reply, "count") or 0):
                break
        if found := called(name, offered):
            return found
    return []


def _search_page(client: Client, query: str, offset: int) -> Any:
    try:
        return client.query(
            "/ws/2/artist", query=query, fmt="json", limit=_SEARCH_PAGE, offset=offset
        )
    except RefusedError as refusal:
        if refusal.is_about_the_item:
            return None
        raise


def _candidates(artists: Sequence[Entity]) -> list[Candidate]:
    return [
        Candidate(
            text(artist, "id"),
            text(artist, "name"),
            [text(alias, "name") for alias in entities(artist, "aliases")],
            ", ".join(filter(None, (text(artist, key) for key in ("disambiguation", "country")))),
        )
        for artist in artists
        if text(artist, "name") and parse_id(text(artist, "id"), "mbid")
    ]


def _linked_to(client: Client, ids: Mapping[str, str]) -> str | None:
    """The one artist whose entry links to a Wikidata item or Spotify page."""
    for scheme, address in _ADDRESSES.items():
        if scheme in ids:
            resource = address.format(ids[scheme])
            reply = client.get("/ws/2/url", resource=resource, fmt="json", inc="artist-rels")
            if len(found := related({"relations": entities(reply, "relations")})) == 1:
                return next(iter(found))
    return None


class _Collector:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.client = job.client(HOST)
        self.claims = Claims(job)
        self.matches: dict[str, Subject] = {}
        # How many of the matched artists each other artist is related to, and their names.
        self.relatives: Counter[str] = Counter()
        self.names: dict[str, str] = {}

    def collect(self) -> None:
        namesakes = []
        for subject in tracked("MusicBrainz", self.job.artists()):
            if mbid := subject.ids.get("mbid") or _linked_to(self.client, subject.ids):
                self._take(subject, mbid)
            elif len(found := _search(self.client, subject.name) if subject.name else []) > 1:
                namesakes.append((subject, found))
            else:
                self._take_by_name(subject, found)
        # Of several namesakes, the only one related to another of the user's artists is meant.
        relatives = set(self.relatives)
        for subject, found in tracked("MusicBrainz namesakes", namesakes):
            fitting = [candidate for candidate in found if candidate.id in relatives]
            if len(fitting) != 1:
                fitting = found[:1] if self.job.options.likeliest else found
            self._take_by_name(subject, fitting)
        if self.job.options.outward:
            self._step_outward()
        self.job.deliver(self._batches(), terms=TERMS)

    def _entry(self, mbid: str) -> Entity | None:
        entry = self.client.get(f"/ws/2/artist/{mbid}", fmt="json", inc=_INCLUDED)
        return entry if text(entry, "id") and text(entry, "name") else None

    def _take_by_name(self, subject: Subject, found: Sequence[Candidate]) -> None:
        if chosen := self.claims.choose(subject, found):
            ids = outside_ids(self._entry(chosen.id) or {})
            if any(ids.get(scheme, own) != own for scheme, own in subject.ids.items()):
                self.job.tell(subject.label, "doubtful", f"other ids; {choices(found)}")
            else:
                self._take(subject, chosen.id)

    def _take(self, subject: Subject, mbid: str) -> None:
        if (entry := self._entry(mbid)) is None:
            self.job.tell(subject.label, "not found", mbid)
            return
        # An entry that was merged into another answers under that one's id.
        ids = outside_ids(entry) | {"mbid": mbid}
        settled = self.claims.settle(subject, self._distinct_name(entry), ids, by="mbid")
        if settled and mbid not in self.matches:
            self.matches[mbid] = settled
            self.names |= (others := related(entry))
            self.relatives.update(others.keys())
            self.job.tell(settled.name, "fetched", str(_candidates([entry | {"id": mbid}])[0]))

    def _distinct_name(self, entry: Entity) -> str:
        """A new namesake is qualified, or the user's rows without ids would fit two artists."""
        name = text(entry, "name")
        if any("mbid" in other.ids for other in self.job.known.named(name)):
            return f"{name} ({text(entry, 'disambiguation') or text(entry, 'id')[:8]})"
        return name

    def _step_outward(self) -> None:
        strangers = [
            mbid
            for mbid, _ in self.relatives.most_common()
            if not self.claims.holder("mbid", mbid) and not self.job.known.named(self.names[mbid])
        ]
        for mbid in tracked("MusicBrainz, a step outward", strangers[: self.job.options.limit]):
            self._take(Subject("", {"mbid": mbid}), mbid)

    def _batches(self) -> Iterator[Batch]:
        for matches in pieces(list(self.matches.items()), _BATCH_ARTISTS):
            batch = BatchBuilder()
            for own_id, subject in matches:
                entry = self._entry(own_id) or {}
                # Being listed keeps the id of an artist about whom nothing else is known.
                row = subject.row_in(batch, role="listed")
                describe(batch, row, entry, name=subject.name)
                for mbid, name in related(entry).items():
                    if other := self.claims.holder("mbid", mbid):
                        batch.add("links", source=row, target=other.row_in(batch))
                    else:
                        # Two bands that share a member are alike, with or without that member.
                        batch.add("tags", artist=row, tag=name, kind="mention")
            yield batch.build()
