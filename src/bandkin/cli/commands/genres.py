"""`genres`, `clusters artists` and `peers`."""

from functools import partial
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

_GENRES_ON_A_SCREEN = 50

VectorizerOption = Annotated[
    str,
    typer.Option(metavar="tags|words|ngrams", help="Read genres whole, or by the words in them."),
]
TfidfOption = Annotated[bool, typer.Option(help="Let rare genres weigh more than common ones.")]


def genres(
    ctx: typer.Context,
    tag: Annotated[str | None, typer.Argument(help="A genre, to find those related.")] = None,
    n: Annotated[int | None, typer.Option("-n", help="How many genres.")] = None,
    vectorizer: VectorizerOption = "tags",
    tfidf: TfidfOption = False,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Count the genres, or rank those that go with one.

    Example: bandkin genres "hip hop" --plot network.html
    """
    if n is None and tag is None and chosen_format(ctx, format) == Format.table:
        n = _GENRES_ON_A_SCREEN
    result = open_catalog(ctx).genres(tag, n=n, vectorizer=vectorizer, tfidf=tfidf)
    if plot:
        from bandkin.charts.genres import NETWORK_NOTE, genres_figure
        from bandkin.charts.page import page

        save_plot(plot, page(result.title, genres_figure(result), note=NETWORK_NOTE))
    show(ctx, result, format)


def clusters_artists(
    ctx: typer.Context,
    k: Annotated[
        int | None, typer.Option("--k", "-k", help="How many clusters. Default: by the catalogue.")
    ] = None,
    members: Annotated[bool, typer.Option("--members", help="A row per artist.")] = False,
    method: Annotated[
        str,
        typer.Option(metavar="blended|chartmetric", help="Use all the evidence, or genres alone."),
    ] = "blended",
    vectorizer: VectorizerOption = "tags",
    tfidf: TfidfOption = True,
    seed: Annotated[int, typer.Option(help="Another number gives other starting points.")] = 0,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Group artists by genre, and show each group's genres and best-known members.

    Example: bandkin clusters artists --members --format csv
    """
    cluster = partial(
        open_catalog(ctx).clusters_artists,
        k=k,
        method=method,
        vectorizer=vectorizer,
        tfidf=tfidf,
        seed=seed,
    )
    result = cluster(members=members)
    if plot:
        from bandkin.charts.genres import clusters_figure
        from bandkin.charts.page import page

        figure = clusters_figure(cluster() if members else result)
        save_plot(plot, page("Genre clusters", figure, note=result.title))
    show(ctx, result, format)


def peers(
    ctx: typer.Context,
    artist: Annotated[str, typer.Argument(help="A name or an id.")],
    metric: Annotated[
        str | None,
        typer.Option("--metric", "-m", help="What to rank by. Default: the cross-platform score."),
    ] = None,
    within: Annotated[
        str | None,
        typer.Option(metavar="cluster|similar", help="The group. Default: the whole catalogue."),
    ] = None,
    n: Annotated[int, typer.Option("-n", help="How many artists above, and how many below.")] = 5,
    standings: Annotated[
        bool, typer.Option("--standings", help="Print only rank and percentile on each metric.")
    ] = False,
    k: Annotated[
        int | None, typer.Option("--k", help="With --within cluster: how many clusters.")
    ] = None,
    group_size: Annotated[
        int | None, typer.Option(help="With --within similar: how many similar artists.")
    ] = None,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Show the artists just above and below one on a metric, and where it leads or trails.

    Example: bandkin peers "John Prine" --metric followers --within cluster
    """
    result = open_catalog(ctx).peers(
        artist, metric=metric, within=within, n=n, k=k, group_size=group_size
    )
    if plot:
        from bandkin.charts.page import page
        from bandkin.charts.peers import peers_figure, standings_figure

        figures = peers_figure(result), standings_figure(result)
        save_plot(plot, page(f"Peers of {result.artist}", *figures, note=result.title))
    show(ctx, result.standings if standings else result, format)
    if not standings and chosen_format(ctx, format) == Format.table:
        print()
        show(ctx, result.standings, format)
