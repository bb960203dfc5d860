"""`identify`, `vocabulary` and `evaluate lyrics`."""

from enum import StrEnum
from typing import Annotated

import typer

from bandkin.cli.output import FormatOption, PlotOption, open_catalog, save_plot, show
from bandkin.results import Tabular

_METHODS = "default, or RapNet's forest, svm or network"


class Detail(StrEnum):
    summary = "summary"
    artists = "artists"
    mistakes = "mistakes"


def identify(
    ctx: typer.Context,
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="Lyric files, tables with a lyrics column, recordings, folders, or - for "
            "standard input.",
        ),
    ],
    n: Annotated[int, typer.Option("-n", help="How many artists to list for each input.")] = 5,
    method: Annotated[
        str, typer.Option(metavar="NAME", help=f"The model for lyrics: {_METHODS}.")
    ] = "default",
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The text encoding, such as shift_jis.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Say who most likely wrote some lyrics or made a recording, and why.

    Example: bandkin identify unknown.txt -n 3
    """
    show(ctx, open_catalog(ctx).identify(*paths, n=n, method=method, encoding=encoding), format)


def vocabulary(
    ctx: typer.Context,
    artist: Annotated[str, typer.Argument(help="An artist whose lyrics have been imported.")],
    n: Annotated[int, typer.Option("-n", help="How many words of each kind to list.")] = 10,
    format: FormatOption = None,
) -> None:
    """Show an artist's frequent and distinctive words, and their rhyme, repetition and richness.

    Example: bandkin vocabulary "Kendrick Lamar"
    """
    show(ctx, open_catalog(ctx).vocabulary(artist, n=n), format)


def evaluate_lyrics(
    ctx: typer.Context,
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"Only this model: {_METHODS}.")
    ] = None,
    detail: Annotated[
        Detail, typer.Option("--show", help="A row per model, per artist, or per wrong answer.")
    ] = Detail.summary,
    by_album: Annotated[bool, typer.Option("--by-album", help="Hold out whole albums.")] = False,
    grid: Annotated[
        bool, typer.Option("--grid", help="Tune RapNet's models by grid search, which is slow.")
    ] = False,
    plot: PlotOption = None,
    format: FormatOption = None,
) -> None:
    """Hold out a fifth of the songs in turn, and see how often their lyrics give the artist.

    Example: bandkin evaluate lyrics --method default --plot confusion.html
    """
    result = open_catalog(ctx).evaluate_lyrics(methods=method or (), by_album=by_album, grid=grid)
    details: dict[Detail, Tabular] = {
        Detail.summary: result,
        Detail.artists: result.by_artist,
        Detail.mistakes: result.mistakes,
    }
    show(ctx, details[detail], format)
    if plot:
        from bandkin.charts.lyrics import confusion_figure
        from bandkin.charts.page import page

        figures = (confusion_figure(result, row.method) for row in result)
        save_plot(plot, page(result.title, *figures))
