"""`search` and `info`."""

from typing import Annotated

import typer

from bandkin import progress
from bandkin.cli.output import Format, FormatOption, chosen_format, open_catalog, show
from bandkin.cli.terminal import printable


def search(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="A name, part of one, or an id.")],
    n: Annotated[int, typer.Option("-n", help="How many matches.")] = 10,
    format: FormatOption = None,
) -> None:
    """Find artists by name, forgiving of spelling.

    Example: bandkin search "kraftwork"
    """
    found = open_catalog(ctx).search(text, n=n)
    if not found:
        progress.note(f'No artist\'s name is like "{text}".')
    show(ctx, found, format)


def info(ctx: typer.Context, format: FormatOption = None) -> None:
    """Show what the catalogue holds, and what would improve its answers most.

    Example: bandkin info
    """
    catalog = open_catalog(ctx)
    result = catalog.info()
    show(ctx, result, format)
    if chosen_format(ctx, format) != Format.table:
        return
    lines = ["", f"Folder: {catalog.folder}", f"Metrics: {', '.join(result.metrics) or 'none'}"]
    lines += [
        f"Source: {each.source} ({each.kind}, imported {each.imported}) {each.terms}".strip()
        for each in result.sources
    ]
    if result.next_step:
        lines.append(f"What would help most: {result.next_step}")
    print(printable("\n".join(lines)))
