"""The `bandkin` command. Only the module of the command that runs is imported."""

import io
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import bandkin
from bandkin import progress
from bandkin.cli.output import FormatOption, Invocation
from bandkin.cli.terminal import TerminalListener, printable
from bandkin.errors import BandkinError

# A command is "module:function" in `bandkin.cli.commands`; a group is its help and its commands.
COMMANDS: dict[str, Any] = {
    "similar": "similarity:similar",
    "compare": "similarity:compare",
    "peers": "genres:peers",
    "genres": "genres:genres",
    "clusters": (
        "Group artists by genre, or tracks by their features.",
        {"artists": "genres:clusters_artists", "tracks": "tracks:clusters_tracks"},
    ),
    "path": "graph:path",
    "distances": "graph:distances",
    "map": "maps:map_",
    "playlist": "playlists:playlist",
    "identify": "lyrics:identify",
    "vocabulary": "lyrics:vocabulary",
    "report": "explorer:report",
    "serve": "explorer:serve",
    "search": "browsing:search",
    "info": "browsing:info",
    "import": "importing:import_",
    "fetch": "fetching:fetch",
    "export": "importing:export",
    "build": "upkeep:build",
    "alias": "upkeep:alias",
    "remove": "upkeep:remove",
    "backup": "upkeep:backup",
    "restore": "upkeep:restore",
    "evaluate": (
        "Measure how good the answers are.",
        {
            "similar": "similarity:evaluate_similar",
            "sound": "sound:evaluate_sound",
            "lyrics": "lyrics:evaluate_lyrics",
        },
    ),
}


class _LazyCommands(Mapping[str, Any]):
    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, name: str) -> Any:
        entry = self._table[name]
        if isinstance(entry, tuple):
            commands: Any = _LazyCommands(entry[1])
            return TyperGroup(name=name, help=entry[0], commands=commands, no_args_is_help=True)
        module, function = entry.split(":")
        target = getattr(import_module(f"bandkin.cli.commands.{module}"), function)
        single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        single.command(name)(target)
        return typer.main.get_command(single)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _LazyCommands(COMMANDS)
        super().__init__(**settings)


app = typer.Typer(
    name="bandkin",
    cls=_Root,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bandkin {bandkin.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    ctx: typer.Context,
    catalog: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The catalogue's folder. Default: BANDKIN_CATALOG, or your user data folder.",
        ),
    ] = None,
    format: FormatOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Who is like this musician, why, and how do they compare?

    Example: bandkin similar Kraftwerk
    """
    ctx.obj = Invocation(catalog, format)


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. A user's mistake ends in one message, not in a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with progress.listening(TerminalListener()):
            app(arguments, prog_name="bandkin")
    except BandkinError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    except MemoryError:
        problem = "Out of memory. Close other programs, or ask for less at a time."
    print(f"Error: {printable(problem)}", file=sys.stderr)
    sys.exit(1)
