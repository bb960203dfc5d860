"""How good and how quick `similar` is: on real musicians, on OLGA, and on 1.5 million artists."""

import io
import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from big_catalog import ARTISTS, write_tables
from harness import Figure, Setup, fresh, imported, run, timed, timed_command, timed_process

from bandkin import Catalog

_TRUTHS = ("allmusic", "colisten")
_EVIDENCE = {"tags": "tags.csv.gz", "links": "links.csv.gz", "features": "features.csv"}
_REPEATS = 11
_ROSTER = 100


def _read(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, keep_default_na=False, dtype=str)


def _ndcg(lists: pd.DataFrame, truth: pd.DataFrame, n: int) -> float:
    """Worked out here from the lists alone, as a check on `evaluate`."""
    discounts = 1 / np.log2(np.arange(n) + 2)
    ranked = lists.groupby("artist")["similar"].agg(list)
    scores = []
    for artist, wanted in truth.groupby("artist")["similar"].agg(set).items():
        gain = sum(
            discounts[at] for at, name in enumerate(ranked.get(artist, [])) if name in wanted
        )
        scores.append(gain / discounts[: len(wanted)].sum())
    return statistics.mean(scores)


def _all_lists(catalog: Path, *options: object) -> pd.DataFrame:
    timing = timed_command(catalog, "similar", "--all", "--format", "json", *options)
    return pd.DataFrame(json.loads(timing.result))


def _speed(data: Path, folder: Path) -> Iterator[Figure]:
    files = [data / name for name in ("artists.csv", *_EVIDENCE.values())]
    steps = timed_command(fresh(folder), "import", *files), timed_command(folder, "build")
    yield Figure("Import and build 8,301 musicians", f"{sum(s.seconds for s in steps):.1f} s")
    pairs = [
        (
            timed_command(folder, "similar", "Eminem").seconds,
            timed_process(sys.executable, "-c", "import numpy, scipy.sparse").seconds,
        )
        for _ in range(_REPEATS)
    ]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    yield Figure(
        "A `similar` command, 8,301 musicians",
        f"{ours:.2f} s",
        f"importing NumPy and scipy.sparse: {peer:.2f} s",
        f"{ours / peer:.1f} times as long",
    )
    timing = timed_command(folder, "similar", "--all", "--format", "csv")
    lists = _read(io.StringIO(timing.result))
    counts, artists = lists["similar"].value_counts(), len(_read(data / "artists.csv"))
    yield Figure("`similar --all` with reasons, 8,301 musicians", f"{timing.seconds:.1f} s")
    yield Figure("Top tens that the most listed artist is in", f"{counts.max() / artists:.2%}")
    yield Figure("Artists in at least one top ten", f"{len(counts) / artists:.1%}")


def _quality(data: Path, folder: Path, work: Path) -> Iterator[Figure]:
    links_only = imported(work / "similar-links", data / "artists.csv", data / "links.csv.gz")
    for name in _TRUTHS:
        path, among = data / f"truth-{name}.csv", work / "similar-among.csv"
        truth = _read(path)
        pd.DataFrame({"artist": truth.stack().unique()}).to_csv(among, index=False)
        checked = _ndcg(_all_lists(folder, "--among", among), truth, 10)
        fusion, *signals = Catalog(folder).evaluate_similar(path)
        [distances] = links_only.evaluate_similar(path, methods="distances")
        yield Figure(
            f"nDCG@10 on {name}",
            f"{fusion.ndcg:.3f} (from `similar --all --among`: {checked:.3f})",
            f"distance rows: {distances.ndcg:.3f}",
            f"{fusion.ndcg / distances.ndcg:.1f}",
        )
        alone = ", ".join(f"{row.method} {row.ndcg:.3f}" for row in signals)
        yield Figure(f"nDCG@10 on {name}, each signal alone", alone)


def _cut_down(tables: dict[str, pd.DataFrame], cut: set[str], work: Path) -> Iterator[Path]:
    """The tables as files, without the rows that name these artists."""
    for signal, table in tables.items():
        named = table[["source", "target"] if signal == "links" else ["artist"]]
        path = work / f"similar-cold-{signal}.parquet"
        table[~named.isin(cut).any(axis=1)].to_parquet(path, index=False)
        yield path


def _cold_start(data: Path, work: Path, kept: str) -> Iterator[Figure]:
    """Each tenth of the artists in turn keeps only one signal, and is then the queries."""
    shuffled = _read(data / "artists.csv")["artist"].sample(frac=1, random_state=0).to_numpy()
    others = {signal: _read(data / name) for signal, name in _EVIDENCE.items() if signal != kept}
    truths = {name: _read(data / f"truth-{name}.csv") for name in _TRUTHS}
    scores: dict[str, list[tuple[float, float]]] = {name: [] for name in _TRUTHS}
    for cut in map(set, np.array_split(shuffled, 10)):
        paths = data / "artists.csv", data / _EVIDENCE[kept], *_cut_down(others, cut, work)
        catalog = imported(work / "similar-cold", *paths)
        for name, truth in truths.items():
            pairs = truth[truth["artist"].isin(cut)].to_numpy().tolist()
            rows = catalog.evaluate_similar(pairs, among=truth.stack().unique().tolist())
            ndcg = {row.method: row.ndcg for row in rows}
            scores[name].append((ndcg["fusion"], ndcg[kept]))
    for name, tenths in scores.items():
        fusion, alone = np.array(tenths).T
        leads = fusion - alone
        yield Figure(
            f"nDCG@10 on {name} for artists cut down to {kept}",
            f"{fusion.mean():.3f}",
            f"{kept} alone: {alone.mean():.3f}",
            f"{fusion.mean() / alone.mean():.2f}; ahead in {(leads >= 0).sum()} of 10 tenths, "
            f"by {leads.min():+.3f} to {leads.max():+.3f}",
        )


def _rosters(data: Path, work: Path, name: str) -> Figure:
    """Short lists with an artist's heaviest genre and nothing else, as a spreadsheet has them."""
    tags = pd.read_csv(data / "tags.csv.gz", keep_default_na=False).query("kind == 'genre'")
    tags = tags.sample(frac=1, random_state=0).sort_values("weight", kind="stable")
    genre_of = tags.groupby("artist")["tag"].last()
    truth = _read(data / f"truth-{name}.csv")
    truth = truth[truth.isin(set(genre_of.index)).all(axis=1)]
    scores = []
    for seed in range(10):
        drawn = pd.unique(truth.sample(frac=1, random_state=seed).to_numpy().ravel())[:_ROSTER]
        roster = genre_of[drawn].rename("genre").reset_index().sample(frac=1, random_state=seed)
        roster.to_csv(path := work / "similar-roster.csv", index=False)
        pairs = truth[truth.isin(set(drawn)).all(axis=1)]
        ours = imported(work / "similar-roster", path).similar(all=True).to_pandas()
        both = roster.merge(roster.rename(columns={"artist": "similar"}), how="cross")
        both = both[both["artist"] != both["similar"]]
        ranked = both.iloc[np.argsort(both["genre_x"] != both["genre_y"], kind="stable")]
        scores.append([_ndcg(ours, pairs, 10), _ndcg(ranked.groupby("artist").head(10), pairs, 10)])
    fusion, plain = np.mean(scores, axis=0)
    return Figure(
        f"nDCG@10 on {name} in ten lists of {_ROSTER} artists with one genre each",
        f"{fusion:.3f}",
        f"the same genre first, then at random: {plain:.3f}",
        f"{fusion / plain:.2f}",
    )


def _olga(data: Path, work: Path) -> Iterator[Figure]:
    artists = data / "test-artists.csv"
    catalog = imported(work / "similar-olga", artists, data / "test-links.csv.gz")
    [fusion, _] = catalog.evaluate_similar(data / "test-truth.csv", n=200, among=artists)
    yield Figure(
        "nDCG@200 on OLGA's test split",
        f"{fusion.ndcg:.3f}",
        "its paper's graph network, as published: 0.55",
        f"{fusion.ndcg / 0.55:.2f}",
    )


def _at_scale(setup: Setup) -> Iterator[Figure]:
    count = round(ARTISTS * setup.scale)
    tables = write_tables(setup.work / f"big-tables-{count}", count)
    folder = fresh(setup.work / "similar-big")
    timed_command(folder, "import", *tables)
    _, tags, links, _ = (pd.read_csv(table, nrows=100_000).iloc[::4_000, 0] for table in tables)
    names = [*links, *tags]
    first = timed_command(folder, "similar", names[0])
    yield Figure(
        f"The first `similar`, which builds its index, {count:,} artists",
        f"{first.seconds:.0f} s, {first.peak_mb / 1000:.1f} GB",
    )
    seconds = statistics.median(timed_command(folder, "similar", n).seconds for n in names[::5])
    yield Figure(f"A `similar` command, {count:,} artists", f"{seconds:.2f} s")
    catalog = Catalog(folder)
    catalog.similar(names[0])
    calls = [1000 * timed(lambda name=name: catalog.similar(name)).seconds for name in names]
    yield Figure(
        f"A warm `Catalog.similar` call, {count:,} artists",
        f"{statistics.median(calls):.0f} ms (slowest of {len(calls)}: {max(calls):.0f} ms)",
    )


def figures(setup: Setup) -> Iterator[Figure]:
    musicians, folder = setup.data / "musicians", setup.work / "similar-musicians"
    yield from _speed(musicians, folder)
    yield from _quality(musicians, folder, setup.work)
    for signal in _EVIDENCE:
        yield from _cold_start(musicians, setup.work, signal)
    yield from (_rosters(musicians, setup.work, name) for name in _TRUTHS)
    yield from _olga(setup.data / "olga", setup.work)
    yield from _at_scale(setup)


if __name__ == "__main__":
    run(figures)
