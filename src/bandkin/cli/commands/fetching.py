"""`fetch`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bandkin import progress
from bandkin.cli.output import FormatOption, open_catalog, show


def _option(panel: str, help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)


def fetch(
    ctx: typer.Context,
    service: Annotated[
        str,
        typer.Argument(
            help="all, musicbrainz, wikipedia, listenbrainz, lrclib, spotify, genius or youtube."
        ),
    ],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            help="Names, ids or files of names; links for spotify and youtube. "
            "Default: the whole catalogue."
        ),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Forget the saved replies, and ask anew.")
    ] = False,
    likeliest: Annotated[
        bool, typer.Option("--likeliest", help="Among namesakes, take MusicBrainz's first.")
    ] = False,
    outward: Annotated[
        bool, typer.Option("--outward", help="Add the artists that yours are linked to.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="At most N new artists, songs or videos.")
    ] = None,
    artist_pages: Annotated[
        Path | None, _option("Wikipedia", "Write the list of all artists' pages.", "FILE.csv")
    ] = None,
    dumps: Annotated[Path | None, _option("Wikipedia", "Download the SQL dumps.", "FOLDER")] = None,
    wiki: Annotated[str, _option("Wikipedia", "Whose dumps, such as simplewiki.")] = "enwiki",
    date: Annotated[
        str | None, _option("Wikipedia", "The dumps' date. Default: the latest.", "YYYYMMDD")
    ] = None,
    artist: Annotated[str | None, _option("YouTube", "Whose music the links are.", "NAME")] = None,
    output: Annotated[
        Path | None,
        _option("YouTube", "Where the audio goes. Default: in the catalogue.", "FOLDER"),
    ] = None,
    whole: Annotated[
        bool, _option("YouTube", "Analyse everything, not excerpts.", None, "--whole")
    ] = False,
    segment_seconds: Annotated[float | None, _option("YouTube", "A segment's length.")] = None,
    mfcc: Annotated[int | None, _option("YouTube", "How many MFCCs.")] = None,
    format: FormatOption = None,
) -> None:
    """Fill the catalogue from web services. Run it again to resume.

    `all` runs those that need no key: musicbrainz, wikipedia, listenbrainz and lrclib. Set
    BANDKIN_CONTACT to your e-mail address. spotify needs SPOTIFY_CLIENT_ID and
    SPOTIFY_CLIENT_SECRET, and genius needs GENIUS_ACCESS_TOKEN.

    Example: bandkin fetch all "Nina Simone" Portishead
    """
    report = open_catalog(ctx).fetch(
        service,
        *arguments or (),
        refresh=refresh,
        likeliest=likeliest,
        outward=outward,
        limit=limit,
        artist_pages=artist_pages,
        dumps=dumps,
        wiki=wiki,
        date=date,
        artist=artist,
        output=output,
        whole=whole,
        segment_seconds=segment_seconds,
        mfcc=mfcc,
    )
    show(ctx, report, format)
    for line in report.notes:
        progress.note(line)
