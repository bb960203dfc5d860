"""The report, which gathers the answers of other queries: one page for each artist."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np

from bandkin import limits, progress
from bandkin.charts.report import Sheet, report_page
from bandkin.errors import InputError, MissingDataError
from bandkin.files import expanded, writing
from bandkin.fusion.blend import blend_of
from bandkin.index import lookup
from bandkin.index.snapshot import Index
from bandkin.options import Option, Overwrite, PathLike
from bandkin.queries.maps.neighbourhood import MOST_NAMES, neighbourhood
from bandkin.queries.options import (
    ClusterCount,
    Count,
    Scope,
    Signals,
    Unlike,
    Weights,
    each,
)
from bandkin.queries.peers.groups import GROUPS
from bandkin.queries.peers.peers import GroupSize
from bandkin.queries.peers.rankings import metric_named, rankings
from bandkin.queries.reports.overview import info
from bandkin.queries.reports.profiles import profile
from bandkin.queries.reports.sheets import figures, genres_around
from bandkin.queries.similar.filters import Filters, Sieve, in_scope
from bandkin.queries.similar.listening import listen_address
from bandkin.queries.similar.similar import Neighbour, Similar, similar_to_all
from bandkin.queries.workspace import Workspace

_SCOPE_WORDS = {"mine": "in the sender's own files", "new": "not in the sender's own files"}


def _roster(index: Index) -> list[int]:
    mine = np.flatnonzero(index.mine).tolist()
    if not mine:
        raise MissingDataError("--all reports on your own artists, and you have none. Import some.")
    if len(mine) > limits.REPORT_ARTISTS:
        raise InputError(
            f"--all takes up to {limits.REPORT_ARTISTS:,} artists, and you have {len(mine):,}. "
            "Import the roster into a catalogue of its own, with this one as its reference."
        )
    return sorted(mine, key=lambda artist: index.facts.artists.names[artist].casefold())


def _choices(
    scope: str, unlike: list[str], signals: list[str], weights: Mapping[str, float] | None
) -> list[str]:
    """The options besides the filters that shape a list, in words."""
    return [
        *([_SCOPE_WORDS[scope]] if scope in _SCOPE_WORDS else []),
        *(f"unlike {name}" for name in unlike),
        *([f"by {' and '.join(signals)} alone"] if signals else []),
        *(f"{signal} weighted {weight:g}×" for signal, weight in (weights or {}).items()),
    ]


def report(
    workspace: Workspace,
    /,
    artist: Annotated[str | None, Option("An artist's name or id.")] = None,
    *,
    output: Annotated[
        PathLike | None,
        Option(
            "The file to write. In a terminal, the default is a new one named after the artist.",
            "FILE.html",
            flags=("--output", "-o", "--plot"),
            writes=("HTML page",),
        ),
    ] = None,
    n: Count = 10,
    metrics: Annotated[
        Iterable[str],
        Option(
            "Print this metric too; by default only audiences are.", "NAME", flags=("--metric",)
        ),
    ] = (),
    signals: Signals = None,
    weights: Weights = None,
    unlike: Unlike = None,
    scope: Scope = "all",
    within: Annotated[str, Option("The peer group.", choices=GROUPS)] = "similar",
    k: ClusterCount = None,
    group_size: GroupSize = None,
    all: Annotated[bool, Option("Make an overview of your artists, and a page for each.")] = False,
    overwrite: Overwrite = False,
    **filters: Annotated[Any, Filters],
) -> str:
    """Make one printable HTML page about an artist, with no script and no file path, to send on.

    Example: bandkin report Kraftwerk --output kraftwerk.html
    """
    if all == (artist is not None):
        raise InputError("Name one artist, or give --all for each of yours.")
    index = workspace.index()
    subjects = _roster(index) if artist is None else [lookup.find(index, artist)]
    away = [lookup.find(index, name) for name in each(unlike)]
    asked = [metric_named(index, name, rankings(index).scales) for name in metrics]
    sieve, candidates = Sieve(index, Filters(**filters)), in_scope(index, scope)
    blend = blend_of(index, signals=each(signals), weights=weights)
    choices = _choices(
        scope, index.facts.artists.names.take(np.array(away, int)), each(signals), weights
    )

    def alike(subject: int) -> Similar:
        try:
            selection = sieve.select([subject], candidates)
        except MissingDataError:
            if not all:
                raise
            caveat = "The filters ask for a relative size, and this artist's is unknown."
            return Similar(Neighbour, [], caveats=[caveat])
        if not (blend.parts and blend.covered[subject]):
            return Similar(Neighbour, [])
        others = [other for other in away if other != subject]
        return similar_to_all(blend, [subject], others, n=n, selection=selection)

    sheets = []
    for subject in progress.tracked("Writing the report", subjects):
        about, similar = profile(workspace, index.facts.artists.handle(subject)), alike(subject)
        nearby = [about.handle, *(row.handle for row in similar[: MOST_NAMES - 1])]
        sheets.append(
            Sheet(
                profile=about,
                listen=listen_address(index.facts, subject),
                similar=similar,
                choices=[*similar.filters, *choices],
                spots=neighbourhood(workspace, *nearby, signals=signals) if similar else [],
                figures=figures(index, subject, asked, within, k, group_size),
                genres=genres_around(index, about.genres),
            )
        )
    page = report_page(sheets, info(workspace), with_overview=all)
    if output is not None:
        with writing(expanded(output)) as stream:
            stream.write(page)
    return page
