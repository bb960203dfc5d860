"""Every query through every interface, on four catalogues.

"First" is the command's first run after `import` and `build`; the other times are the best of
three. "Peak" is the most memory that a command used, memory-mapped files included.
"""

import csv
import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx
from big_catalog import ARTISTS, write_tables
from harness import Setup, fresh, read_setup, served, timed, timed_command

from bandkin import Catalog, progress

# Something that takes longer than this is not repeated.
_REPEAT_UNDER_SECONDS = 3


@dataclass(frozen=True)
class Query:
    label: str
    command: list[object]
    call: Callable[[Catalog], object]
    route: str = ""


def _artist_queries(a: str, b: str, work: Path) -> list[Query]:
    typo = a[:3] + a[4:]
    return [
        Query("search", ["search", typo], lambda c: c.search(typo), f"search?text={typo}"),
        Query("info", ["info"], Catalog.info, "info"),
        Query("similar", ["similar", a], lambda c: c.similar(a), f"similar?artist={a}"),
        Query(
            "compare", ["compare", a, b], lambda c: c.compare(a, b), f"compare?first={a}&second={b}"
        ),
        Query("path", ["path", a, b], lambda c: c.path(a, b), f"path?first={a}&second={b}"),
        Query("genres", ["genres"], Catalog.genres, "genres"),
        Query("clusters artists", ["clusters", "artists"], Catalog.clusters, "clusters/artists"),
        *(
            Query(
                f"peers within {group}",
                ["peers", a, "--within", group],
                lambda c, group=group: c.peers(a, within=group),
                f"peers?artist={a}&within={group}",
            )
            for group in ("cluster", "similar")
        ),
        Query("peers", ["peers", a], lambda c: c.peers(a), f"peers?artist={a}"),
        Query("map", ["map", "--format", "csv"], Catalog.map, "map"),
        Query("report", ["report", a], lambda c: c.report(a), f"report?artist={a}"),
        Query("export tags", ["export", "tags"], lambda c: c.export("tags")),
        Query("backup", ["backup", work / "backup.zip"], lambda c: c.backup(work / "backup.zip")),
    ]


def _track_queries(song: Path) -> list[Query]:
    a = "Drake"
    return [
        Query("similar", ["similar", a], lambda c: c.similar(a), f"similar?artist={a}"),
        Query(
            "clusters tracks", ["clusters", "tracks"], Catalog.clusters_tracks, "clusters/tracks"
        ),
        Query(
            "playlist",
            ["playlist", "--artist", a],
            lambda c: c.playlist(artists=[a]),
            f"playlist?artist={a}",
        ),
        Query("vocabulary", ["vocabulary", a], lambda c: c.vocabulary(a), f"vocabulary?artist={a}"),
        Query("identify", ["identify", song], lambda c: c.identify(song)),
        Query("evaluate sound", ["evaluate", "sound"], Catalog.evaluate_sound),
    ]


def _best(call: Callable[[], object]) -> float:
    first = timed(call).seconds
    repeats = 2 if first < _REPEAT_UNDER_SECONDS else 0
    return min([first, *(timed(call).seconds for _ in range(repeats))])


def _row(name: str, query: Query, catalog: Catalog, client: httpx.Client) -> str:
    first = timed_command(catalog.folder, *query.command)
    warm = _best(lambda: timed_command(catalog.folder, *query.command))
    call = _best(lambda: query.call(catalog))
    http = (
        f"{1e3 * _best(lambda: client.get(query.route).raise_for_status()):,.0f}"
        if query.route
        else ""
    )
    times = f"{first.seconds:.2f} | {warm:.2f} | {1e3 * call:,.0f} | {http}"
    return f"| {name} | {query.label} | {times} | {first.peak_mb:,.0f} |"


def _sweep(name: str, folder: Path, paths: list[object], queries: list[Query]) -> Iterator[str]:
    fresh(folder)
    for command in (["import", *paths], ["build"]):
        timing = timed_command(folder, *command)
        yield f"| {name} | {command[0]} | {timing.seconds:.2f} | | | | {timing.peak_mb:,.0f} |"
    with served(folder) as client:
        catalog = Catalog(folder)
        for query in queries:
            yield _row(name, query, catalog, client)


def rows(setup: Setup) -> Iterator[str]:
    work = setup.work / "sweep"
    work.mkdir(exist_ok=True)
    famous = _artist_queries("Kraftwerk", "John Prine", work)
    yield from _sweep("Starter", work / "catalog", ["starter"], famous)

    files = ("artists.csv", "tags.csv.gz", "links.csv.gz", "features.csv")
    musicians: list[object] = [setup.data / "musicians" / name for name in files]
    yield from _sweep("Musicians", work / "catalog", musicians, famous)

    lyrics = setup.data / "lyrics/hiphop76.csv.gz"
    with gzip.open(lyrics, "rt", encoding="utf-8") as songs:
        (work / "song.txt").write_text(next(csv.DictReader(songs))["lyrics"], encoding="utf-8")
    tracks, sound = "tracks/spotify-songs.csv.gz", "sound/youtube-24-artists.csv.gz"
    mixed: list[object] = [setup.data / tracks, lyrics, setup.data / sound]
    yield from _sweep("Tracks", work / "catalog", mixed, _track_queries(work / "song.txt"))

    count = round(ARTISTS * setup.scale)
    tables = write_tables(setup.work / f"big-tables-{count}", count)
    with tables[2].open(encoding="utf-8") as links:
        _, first, *_, later = (
            row[0] for row, _ in zip(csv.reader(links), range(999), strict=False)
        )
    yield from _sweep("Generated", work / "catalog", [*tables], _artist_queries(first, later, work))


class _Silence(progress.Listener):
    def note(self, text: str) -> None:
        pass


if __name__ == "__main__":
    arguments = read_setup()
    print("| Catalogue | Query | First, s | Command, s | Python, ms | HTTP, ms | Peak, MB |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with progress.listening(_Silence()):
        for line in rows(arguments):
            print(line, flush=True)
