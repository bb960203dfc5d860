"""The commands `serve` and `report`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from bandkin import progress
from bandkin.cli.output import open_catalog


def serve(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    browser: Annotated[
        bool, typer.Option(help="Open the explorer in your browser, when run from a terminal.")
    ] = True,
) -> None:
    """Open the explorer: search, similar artists, peers, maps and more, on this machine only.

    Example: bandkin serve --port 8765
    """
    from bandkin.web import server

    def announce(address: str) -> None:
        progress.note(f"The explorer is at {address} (Ctrl+C stops it).")
        if browser and sys.stdout.isatty():
            typer.launch(address)

    server.serve(open_catalog(ctx), port, announce)


def _free_name(artist: str) -> Path:
    stem = "-".join([*re.findall(r"\w+", artist.lower()[:50]), "report"])
    path, copy = Path(f"{stem}.html"), 1
    while path.exists():
        copy += 1
        path = Path(f"{stem}-{copy}.html")
    return path


def report(
    ctx: typer.Context,
    artist: Annotated[str, typer.Argument(metavar="ARTIST")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            "--plot",
            metavar="FILE.html",
            help="Default: a new file named after the artist, or standard output if redirected.",
        ),
    ] = None,
    n: Annotated[int, typer.Option("-n", help="How many comparable artists.")] = 10,
) -> None:
    """Write one printable page about an artist, to send to someone.

    Example: bandkin report Kraftwerk --output kraftwerk.html
    """
    if output is None and sys.stdout.isatty():
        output = _free_name(artist)
    page = open_catalog(ctx).report(artist, output=output, n=n)
    if output is None:
        print(page)
    else:
        progress.note(f"Wrote {output}")
