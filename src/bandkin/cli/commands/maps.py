"""The map command."""

from pathlib import Path
from typing import Annotated

import typer

from bandkin.catalog.maps import MAP_POINTS
from bandkin.cli.output import (
    Format,
    FormatOption,
    PlotOption,
    chosen_format,
    open_catalog,
    save_plot,
    show,
)
from bandkin.errors import InputError


def map_(
    ctx: typer.Context,
    signal: Annotated[
        list[str] | None, typer.Option(metavar="S", help="Use only this signal; may be repeated.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="tsne|umap|pca", help="How to lay the points out. Default: tsne."),
    ] = None,
    dimensions: Annotated[int, typer.Option(metavar="2|3", help="A flat map, or a cloud.")] = 2,
    of: Annotated[
        str, typer.Option(metavar="artists|tracks|segments", help="What each point stands for.")
    ] = "artists",
    n: Annotated[int, typer.Option("-n", help="Show at most this many points.")] = MAP_POINTS,
    among: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show only the artists in this table.")
    ] = None,
    whiten: Annotated[
        bool, typer.Option(help="Discount what varies within a song, in maps of sound.")
    ] = True,
    variance: Annotated[
        bool, typer.Option("--variance", help="Print what each PCA component explains.")
    ] = False,
    loadings: Annotated[
        bool, typer.Option("--loadings", help="Print the features behind the PCA axes.")
    ] = False,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Place artists, tracks or segments so that those which are alike lie close together.

    Example: bandkin map --signal tags --plot map.html
    """
    if variance and loadings:
        raise InputError("Ask for --variance or for --loadings, one at a time.")
    if (variance or loadings) and method not in (None, "pca"):
        raise InputError("Only PCA has explained variance and loadings. Use --method pca.")
    result = open_catalog(ctx).map(
        signals=signal,
        method=method or ("pca" if variance or loadings else "tsne"),
        dimensions=dimensions,
        of=of,
        n=n,
        among=among,
        whiten=whiten,
    )
    if plot:
        from bandkin.charts.maps import map_page

        save_plot(plot, map_page(result))
    if variance or loadings:
        show(ctx, result.variance if variance else result.loadings, format)
    elif not plot or chosen_format(ctx, format) != Format.table:
        show(ctx, result, format)
