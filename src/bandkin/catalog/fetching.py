"""Filling a catalogue from web services."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bandkin import progress
from bandkin.catalog.base import CatalogBase, PathLike
from bandkin.errors import BandkinError, MissingDataError, ServiceError
from bandkin.store import location

if TYPE_CHECKING:
    from types import ModuleType

    from bandkin.catalog.roster import Roster
    from bandkin.sources.services.job import Fetched, FetchReport, Harvest, Job

# A reply's usual delay, on top of the rate limit's pause.
_REPLY_SECONDS = 0.2
_ITEMS_IN_A_MESSAGE = 10


class FetchingMethods(CatalogBase):
    def fetch(
        self,
        service: str,
        *arguments: PathLike,
        refresh: bool = False,
        likeliest: bool = False,
        outward: bool = False,
        limit: int | None = None,
        artist_pages: PathLike | None = None,
        dumps: PathLike | None = None,
        wiki: str = "enwiki",
        date: str | None = None,
        artist: str | None = None,
        output: PathLike | None = None,
        whole: bool = False,
        segment_seconds: float | None = None,
        mfcc: int | None = None,
    ) -> FetchReport:
        """Ask a web service, or "all" that need no key, and store what it says.

        `arguments` are names, ids or files of names (by default, the whole catalogue), or links
        for "spotify" and "youtube". The options are those of the command. Each service's facts
        are stored all at once, and a call that was broken off resumes when it is repeated.
        """
        from bandkin.sources.services import registry
        from bandkin.sources.services.cache import Cache
        from bandkin.sources.services.client import connect
        from bandkin.sources.services.job import FetchOptions, Job

        options = FetchOptions(
            refresh=refresh,
            likeliest=likeliest,
            outward=outward,
            limit=limit,
            artist_pages=Path(artist_pages) if artist_pages else None,
            dumps=Path(dumps) if dumps else None,
            wiki=wiki,
            date=date,
            artist=artist,
            output=Path(output) if output else None,
            whole=whole,
            segment_seconds=segment_seconds,
            mfcc=mfcc,
        )
        steps = registry.steps(service.lower(), options)
        given = [os.fspath(argument) for argument in arguments]
        needs_artists = steps.keys() <= set(registry.KEYLESS) and not (artist_pages or dumps)
        if needs_artists and not given and not location.stamp(self.folder):
            raise MissingDataError(
                f"There is no catalogue in {self.folder} to fetch for. Name artists, as in "
                f'`bandkin fetch {service} "Nina Simone"`, or import a list of them first.'
            )
        with ExitStack() as stack:
            http, roster = stack.enter_context(connect()), self._roster()
            jobs = {}
            for name, module in steps.items():
                cache = Cache(self._cache / "fetch" / f"{name}.sqlite", refresh=refresh)
                stack.enter_context(closing(cache))
                jobs[module] = Job(given, options, roster, http, cache, self.folder, self._cache)
            if needs_artists:
                _announce(jobs)
            return self._run(jobs)

    def _roster(self) -> Roster:
        """The user's own artists, never the starter's."""
        from bandkin.catalog.roster import Roster

        return Roster(self._index().facts if location.stamp(self.folder) else None)

    def _run(self, jobs: dict[ModuleType, Job]) -> FetchReport:
        """Run each service on what those before it stored. One that fails stops no other."""
        from bandkin.sources.services.hosts import CONTACT_VARIABLE, contact
        from bandkin.sources.services.job import FetchReport

        rows: list[Fetched] = []
        notes: list[str] = []
        failures: list[BandkinError] = []
        for module, job in jobs.items():
            doubtful = frozenset(row.item for row in rows if row.outcome == "doubtful")
            try:
                harvest = module.collect(replace(job, known=self._roster(), doubtful=doubtful))
            except ServiceError as failure:
                failures.append(failure)
                continue
            notes += self._keep(harvest, job)
            rows += harvest.report
            failures += [harvest.failure] if harvest.failure else []

        if not contact():
            notes.append(f"Services ask who is calling: set {CONTACT_VARIABLE} to your e-mail.")
        report = FetchReport(rows, notes)
        if failures:
            if stored := [row for row in rows if row.outcome == "fetched"]:
                progress.note(f"Kept: {_tally(stored)}.")
            others = f" {len(failures) - 1} more of the services failed too." * (len(failures) > 1)
            raise ServiceError(f"{failures[0]}{others}")
        if job.arguments and rows and all(row.outcome != "fetched" for row in rows):
            raise MissingDataError(f"Nothing was fetched.{_listing(report)}")
        return report

    def _keep(self, harvest: Harvest, job: Job) -> list[str]:
        """Store a harvest, and say what that did."""
        notes = [f"{_tally(harvest.report) or f'{harvest.service}: nothing to ask about'}."]
        if job.cache.reused:
            notes.append(f"{harvest.service}: used replies of earlier days; --refresh asks anew.")
        if harvest.deliveries:
            summary = self._store(harvest.deliveries)
            notes += [*summary.notes, summary.title]
        if not harvest.failure:
            job.cache.finish()
        return notes


def _announce(jobs: dict[ModuleType, Job]) -> None:
    """Say how long a long run will take."""
    seconds = sum(
        module.requests(job) * (module.HOST.current_pause + _REPLY_SECONDS)
        for module, job in jobs.items()
    )
    if len(jobs) > 1 or seconds > 60:
        progress.note(f"This takes about {_duration(seconds)}, less what is saved from before.")


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 2):.0f} seconds"


def _tally(rows: Iterable[Fetched]) -> str:
    """Such as "musicbrainz: 28 fetched, 2 doubtful"."""
    counts: dict[str, Counter[str]] = {}
    for row in rows:
        counts.setdefault(row.service, Counter())[row.outcome] += 1
    return "; ".join(
        f"{service}: " + ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
        for service, outcomes in counts.items()
    )


def _listing(rows: Sequence[Fetched]) -> str:
    return "".join(
        f'\n  {row.service}, "{row.item}": {row.outcome}{f"; {row.detail}" if row.detail else ""}'
        for row in rows[-_ITEMS_IN_A_MESSAGE:]
    )
