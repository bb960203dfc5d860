"""`clusters tracks`."""

from typing import Annotated

import typer

from bandkin.cli.output import (
    Format,
    FormatOption,
    PlotOption,
    chosen_format,
    open_catalog,
    save_plot,
    show,
)


def clusters_tracks(
    ctx: typer.Context,
    k: Annotated[
        int | None, typer.Option("--k", "-k", help="How many clusters. Default: from the elbow.")
    ] = None,
    members: Annotated[bool, typer.Option("--members", help="A row per track.")] = False,
    elbow: Annotated[
        bool, typer.Option("--elbow", help="Print inertia and silhouette by k instead.")
    ] = False,
    playlist: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this playlist or imported file.")
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(metavar="table|sound", help="Default: whichever covers more tracks."),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FEATURE", help="Use only these. Repeatable.")
    ] = None,
    scaling: Annotated[
        str,
        typer.Option(metavar="standard|minmax|robust", help="How to put features on one scale."),
    ] = "standard",
    max_k: Annotated[int | None, typer.Option(help="The largest k on the elbow curve.")] = None,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Group tracks by how they sound, and name each group.

    Example: bandkin clusters tracks --playlist likes.csv --plot likes.html
    """
    result = open_catalog(ctx).clusters_tracks(
        k=k,
        members=members,
        playlist=playlist,
        features=features,
        columns=column or (),
        scaling=scaling,
        max_k=max_k,
    )
    if plot:
        from bandkin.charts.tracks import tracks_page

        save_plot(plot, tracks_page(result))
    if elbow:
        show(ctx, result.elbow, format)
    elif members or chosen_format(ctx, format) != Format.table:
        show(ctx, result, format)
    else:
        show(ctx, result.overview, format)
        print()
        show(ctx, result.means, format)
