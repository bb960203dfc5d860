"""`path` and `distances`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from bandkin import progress
from bandkin.cli.output import Format, FormatOption, chosen_format, open_catalog, show
from bandkin.results import Table


@dataclass(frozen=True)
class _Line:
    step: int
    artist: str
    via: str | None


def path(
    ctx: typer.Context,
    first: Annotated[str, typer.Argument(metavar="A", help="The artist to start from.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The artist to reach.")],
    format: FormatOption = None,
) -> None:
    """Show a shortest chain of links between two artists.

    Example: bandkin path Kraftwerk "Johnny Cash"
    """
    steps = open_catalog(ctx).path(first, second)
    lines = Table(_Line, (_Line(step.step, step.handle, step.via) for step in steps))
    show(ctx, lines if chosen_format(ctx, format) is Format.table else steps, format)


def distances(
    ctx: typer.Context,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.npy", help="The file to write.")
    ],
    among: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Only these artists; routes may still lead past others."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Write the number of links between every two artists as a NumPy matrix.

    Each pair takes one byte, and 255 means that there is no route. Prints the order of the rows.

    Example: bandkin distances --output hops.npy --format csv > rows.csv
    """
    result = open_catalog(ctx).distances(output, among=among, scheduler=scheduler)
    progress.note(f"Wrote {len(result):,} × {len(result):,} distances to {output}")
    show(ctx, result, format)
