"""What `discover` and mixes find for a collector, and how quickly."""

import statistics
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from big_catalog import write_tables
from harness import Figure, Setup, imported, run, timed, timed_command

from bandkin import Catalog
from bandkin.arrays import Array
from bandkin.index import lookup
from bandkin.queries.clusters.track_space import track_space
from bandkin.queries.playlists import mixing
from bandkin.queries.playlists.mixer import Aim, mixer_of
from bandkin.queries.playlists.picking import Picker
from bandkin.signals.prominence import prominence

_FILES = ("artists.csv", "tags.csv.gz", "links.csv.gz", "features.csv")
_EXPORTS = ("commas", "english", "german", "semicolons")
_TOP, _FEWEST_KNOWN, _SEEDS, _MIX = 25, 24, 3_000, 20
# Seeds of the draws. Lower ones were for tuning.
_HALVINGS, _DRAW_OF_SEEDS = range(10, 20), 10
_REFERENCE_ARTISTS, _LIBRARY_ARTISTS, _LIBRARY_TRACKS = 800_000, 3_000, 100_000


def _musicians(setup: Setup) -> Catalog:
    folder = setup.work / "collectors-musicians"
    if folder.exists():
        return Catalog(folder)
    return imported(folder, *(setup.data / "musicians" / name for name in _FILES))


def _behind(reference: Path, table: pd.DataFrame, folder: Path) -> Catalog:
    table.to_csv(path := folder.with_suffix(".csv"), index=False)
    return Catalog(imported(folder, path).folder, reference)


def _halved(export: Path, reference: Path, work: Path) -> Iterator[tuple[Catalog, Array]]:
    """An export without the tracks of half of its known artists, and a mask of who is gone."""
    whole = Catalog(imported(work / "collectors-whole", export).folder, reference)._index()
    known = whole.mine[: len(whole.reference.index.facts.artists)]
    tracks, rows = whole.facts.tracks, pd.read_csv(export, dtype=str, keep_default_na=False)
    for halving in _HALVINGS:
        hidden = np.random.default_rng(halving).permutation(np.flatnonzero(known))[::2]
        titles = tracks.titles.take(np.flatnonzero(tracks.credits.holding(hidden)))
        half = _behind(reference, rows[~rows.iloc[:, 1].isin(titles)], work / "collectors-half")
        yield half, known & ~half._index().mine[: len(known)]


def _playlists(setup: Setup, musicians: Catalog) -> list[Array]:
    """The known artists of every second playlist that has enough. The others were for tuning."""
    rows, artists = _songs(setup)[0], musicians._index().facts.artists
    found = {name: lookup.matches(artists, name) for name in rows["track_artist"].unique()}
    known = rows["track_artist"].map({name: it[0] for name, it in found.items() if len(it) == 1})
    playlists = known.dropna().astype(int).groupby(rows["playlist_id"]).unique()
    return [playlist for playlist in playlists if len(playlist) >= _FEWEST_KNOWN][1::2]


def hidden_artists(setup: Setup) -> Iterator[Figure]:
    musicians = _musicians(setup)
    facts = musicians._index().facts
    names, famous = facts.artists.names, np.argsort(-prominence(facts), kind="stable")

    def hits(catalog: Catalog, kept: Array, gone: Array) -> list[int]:
        """Of `discover`, the best known and a blend. The musicians are given bare names."""
        handles = list(map(catalog._index().facts.artists.handle, kept))
        like, scope = (handles, "all") if catalog is musicians else (None, "new")
        lists = (
            [row.artist for row in catalog.discover(n=_TOP, like=like)],
            names.take(famous[~np.isin(famous, kept)][:_TOP]),
            [row.similar for row in catalog.similar(handles, n=_TOP, scope=scope)],
        )
        return [len(set(names.take(gone)).intersection(found)) for found in lists]

    def halved(artists: Array) -> list[int]:
        shuffled = chance.permutation(np.unique(artists))
        return hits(musicians, shuffled[::2], shuffled[1::2])

    chance, playlists = np.random.default_rng(0), _playlists(setup, musicians)
    results = {}
    for name in _EXPORTS:
        export = setup.data / f"as-saved/exportify-{name}.csv"
        results[f"halvings of the export {name}"] = [
            hits(catalog, np.flatnonzero(catalog._index().mine[: len(gone)]), np.flatnonzero(gone))
            for catalog, gone in _halved(export, musicians.folder, setup.work)
        ]
    results["halved exports"] = list(chain(*results.values()))
    results["halved playlists"] = list(map(halved, playlists))
    results["halved libraries of three playlists"] = [
        halved(np.concatenate([playlists[at] for at in chance.choice(len(playlists), 3, False)]))
        for _ in playlists
    ]
    for what, found in results.items():
        ours, known, blend = np.mean(found, axis=0)
        yield Figure(
            f"Hidden artists in the top {_TOP} of `discover`, {len(found)} {what}",
            f"{ours:.2f}",
            f"the best known: {known:.2f}; a blend: {blend:.2f}",
            f"{ours / known:.2f}×; {ours / blend:.2f}×",
        )


def _songs(setup: Setup) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The playlists' rows, and their tracks without a word about playlists."""
    rows = pd.read_csv(setup.data / "tracks/spotify-songs.csv.gz", dtype=str)
    rows = rows.dropna(subset="track_name")
    return rows, rows.loc[:, ~rows.columns.str.startswith("playlist")].drop_duplicates("track_id")


def mixes(setup: Setup) -> Iterator[Figure]:
    rows, tracks = _songs(setup)
    musicians = _musicians(setup)
    behind = _behind(musicians.folder, tracks, setup.work / "collectors-tracks")
    files = (setup.data / "musicians" / name for name in _FILES)
    beside = imported(setup.work / "collectors-both", *files, behind.folder.with_suffix(".csv"))
    by_uri = rows.groupby("spotify:track:" + rows["track_id"])
    labels = [by_uri[name].agg(set).to_dict() for name in ("playlist_subgenre", "playlist_id")]
    artists = musicians._index().facts.artists
    is_known = tracks["track_artist"].map(lambda name: bool(lookup.matches(artists, name)))

    def shares(catalog: Catalog, seeds: pd.DataFrame, method: str) -> Array:
        shared = []
        for seed in seeds.itertuples():
            uri = f"spotify:track:{seed.track_id}"
            mix = catalog.playlist(uri, n=_MIX, exclude=[seed.track_artist], method=method)
            shared += [[bool(of[uri] & of[entry.uri]) for of in labels] for entry in mix]
        return np.mean(shared, axis=0)

    for whose, catalog, seeds in (
        ("musicians in the same catalogue", beside, tracks[is_known]),
        ("musicians in the reference", behind, tracks[is_known]),
        ("any artist", behind, tracks),
    ):
        seeds = seeds.sample(round(_SEEDS * setup.scale), random_state=_DRAW_OF_SEEDS)
        ours, theirs = (shares(catalog, seeds, method) for method in ("blended", "cluster"))
        for at, what in enumerate(("subgenre", "playlist")):
            yield Figure(
                f"A mix's tracks that share a {what} with the seed, {len(seeds)} seeds by {whose}",
                f"{ours[at]:.1%}",
                f"`--method cluster`: {theirs[at]:.1%}",
                f"{ours[at] / theirs[at]:.1f}×",
            )


def speed_of_mixes(setup: Setup) -> Iterator[Figure]:
    _, tracks = _songs(setup)
    count = round(_LIBRARY_TRACKS * setup.scale)
    tracks = tracks.sample(count, replace=True, random_state=0).drop(columns="track_id")
    tracks["track_name"] = [f"Song {number}" for number in range(count)]
    index = _behind(_musicians(setup).folder, tracks, setup.work / "collectors-many")._index()
    mixer = mixer_of(index, track_space(index.subjects))

    def picker() -> Picker:
        return Picker(mixer.facts, np.ones(len(mixer.main), bool), n=50, per_artist=3, local=False)

    def of_tracks(*tracks: int) -> Aim:
        return mixer.aim_at_tracks(tracks)

    ways = {
        "a track": lambda at: mixing.mix(mixer, [of_tracks(at)], picker()),
        "an album": lambda at: mixing.mix(mixer, [of_tracks(*range(at, at + 12))], picker()),
        "an artist": lambda at: mixing.radio(
            mixer, mixer.aim_at_artists([mixer.everyone[mixer.main[at]]]), picker()
        ),
        "a journey": lambda at: mixing.journey(mixer, of_tracks(at), of_tracks(at // 2), picker()),
    }
    seeds = np.random.default_rng(0).choice(len(mixer.main) - 12, 15).tolist()
    times = (
        statistics.median(timed(partial(way, seed)).cpu_seconds for seed in seeds)
        for way in ways.values()
    )
    what = f"Picking 50 of {count:,} tracks for {', '.join(ways)}; warm, CPU time"
    yield Figure(what, f"{', '.join(f'{1_000 * it:.0f}' for it in times)} ms")


def speed_of_discover(setup: Setup) -> Iterator[Figure]:
    count = round(_REFERENCE_ARTISTS * setup.scale)
    reference = setup.work / f"reference-{count}"
    tables = write_tables(setup.work / f"big-tables-{count}", count)
    if not reference.exists():
        timed_command(reference, "import", *tables)
    names = pd.read_csv(tables[1], usecols=["artist"], dtype=str).drop_duplicates()
    names = names.sample(min(_LIBRARY_ARTISTS, len(names) // 2), random_state=0)
    folder = _behind(reference, names, setup.work / "collectors-large").folder
    runs = (timed_command(folder, "--reference", reference, "discover") for _ in range(4))
    best = min(runs, key=lambda timing: timing.seconds)
    yield Figure(
        f"`discover` for {len(names):,} artists behind {count:,}: a later run; its CPU time",
        f"{best.seconds:.1f} s; {best.cpu_seconds:.2f} s",
    )


if __name__ == "__main__":
    run(hidden_artists, mixes, speed_of_mixes, speed_of_discover)
