"""Generated dumps of a wiki with a planted graph of artists, laid out as Wikimedia's are."""

import gzip
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.arrays import Array

_ROWS_PER_INSERT = 40_000
_CATEGORIES_PER_ARTIST = 5
_SYLLABLES = [first + second for first in "bdfghklmnprstvwz" for second in "aeiou"]
_PAGE_COLUMNS = (
    "page_id page_namespace page_title page_is_redirect page_is_new page_random page_touched "
    "page_links_updated page_latest page_len page_content_model page_lang"
)


@dataclass(frozen=True)
class Planted:
    """What an import must find. Pairs are rows of two positions in `titles`."""

    titles: pa.Array
    artists: Array
    links: Array
    mentions: Array
    category_tags: int


def skewed(random: np.random.Generator, count: int, size: int) -> Array:
    """Numbers below `count`, of which a few are drawn far more often than the rest."""
    return random.permutation(count)[(count * random.random(size) ** 2.5).astype(np.int64)]


def distinct_pairs(sources: Array, targets: Array) -> Array:
    """Each pair of two different numbers once, ordered by target."""
    keys = np.sort((targets << 32 | sources)[sources != targets])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.column_stack((keys & 0xFFFFFFFF, keys >> 32))


def plant(folder: Path, links: int) -> Planted:
    """Write dumps with a little over `links` rows of pagelinks, unless they are there already.

    One article in twenty is an artist, with twenty links to artists and ten to other articles.
    One article in five has a redirect, through which a third of the links to it go.
    """
    random = np.random.default_rng(4)
    articles = links // 25
    titles = _titles(random, articles + articles // 5)
    artists, others = np.split(random.permutation(articles), [articles // 20])

    def from_artists(targets: Array, each: int) -> Array:
        sources = np.repeat(artists, each)
        return distinct_pairs(sources, targets[skewed(random, len(targets), len(sources))])

    among_artists, mentions = from_artists(artists, 20), from_artists(others, 10)
    categories = len(artists) // 5
    filed = from_artists(np.arange(categories) + len(titles), _CATEGORIES_PER_ARTIST)
    if not (folder / "complete").exists():
        noise = links - len(among_artists) - len(mentions) + links // 100
        rest = np.column_stack((random.choice(others, noise), skewed(random, articles, noise)))
        pairs = np.concatenate((among_artists, mentions, rest))
        _write_dumps(folder, random, titles, articles, artists, pairs, filed)
        (folder / "complete").touch()
    spaced = pc.replace_substring(pc.replace_substring(titles, "_", " "), "\\", "")
    return Planted(spaced, artists, among_artists, mentions, len(filed))


def _titles(random: np.random.Generator, count: int) -> pa.Array:
    """Distinct titles as SQL has them, some with escapes and with `),(` inside."""
    syllables, size = pa.array(_SYLLABLES), len(_SYLLABLES)
    numbers = random.permutation(count)
    distinct = [syllables.take(numbers // size**place % size) for place in range(4)]
    free = [syllables.take(random.integers(size, size=count)) for _ in range(3)]
    endings = pa.array(["", "", "", "", "", "_(band)", "\\'s_Choir", "_(1),(2)", "é"])
    ending = endings.take(random.integers(len(endings), size=count))
    return pc.utf8_capitalize(_joined(*free, "_", *distinct, ending))


def _joined(*parts: object) -> pa.Array:
    texts = [
        pa.array(part).cast("string") if isinstance(part, np.ndarray) else part for part in parts
    ]
    return pc.binary_join_element_wise(*texts, "")


def _write_dumps(
    folder: Path,
    random: np.random.Generator,
    titles: pa.Array,
    articles: int,
    artists: Array,
    pairs: Array,
    filed: Array,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pages = np.arange(len(titles))
    redirects = pages[articles:]
    diverted = (pairs[:, 1] < len(redirects)) & (random.integers(3, size=len(pairs)) == 0)
    pairs = distinct_pairs(pairs[:, 0], pairs[:, 1] + articles * diverted)
    categories = np.unique(filed[:, 1])

    def write(table: str, columns: str, *groups: Iterable[pa.Array]) -> None:
        declared = ",\n".join(f"  `{name}` blob NOT NULL" for name in columns.split())
        with (
            (folder / f"testwiki-20270101-{table}.sql.gz").open("wb") as file,
            ThreadPoolExecutor() as pool,
        ):
            file.write(gzip.compress(f"CREATE TABLE `{table}` (\n{declared}\n);\n".encode()))

            def packed(rows: pa.Array) -> bytes:
                values = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "),(")
                return gzip.compress(f"INSERT INTO `{table}` VALUES ({values[0]});\n".encode(), 6)

            for group in groups:
                file.writelines(pool.map(packed, group))

    def rows(*parts: object) -> Iterable[pa.Array]:
        for start in range(0, len(parts[0]), _ROWS_PER_INSERT):
            at = slice(start, start + _ROWS_PER_INSERT)
            yield _joined(*(part if isinstance(part, str) else part[at] for part in parts))

    def noise(digits: int) -> Array:
        return random.integers(10 ** (digits - 1), 10**digits, len(pages))

    # Pages and link targets are numbered apart, as they are in MediaWiki.
    page_ids, target_ids = pages * 3 + 10, np.arange(categories[-1] + 1) + 1
    is_redirect = (pages >= articles).astype(int)
    page_parts = [page_ids, ",0,'", titles, "',", is_redirect, ",0,0.", noise(12), ",'202612"]
    page_parts += [
        noise(8),
        "','202611",
        noise(8),
        "',",
        noise(9),
        ",",
        noise(4),
        ",'wikitext',NULL",
    ]
    write("page", _PAGE_COLUMNS, rows(*page_parts))
    write(
        "linktarget",
        "lt_id lt_namespace lt_title",
        rows(target_ids[pages], ",0,'", titles, "'"),
        rows(target_ids[categories], ",14,'Musicians_of_group_", categories, "'"),
    )
    write(
        "redirect",
        "rd_from rd_namespace rd_title rd_interwiki rd_fragment",
        rows(page_ids[redirects], ",0,'", titles[: len(redirects)], "','',''"),
    )
    write(
        "pagelinks",
        "pl_from pl_from_namespace pl_target_id",
        rows(page_ids[pairs[:, 0]], ",0,", target_ids[pairs[:, 1]]),
    )
    write(
        "categorylinks",
        "cl_from cl_sortkey cl_type cl_target_id",
        rows(
            page_ids[filed[:, 0]],
            ",'",
            titles.take(filed[:, 0]),
            "','page',",
            target_ids[filed[:, 1]],
        ),
    )
    site = ",'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-"
    write(
        "externallinks",
        "el_id el_from el_to_domain_index el_to_path",
        rows(artists, ",", page_ids[artists], site, artists + 10**11, "'"),
    )


if __name__ == "__main__":
    plant(Path(sys.argv[1]), int(sys.argv[2]))
