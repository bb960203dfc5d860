"""What a catalogue holds: its artists by name, and its coverage by signal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin import fusion
from bandkin.index import lookup
from bandkin.index.snapshot import Index
from bandkin.options import Option
from bandkin.queries.options import Count
from bandkin.queries.references import STARTER
from bandkin.queries.reports.reference import backing
from bandkin.queries.workspace import Workspace
from bandkin.results import Table, counted
from bandkin.signals.registry import SIGNALS
from bandkin.store.facts import Facts, Source

_GENRES_SHOWN = 3
# A signal that covers this share of the artists has little left to gain.
_WELL_COVERED = 0.9


@dataclass(frozen=True)
class Match:
    artist: str
    # What to type for this artist; it differs from the name only among namesakes.
    handle: str
    genres: str
    country: str | None
    mine: bool


@dataclass(frozen=True)
class Coverage:
    signal: str
    artists: int
    share: float
    advice: str


class Info(Table[Coverage]):
    """A row per signal, with the catalogue's sizes and sources, and the most useful `next_step`."""

    def __init__(self, rows: Iterable[Coverage], index: Index, *, without_evidence: int) -> None:
        facts = index.own.facts
        self.reference = backing(index)
        self.artists = self.reference.mine or len(facts.artists)
        self.tracks = len(facts.tracks)
        self.metrics = list(facts.metrics.by_name)
        self.sources: list[Source] = facts.sources.listed
        self.is_starter = not self.reference.mine and self.reference.reference == STARTER
        title = f"{counted(self.artists, 'artist')}, {counted(self.tracks, 'track')}"
        if without_evidence:
            verb = "has" if without_evidence == 1 else "have"
            title += f"; {counted(without_evidence, 'artist')} {verb} no evidence yet"
        super().__init__(Coverage, rows, title=title)
        # Signals are listed from the most informative to the least.
        self.next_step = next((row.advice for row in self.rows if row.advice), "")


def info(workspace: Workspace) -> Info:
    """Show what the catalogue holds, and what would improve its answers most.

    Example: bandkin info
    """
    index = workspace.index()
    subjects = index.mine if index.mine.any() else ~index.mine
    covered = {name: mask[subjects] for name, mask in fusion.coverage(index).items()}
    total = int(subjects.sum())
    rows = []
    for name in covered:
        count = int(covered[name].sum())
        share = count / max(total, 1)
        advice = "" if share >= _WELL_COVERED else f"Import {SIGNALS[name].remedy}."
        rows.append(Coverage(name, count, round(share, 3), advice))
    without = total - int(np.logical_or.reduce(list(covered.values())).sum())
    return Info(rows, index, without_evidence=without)


def _genres(facts: Facts, artist: int) -> str:
    genres = facts.tags.kinds.get("genre")
    if genres is None:
        return ""
    columns, weights = genres.of_artists.row(artist)
    heaviest = columns[np.argsort(-weights, kind="stable")[:_GENRES_SHOWN]]
    return ", ".join(genres.labels[column] for column in heaviest)


def search(
    workspace: Workspace,
    text: Annotated[str, Option("A name, part of one, or an id.")],
    *,
    n: Count = 10,
) -> Table[Match]:
    """Find artists by name, forgiving of spelling.

    Example: bandkin search "kraftwork"
    """
    index = workspace.index()
    facts = index.facts
    countries = facts.attributes.values.get("country")
    rows = []
    for artist in lookup.search(index, text, n):
        names = facts.artists.names[artist], facts.artists.handle(artist)
        country = (countries and countries[artist]) or None
        rows.append(Match(*names, _genres(facts, artist), country, bool(index.mine[artist])))
    return Table(Match, rows)
