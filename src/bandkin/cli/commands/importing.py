"""`import` and `export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bandkin import progress
from bandkin.cli.output import Format, FormatOption, open_catalog, show, show_import
from bandkin.errors import InputError
from bandkin.files import replacing


def _option(panel: str, help: str, *flags: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=help, metavar=metavar, rich_help_panel=panel)


def _roles(assignments: list[str]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for assignment in assignments:
        role, equals, header = assignment.partition("=")
        if not equals:
            raise InputError(f'--column takes ROLE=HEADER, such as artist=Act, not "{assignment}".')
        roles[role] = f"{roles[role]},{header}" if role in roles else header
    return roles


def import_(
    ctx: typer.Context,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help='Files, folders, or "starter".')
    ],
    kind: Annotated[
        str | None,
        typer.Option("--as", metavar="KIND", help="What it holds: artists, tags, links, tracks..."),
    ] = None,
    column: Annotated[
        list[str] | None, _option("Tables", "The header of a column.", metavar="ROLE=HEADER")
    ] = None,
    date: Annotated[
        str | None, _option("Tables", "The date of undated metrics. Default: the file's own.")
    ] = None,
    encoding: Annotated[str | None, _option("Tables", "Such as cp1251 or shift_jis.")] = None,
    separator: Annotated[str | None, _option("Tables", "The character between cells.")] = None,
    decimal: Annotated[str | None, _option("Tables", 'The decimal mark, "." or ",".')] = None,
    date_order: Annotated[str | None, _option("Tables", "dmy or mdy.")] = None,
    sheet: Annotated[str | None, _option("Tables", "Read only this sheet of a workbook.")] = None,
    whole: Annotated[
        bool, _option("Music", "Analyse whole songs, not excerpts.", "--whole")
    ] = False,
    segment_seconds: Annotated[float | None, _option("Music", "The length of a segment.")] = None,
    mfcc: Annotated[int | None, _option("Music", "How many MFCCs, 8 to 20.")] = None,
    scheduler: Annotated[
        str | None, _option("Music", "Analyse on this Dask scheduler.", metavar="ADDRESS")
    ] = None,
    pages: Annotated[
        Path | None, _option("Wikipedia dumps", "A list of the artists' pages.", metavar="FILE")
    ] = None,
    category: Annotated[
        list[str] | None, _option("Wikipedia dumps", "A category whose pages are artists.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Add tables, music, lyrics or dumps to the catalogue, all or nothing.

    Example: bandkin import artists.xlsx liked_songs.csv ~/Music
    """
    summary = open_catalog(ctx).import_(
        *paths,
        kind=kind,
        columns=_roles(column or []),
        date=date,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        date_order=date_order,
        sheet=sheet,
        whole=whole,
        segment_seconds=segment_seconds,
        mfcc=mfcc,
        scheduler=scheduler,
        pages=pages,
        categories=category or (),
    )
    show_import(ctx, summary, format)


def export(
    ctx: typer.Context,
    what: Annotated[
        str,
        typer.Argument(
            help="artists, tags, links, metrics, tracks, segments, lyrics or embeddings."
        ),
    ],
    method: Annotated[str | None, typer.Option(help="For embeddings: the link method.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write CSV to a file.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Write out facts in a form that `import` reads back. The default format is CSV.

    Example: bandkin export tags --output tags.csv
    """
    format = format or ctx.obj.format or Format.csv
    if output and (format != Format.csv or output.suffix.lower() in {".json", ".xlsx", ".parquet"}):
        raise InputError("--output writes CSV. For JSON, use --format json and redirect with >.")
    result = open_catalog(ctx).export(what, method=method)
    if output:
        with replacing(output) as aside, aside.open("w", encoding="utf-8", newline="") as stream:
            result.write_csv(stream)
        progress.note(f"Wrote {len(result):,} rows to {output}")
    else:
        show(ctx, result, format)
