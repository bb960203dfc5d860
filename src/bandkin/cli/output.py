"""What commands share: the catalogue, common options, and printing a result."""

import json
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from bandkin import Catalog, progress
from bandkin.cli.terminal import printable
from bandkin.files import replacing
from bandkin.results import Tabular, cell_text
from bandkin.store.summary import ImportSummary

# Rich takes seconds to lay out more rows than this.
_RICH_ROWS = 300
_PIPED_WIDTH = 10_000


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format | None, typer.Option(help="How to print the result.")]
PlotOption = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Draw the result on a page of its own.")
]


@dataclass(frozen=True)
class Invocation:
    """The options given before the command."""

    catalog: Path | None
    format: Format | None


def open_catalog(ctx: typer.Context) -> Catalog:
    return Catalog(ctx.obj.catalog)


def chosen_format(ctx: typer.Context, format: Format | None) -> Format:
    return format or ctx.obj.format or Format.table


def show(ctx: typer.Context, result: Tabular, format: Format | None) -> None:
    """Print a result to standard output."""
    match chosen_format(ctx, format):
        case Format.csv:
            result.write_csv(sys.stdout)
        case Format.json:
            _print_json(result)
        case Format.table:
            _print_table(result)


def show_import(ctx: typer.Context, summary: ImportSummary, format: Format | None) -> None:
    """Print what an import or a fetch understood, added, joined and skipped."""
    for line in summary.notes:
        if chosen_format(ctx, format) == Format.table:
            print(printable(line))
        else:
            progress.note(line)
    show(ctx, summary, format)


def save_plot(path: Path, page: str) -> None:
    """Write an HTML page for `--plot`."""
    with replacing(path) as aside:
        aside.write_text(page, encoding="utf-8")
    progress.note(f"Wrote {path}")


def _print_json(result: Tabular) -> None:
    columns, encode = result.columns, json.JSONEncoder(ensure_ascii=False, default=str).encode
    sys.stdout.write("[")
    for number, row in enumerate(result.cells()):
        sys.stdout.write((",\n" if number else "\n") + encode(dict(zip(columns, row, strict=True))))
    sys.stdout.write("\n]\n")


def _print_table(result: Tabular) -> None:
    def texts(row: Any) -> list[str]:
        return [printable(cell_text(cell)) for cell in row]

    if result.title:
        print(printable(result.title))
    if len(result) > _RICH_ROWS:
        grid = [texts(result.columns), *map(texts, result.cells())]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        sys.stdout.writelines(
            "  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in grid
        )
        return

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(result.cells())
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, name in enumerate(texts(result.columns)):
        numeric = any(isinstance(row[at], int | float) for row in rows)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, texts(row)))
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in drawn.get().splitlines())
