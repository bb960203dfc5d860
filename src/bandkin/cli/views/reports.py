"""Commands that rank artists or report on them."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from bandkin import progress
from bandkin.cli.call import Call
from bandkin.cli.views.options import Exclude, Plot, excluded
from bandkin.options import Option
from bandkin.results import Table


@dataclass(frozen=True)
class _RosterLine:
    artist: str
    metric: str
    value: float | None
    date: str | None
    rank: str
    percentile: str
    # Only what some row has.
    rest: dict[str, str]


def _roster(call: Call, result: Table[Any], plot: Path | None) -> None:
    from bandkin.queries.peers.standings import growth_text

    if plot:
        from bandkin.charts.peers import roster_figures

        call.draw(plot, result.title, *roster_figures(result), note=result.footer)
    if not call.is_table:
        call.show(result)
        return
    lines, several = [], len({row.group for row in result} - {None}) > 1
    for row in result:
        rest = {
            "growth": growth_text(row.growth, row.growth_unit, row.days),
            "group's": growth_text(row.group_growth, row.growth_unit),
            "trend": row.trend,
            "group": several and row.group,
        }
        rank = f"{row.rank:,} of {row.of:,}" if row.rank else ""
        share = "" if row.percentile is None else f"{row.percentile:.0f}"
        rest = {name: text for name, text in rest.items() if text}
        lines.append(_RosterLine(row.handle, row.metric, row.value, row.date, rank, share, rest))
    shown = result.restated(_RosterLine, lines)
    if not several and (group := next((row.group for row in result if row.group), None)):
        shown.title = f"Each artist in {group}"
    call.show(shown)


def peers(
    call: Call,
    *,
    standings: Annotated[bool, Option("Print only rank and percentile on each metric.")] = False,
    plot: Plot = None,
) -> None:
    result = call()
    if call.values.get("all"):
        _roster(call, result, plot)
        return
    if plot:
        from bandkin.charts.peers import peers_figure, standings_figure

        figures = peers_figure(result), standings_figure(result)
        call.draw(plot, f"Peers of {result.artist}", *figures, note=result.title)
    if call.is_table and not standings:
        # The standings below it carry the credit.
        result.footer = ""
    call.show(result.standings if standings else result)
    if call.is_table and not standings:
        print()
        call.show(result.standings)


def path(call: Call) -> None:
    steps = call()
    named = (replace(step, artist=step.handle) for step in steps)
    call.show(
        steps.restated(steps.row_type, named, "step", "artist", "via") if call.is_table else steps
    )


def distances(call: Call) -> None:
    result = call()
    progress.note(f"Wrote {len(result):,} × {len(result):,} distances to {call.values['output']}")
    call.show(result)


def _free_name(artist: str) -> Path:
    stem = "-".join([*re.findall(r"\w+", artist.lower()[:50]), "report"])
    file, copy = Path(f"{stem}.html"), 1
    while file.exists():
        copy += 1
        file = Path(f"{stem}-{copy}.html")
    return file


def report(call: Call, *, exclude: Exclude = None) -> None:
    if sys.stdout.isatty():
        call.values.setdefault("output", _free_name(call.values.get("artist", "roster")))
    page = call(exclude=excluded(exclude))
    if output := call.values.get("output"):
        progress.note(f"Wrote {output}")
    else:
        print(page)
