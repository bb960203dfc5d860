"""Commands whose results can be drawn, and those that measure."""

from pathlib import Path
from typing import Annotated

from bandkin import progress
from bandkin.cli.call import Call
from bandkin.cli.views.options import Plot
from bandkin.errors import InputError
from bandkin.options import Option

_GENRES_ON_A_SCREEN = 50


def genres(call: Call, *, plot: Plot = None) -> None:
    is_endless = call.is_table and not call.values.keys() & {"n", "tag"}
    result = call(n=_GENRES_ON_A_SCREEN) if is_endless else call()
    if plot:
        from bandkin.charts.genres import NETWORK_NOTE, genres_figure

        call.draw(plot, result.title, genres_figure(result), note=NETWORK_NOTE)
    call.show(result)


def clusters_artists(call: Call, *, plot: Plot = None) -> None:
    result = call()
    if plot:
        from bandkin.charts.genres import clusters_figure

        figure = clusters_figure(call(members=False) if call.values.get("members") else result)
        call.draw(plot, "Genre clusters", figure, note=result.title)
    call.show(result)


def clusters_tracks(
    call: Call,
    *,
    elbow: Annotated[bool, Option("Print inertia and silhouette by k instead.")] = False,
    plot: Plot = None,
) -> None:
    result = call()
    if plot:
        from bandkin.charts.tracks import tracks_figures

        outliers = result.space.outliers
        note = f"Tracks with an extreme value that was capped for clustering: {outliers:,}."
        call.draw(plot, result.title, *tracks_figures(result), note=note if outliers else "")
    if elbow or call.values.get("members") or not call.is_table:
        call.show(result.elbow if elbow else result)
    else:
        call.show(result.overview)
        print()
        call.show(result.means)


def map(
    call: Call,
    *,
    variance: Annotated[bool, Option("Print what each PCA component explains.")] = False,
    loadings: Annotated[bool, Option("Print the features behind the PCA axes.")] = False,
    plot: Plot = None,
) -> None:
    if variance and loadings:
        raise InputError("Ask for --variance or for --loadings, one at a time.")
    if (variance or loadings) and call.values.setdefault("method", "pca") != "pca":
        raise InputError("Only PCA has explained variance and loadings. Use --method pca.")
    result = call()
    if plot:
        from bandkin.charts.maps import map_figures

        by, colouring = next(iter(result.colourings.items()))
        note = f"Coloured by {by}. Scroll to zoom, drag to move, and point at a dot for its name."
        call.draw(plot, result.title, *map_figures(result, colouring), note=note)
    if variance or loadings:
        call.show(result.variance if variance else result.loadings)
    elif not (plot and call.is_table):
        call.show(result)


def evaluate_similar(
    call: Call,
    truth: Annotated[Path | None, Option("A table with `artist` and `similar` columns.")] = None,
    *,
    untune: Annotated[bool, Option("Forget the fitted weights.")] = False,
) -> None:
    if untune:
        call.catalog.untune()
        progress.note("The signals have their usual weights.")
    if truth:
        call.show(call())
    elif not untune:
        raise InputError("Name a table of similar artists, with `artist` and `similar` columns.")


_DETAILS = ("summary", "artists", "mistakes")


def evaluate_lyrics(
    call: Call,
    *,
    show: Annotated[
        str, Option("A row per model, per artist, or per wrong answer.", choices=_DETAILS)
    ] = "summary",
    plot: Plot = None,
) -> None:
    result = call()
    call.show((result, result.by_artist, result.mistakes)[_DETAILS.index(show)])
    if plot:
        from bandkin.charts.lyrics import confusion_figure

        figures = (confusion_figure(result, row.method) for row in result)
        call.draw(plot, result.title, *figures)
