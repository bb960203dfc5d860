"""`build`, `alias`, `remove`, `backup` and `restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bandkin import progress
from bandkin.cli.output import FormatOption, open_catalog, show
from bandkin.errors import InputError


def build(
    ctx: typer.Context,
    afresh: Annotated[bool, typer.Option("--afresh", help="Throw the index away first.")] = False,
) -> None:
    """Build the index now, instead of at the first query.

    Example: bandkin build
    """
    open_catalog(ctx).build(afresh=afresh)
    progress.note("The index is up to date.")


def alias(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(help="The name to keep.")],
    other: Annotated[str, typer.Argument(help="The other name.")],
    part: Annotated[bool, typer.Option("--part", help="Keep the two apart instead.")] = False,
    genre: Annotated[bool, typer.Option("--genre", help="The names are of genres.")] = False,
) -> None:
    """Join two artists or genres into one, or part them again.

    Example: bandkin alias "Yusuf" "Cat Stevens"
    """
    open_catalog(ctx).alias(name, other, part=part, genre=genre)
    progress.note(f'"{name}" and "{other}" are now {"apart" if part else "one"}.')


def remove(
    ctx: typer.Context,
    what: Annotated[str, typer.Argument(help="An imported path, a service, or an artist.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    format: FormatOption = None,
) -> None:
    """Take a source or an artist out of the catalogue, after showing what will go.

    Example: bandkin remove old_chart.csv
    """
    catalog = open_catalog(ctx)
    show(ctx, catalog.remove(what, dry_run=not yes), format)
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError("Nothing was removed. Add --yes to go ahead.")
    typer.confirm("Remove it?", abort=True, err=True)
    catalog.remove(what)
    progress.note("Removed.")


def backup(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(help="The zip file to write.")]
) -> None:
    """Save the whole catalogue to one file.

    Example: bandkin backup catalogue.zip
    """
    open_catalog(ctx).backup(file)
    progress.note(f"Wrote {file}")


def restore(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file written by backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the catalogue that is there.")
    ] = False,
) -> None:
    """Bring back a catalogue from a backup.

    Example: bandkin --catalog restored restore catalogue.zip
    """
    catalog = open_catalog(ctx)
    catalog.restore(file, replace=replace)
    progress.note(f"Restored {file} to {catalog.folder}")
