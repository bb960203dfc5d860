"""Reading tables: files as saved, speed beside pandas, and input past each limit."""

import csv
import io
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

import openpyxl
import pandas as pd
from big_catalog import ARTISTS, write_tables
from harness import Figure, Setup, Timing, fresh, run, timed, timed_command
from isal import igzip

from bandkin import Catalog, limits
from bandkin.sources.options import ReadOptions
from bandkin.sources.tables.delivery import deliver

AS_SAVED = ("exportify-*.csv", "top-*.csv", "monthly-listeners.csv")
MEMORY_CAP_KB = 2_000_000
MEGABYTE = 1_000_000


def as_saved(setup: Setup) -> Iterator[Figure]:
    for path in sorted(chain.from_iterable(map((setup.data / "as-saved").glob, AS_SAVED))):
        catalog = Catalog(fresh(setup.work / "tables-as-saved"))
        catalog.import_(path)
        names = [row["artist"] for row in catalog.export("artists").records()]
        tracks = sum(row["credit"] == 1 for row in catalog.export("tracks").records())
        counts = [f"{len(names):,} artists", *[f"{tracks:,} tracks"] * bool(tracks)]
        if tylers := [name for name in names if "The Creator" in name]:
            counts.append(" and ".join(f'"{name}"' for name in tylers))
        yield Figure(f"Import {path.name} with no option", ", ".join(counts))


def _wide_tables(setup: Setup, count: int) -> tuple[Path, Path]:
    """A row for each artist: once plain, and once with Python lists and grouped digits."""
    plain, messy = (setup.work / f"wide-{name}-{count}.csv" for name in ("plain", "messy"))
    if not messy.exists():
        artists, tags, *_ = write_tables(setup.work / f"tables-{count}", count)
        genres: dict[str, list[str]] = {}
        with tags.open(encoding="utf-8", newline="") as stream:
            for artist, tag in csv.reader(stream):
                genres.setdefault(artist, []).append(tag)
        frame = pd.read_csv(artists, dtype=str, keep_default_na=False)
        lists = [genres.get(artist, []) for artist in frame["artist"]]
        frame.assign(genres=list(map("; ".join, lists))).to_csv(plain, index=False)
        frame["followers"] = [text and f"{int(text):,}" for text in frame["followers"]]
        frame.assign(genres=list(map(str, lists))).to_csv(messy, index=False)
    return plain, messy


def _with_pandas(path: Path, split: Callable[[pd.Series], pd.Series]) -> tuple[int, int]:
    """The same records by a script that is told the columns and the spellings."""
    frame = pd.read_csv(path, thousands=",", keep_default_na=False, na_values=[""])
    tags = split(frame.pop("genres")).explode().dropna()
    metrics = frame.melt(id_vars="artist").dropna()
    return int((tags != "").sum()), len(metrics)


def _best_of_three(call: Callable[[], object]) -> Timing:
    """A first run also pays the system for fresh memory, which varies widely."""
    return min((timed(call) for _ in range(3)), key=lambda timing: timing.cpu_seconds)


def speed(setup: Setup) -> Iterator[Figure]:
    count = int(ARTISTS * setup.scale)
    plain, messy = _wide_tables(setup, count)
    for path, what, split in [
        (plain, "genres and metrics", lambda cells: cells.str.split("; ")),
        (messy, "Python lists and grouped digits", lambda cells: cells.str[2:-2].str.split("', '")),
    ]:
        ours = _best_of_three(lambda path=path: deliver(path, ReadOptions()))
        theirs = _best_of_three(lambda path=path, split=split: _with_pandas(path, split))
        (batch,) = ours.result.batches
        assert (len(batch["tags"]), len(batch["metrics"])) == theirs.result
        yield Figure(
            f"Read {count:,} artists with {what} (CPU, best of three)",
            f"{ours.cpu_seconds:.1f} s",
            f"pandas, told the layout: {theirs.cpu_seconds:.1f} s",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}x",
        )


def _gzipped(start: str, filler: str, size: int) -> bytes:
    megabyte = igzip.compress((filler * (MEGABYTE // len(filler))).encode())
    return igzip.compress(start.encode()) + megabyte * (size // MEGABYTE)


def _workbook(corner: str, padding: Iterable[bytes] = ()) -> bytes:
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[corner] = "artist", "x"
    book.save(data)
    with (
        zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as member,
    ):
        member.writelines(padding)
    return data.getvalue()


def _past_limits() -> dict[str, Callable[[], bytes]]:
    megabytes = limits.DOCUMENT_BYTES // MEGABYTE + 1
    return {
        "name.csv": lambda: b"artist\n" + b"x" * (limits.NAME_CHARACTERS + 1),
        "cell.csv.gz": lambda: _gzipped("artist,notes\nA,", "x", 300 * MEGABYTE),
        "columns.csv": lambda: b"artist" + b",x" * MEGABYTE + b"\nA\n",
        "cells.csv.gz": lambda: _gzipped("artist" + ",x" * 99, "\n", 100 * MEGABYTE),
        "nesting.json": lambda: b"[" * MEGABYTE,
        "unpacked.csv.gz": lambda: _gzipped("artist\n", "A\n", 5 * limits.TABLE_BYTES),
        "unpacked.json.gz": lambda: _gzipped("[", '"A",', 5 * limits.DOCUMENT_BYTES),
        "unpacked.xlsx": lambda: _workbook("A2", repeat(b" " * MEGABYTE, megabytes)),
        "far-cell.xlsx": lambda: _workbook("CA1048576"),
        "farthest-cell.xlsx": lambda: _workbook("XFD1048576"),
    }


def refusals(setup: Setup) -> Iterator[Figure]:
    seconds, failed = [], []
    for name, make in _past_limits().items():
        path = setup.work / f"past-limit-{name}"
        if not path.exists():
            path.write_bytes(make())
        capped = ["sh", "-c", f'ulimit -v {MEMORY_CAP_KB}; exec "$@"', "sh", sys.executable]
        command = [
            "-m",
            "bandkin",
            "--catalog",
            fresh(setup.work / "tables-limit"),
            "import",
            path,
        ]
        started = time.perf_counter()
        done = subprocess.run([*capped, *map(str, command)], capture_output=True, text=True)
        seconds.append(time.perf_counter() - started)
        if done.returncode != 1 or "limit" not in done.stderr.rpartition(path.name)[2]:
            failed.append(f"{name}: {done.stderr.strip()[-200:]}")
    yield Figure(
        "Tables past a limit, refused by name under a 2 GB memory cap",
        f"{len(seconds) - len(failed)} of {len(seconds)}, the slowest in {max(seconds):.1f} s"
        + "".join(f"; not {failure}" for failure in failed),
    )


def playlists(setup: Setup) -> Iterator[Figure]:
    folder = fresh(setup.work / "tables-playlists")
    Catalog(folder).import_(setup.data / "tracks/spotify-songs.csv.gz")
    for what, arguments in {
        "tracks like one": ["Adele - Hello"],
        "a journey": ["Adele - Hello", "--to", "50 Cent - In Da Club"],
        "a radio": ["--artist", "Eminem"],
    }.items():
        timed_command(folder, "playlist", *arguments)
        again = timed_command(folder, "playlist", *arguments)
        yield Figure(f"`playlist` of {what}, on data/tracks once built", f"{again.seconds:.2f} s")


def figures(setup: Setup) -> Iterator[Figure]:
    for part in (as_saved, speed, refusals, playlists):
        yield from part(setup)


if __name__ == "__main__":
    run(figures)
