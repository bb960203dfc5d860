"""`playlist`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bandkin.cli.output import Format, FormatOption, chosen_format, open_catalog, show


def _clustering(help: str, *flags: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=help, metavar=metavar, rich_help_panel="As in clusters tracks")


def playlist(
    ctx: typer.Context,
    tracks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TRACK]...", help='A title, "Artist - Title", a Spotify link or a music file.'
        ),
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="TRACK", help="Make a gradual journey to this track.")
    ] = None,
    artist: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="This artist's radio. Repeatable.")
    ] = None,
    cluster: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="This cluster, most typical tracks first.")
    ] = None,
    n: Annotated[int, typer.Option("-n", help="How many tracks.")] = 25,
    per_artist: Annotated[int, typer.Option(help="The most tracks by one artist.")] = 3,
    exclude: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A list, table or M3U8 of artists or tracks to avoid."),
    ] = None,
    playlist: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw from this playlist or imported file.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write .m3u8 or .csv.")
    ] = None,
    relative: Annotated[
        bool, typer.Option("--relative", help="In M3U8, give paths from the playlist's folder.")
    ] = False,
    k: Annotated[int | None, _clustering("How many clusters.", "--k", "-k")] = None,
    features: Annotated[str | None, _clustering("Which features.", metavar="table|sound")] = None,
    column: Annotated[list[str] | None, _clustering("Use only these.", metavar="FEATURE")] = None,
    scaling: Annotated[
        str, _clustering("How to scale them.", metavar="standard|minmax|robust")
    ] = "standard",
    format: FormatOption = None,
) -> None:
    """Make a playlist: tracks like others, a journey, an artist's radio or a cluster.

    Example: bandkin playlist "Massive Attack - Teardrop" -n 30 --output evening.m3u8
    """
    result = open_catalog(ctx).playlist(
        *tracks or (),
        to=to,
        artists=artist or (),
        cluster=cluster,
        n=n,
        per_artist=per_artist,
        exclude=exclude,
        playlist=playlist,
        k=k,
        features=features,
        columns=column or (),
        scaling=scaling,
        output=output,
        relative=relative,
    )
    show(ctx, result.in_brief() if chosen_format(ctx, format) == Format.table else result, format)
