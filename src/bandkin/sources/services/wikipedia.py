"""Wikipedia and Wikidata: pages, genres, links, categories, mentions and page views."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bandkin import progress
from bandkin.arrays import pieces
from bandkin.files import writing
from bandkin.progress import tracked
from bandkin.results import Table, counted
from bandkin.sources.dumps.wikipedia import titles
from bandkin.sources.records import Batch, BatchBuilder
from bandkin.sources.services import dumps, wikidata, wikimedia
from bandkin.sources.services.client import RefusedError
from bandkin.sources.services.job import Job, Subject
from bandkin.sources.services.matching import Claims
from bandkin.sources.services.wikimedia import TITLES_A_REQUEST, Page
from bandkin.sources.services.wikipedia_lookup import PageFinder

HOST = wikimedia.WIKIPEDIA
TERMS = f"{titles.TERMS} Wikidata and page views: CC0."

# Actors, writers and politicians have MusicBrainz ids too.
_MUSICAL_CATEGORY = re.compile(
    r"music|singer|rapper|composer|songwriter|vocalist|guitarist|pianist|drummer|orchestra"
    r"|\b(?:band|group|duo|trio|DJ|record producer|Records artist)s\b",
    re.IGNORECASE,
)
_is_about_works = re.compile(titles.ABOUT_WORKS).search


def requests(job: Job) -> int:
    """About how many requests a job takes: for each artist, one for views and one for links."""
    return 2 * len(job.artists())


def collect(job: Job) -> None:
    options = job.options
    if options.artist_pages:
        _list_artist_pages(job, options.artist_pages)
    if options.dumps:
        dumps.download(job, options.dumps)
    if job.arguments or not (options.artist_pages or options.dumps):
        _Collector(job).collect()


@dataclass(frozen=True)
class _ListedPage:
    artist: str
    wikipedia: str
    wikidata: str
    mbid: str | None = None


def _list_artist_pages(job: Job, path: Path) -> None:
    items = sorted(wikidata.everyone(job.client(wikimedia.WIKIDATA)), key=lambda item: item.title)
    rows = [_ListedPage(i.title, **i.ids) for i in items if not _is_about_works(i.title)]
    if rows:
        with writing(path) as stream:
            Table(_ListedPage, rows).write_csv(stream)
    job.tell(str(path), "fetched" if rows else "not found", counted(len(rows), "page"))


class _Collector:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.claims = Claims(job)
        self.wikipedia = job.client(HOST)
        self.wikidata = job.client(wikimedia.WIKIDATA)
        self.views = job.client(wikimedia.PAGE_VIEWS)
        # Today's title of an artist's page, and each title that redirects to it.
        self.owners: dict[str, Subject] = {}

    def collect(self) -> None:
        subjects = PageFinder(self.job, self.claims).find(self.job.artists())
        self._learn_titles(subjects)
        newcomers = self._step_outward(subjects) if self.job.options.outward else []
        self._learn_titles(newcomers)
        with progress.task("Wikipedia", len(subjects) + len(newcomers)) as advance:
            batches = [
                self._batch(some, advance)
                for group in (subjects, newcomers)
                for some in pieces(group, TITLES_A_REQUEST)
            ]
        self.job.deliver(batches, terms=TERMS)

    def _pages(self, subjects: Sequence[Subject], prop: str) -> dict[str, Page]:
        return wikimedia.pages(self.wikipedia, [each.ids["wikipedia"] for each in subjects], prop)

    def _walk(
        self, label: str, subjects: Sequence[Subject], prop: str
    ) -> Iterator[tuple[Subject, Page]]:
        for some in tracked(label, list(pieces(subjects, TITLES_A_REQUEST))):
            pages = self._pages(some, prop)
            for subject in some:
                if page := pages.get(subject.ids["wikipedia"]):
                    yield subject, page

    def _learn_titles(self, subjects: Sequence[Subject]) -> None:
        try:
            for subject, page in self._walk("Wikipedia's redirects", subjects, "redirects"):
                self.owners |= dict.fromkeys([page.title, *page.entries], subject)
        except RefusedError as refusal:
            if refusal.status in (401, 403):
                raise
            progress.note(f"Links through redirects will count as mentions: {refusal}")

    def _owner(self, title: str) -> Subject | None:
        return self.claims.holder("wikipedia", title) or self.owners.get(title)

    def _step_outward(self, subjects: Sequence[Subject]) -> list[Subject]:
        """The musicians that the artists' pages link to, those with the most links first."""
        linked = Counter(
            title
            for _, page in self._walk("Wikipedia's links", subjects, "links")
            for title in page.entries
        )
        strangers = [t for t in linked if not self._owner(t) and not _is_about_works(t)]
        items = wikidata.by_title(self.wikidata, strangers)
        items = [item for item in items if item.title in linked]
        items.sort(key=lambda item: (-linked[item.title], item.title))

        newcomers: list[Subject] = []
        for some in pieces(items, TITLES_A_REQUEST):
            genres = wikidata.genres(self.wikidata, [item.id for item in some])
            pages = wikimedia.pages(self.wikipedia, [item.title for item in some], "categories")
            for item in (item for item in some if item.title in pages):
                categories = pages[item.title].entries
                is_musician = item.id in genres or any(map(_MUSICAL_CATEGORY.search, categories))
                if is_musician and (newcomer := self.claims.newcomer(item.title, item.ids)):
                    newcomers.append(newcomer)
                if len(newcomers) == self.job.options.limit:
                    return newcomers
        return newcomers

    def _batch(self, subjects: Sequence[Subject], advance: progress.Advance) -> Batch:
        links, categories = self._pages(subjects, "links"), self._pages(subjects, "categories")
        item_ids = [each.ids["wikidata"] for each in subjects if "wikidata" in each.ids]
        genres = wikidata.genres(self.wikidata, item_ids)
        batch = BatchBuilder()
        for subject in subjects:
            title = subject.ids["wikipedia"]
            if title in links:
                row = subject.row_in(batch)
                for genre in genres.get(subject.ids.get("wikidata", ""), ()):
                    batch.add("tags", artist=row, tag=genre)
                for category in categories[title].entries if title in categories else ():
                    if not re.search(titles.MAINTENANCE_CATEGORY, category):
                        batch.add("tags", artist=row, tag=category, kind="category")
                self._add_links(batch, row, links[title])
                for month, views in wikimedia.monthly_views(self.views, links[title].title).items():
                    batch.add(
                        "metrics", artist=row, metric="wikipedia_views", value=views, date=month
                    )
            self.job.tell(subject.name, "fetched" if title in links else "not found", title)
            advance(1)
        return batch.build()

    def _add_links(self, batch: BatchBuilder, row: int, page: Page) -> None:
        targets = set()
        for title in page.entries:
            if owner := self._owner(title):
                targets.add(owner.row_in(batch))
            elif not re.search(titles.UNINFORMATIVE_PAGE, title):
                batch.add("tags", artist=row, tag=title, kind="mention")
        for target in sorted(targets - {row}):
            batch.add("links", source=row, target=target)
