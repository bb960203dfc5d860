"""Write a seeded, invented catalogue the size of Chartmetric's, as CSV files that `import` reads.

Genres come in families and scenes, with Zipf-like sizes. A fifth of the artists are untagged or
carry one odd tag. The best-known fifteenth link to each other, mostly within their family.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from bandkin.arrays import Array, offsets_of

ARTISTS = 1_500_000
GENRES = 1_657
_ODD_GENRES = 257
_UNTAGGED_SHARE, _ODD_SHARE = 0.14, 0.06
_LINKED_SHARE, _LINKS_EACH = 1 / 15, 20
_SCENE_SIZE = 7

_FAMILIES = (  # noqa: SIM905
    "pop,hip hop,rock,house,folk,metal,jazz,r&b,techno,country,punk,classical,reggae,soul,trap,"
    "ambient,blues,cumbia,trance,gospel,funk,salsa,dubstep,emo,disco,ska,bluegrass,samba"
).split(",")
_STYLES = (  # noqa: SIM905
    "indie dark deep modern classic melodic acoustic experimental psychedelic christian progressive"
    " alternative minimal atmospheric vintage underground symphonic industrial tropical chamber "
    "garage dream cosmic brutal smooth roots"
).split()
_PLACES = (  # noqa: SIM905
    "finnish brazilian german french italian swedish polish turkish mexican chilean nigerian indian"
    " thai dutch irish greek czech canadian australian texas chicago detroit london berlin"
).split()
_SYLLABLES = [
    start + vowel + end
    for start in "b br ch d f g h j k l m n p r s sh st t v z".split()  # noqa: SIM905
    for vowel in "aeiou"
    for end in ("", "n", "r", "l")
]
_NAME_FORMS = ["{} {}"] * 6 + ["The {} {}s", "DJ {} {}", "{} & {}", "{} {} Trio", "{}-{}", "{}é {}"]


@dataclass(frozen=True)
class _Genres:
    """Ordinary genres by family, each family's own name first, and then the odd ones."""

    names: list[str]
    per_family: int
    shares: Array


def _zipf(count: int, offset: float) -> Array:
    shares = 1 / (np.arange(count) + offset)
    return shares / shares.sum()


def _genres(random: np.random.Generator) -> _Genres:
    per_family = (GENRES - _ODD_GENRES) // len(_FAMILIES)
    names = []
    for family in _FAMILIES:
        qualifiers = random.permutation(_STYLES + _PLACES)[: per_family - 1]
        names += [family, *(f"{qualifier} {family}" for qualifier in qualifiers)]
    odd: dict[str, None] = {}
    while len(names) + len(odd) < GENRES:
        odd[" ".join(random.choice(words) for words in (_PLACES, _STYLES, _FAMILIES))] = None
    shares = np.outer(_zipf(len(_FAMILIES), 2), _zipf(per_family, 1.5)).ravel()
    return _Genres([*names, *odd], per_family, shares)


def _names(random: np.random.Generator, count: int) -> pa.Array:
    """Distinct names: no two are made of the same four syllables."""
    shape = (len(_SYLLABLES),) * 4
    codes = random.choice(np.prod(shape), count, replace=False)
    syllables = np.array(_SYLLABLES, object)
    first, second, third, fourth = (syllables[part] for part in np.unravel_index(codes, shape))
    forms = np.array(_NAME_FORMS, object)[random.integers(len(_NAME_FORMS), size=count)]
    parts = zip(forms, first + second, third + fourth, strict=True)
    return pa.array([form.format(given.title(), last.title()) for form, given, last in parts])


def _tags(random: np.random.Generator, genres: _Genres, homes: Array) -> tuple[Array, Array]:
    """Artists and their genres: a home genre, and others from its scene, its family or anywhere."""
    owners = np.repeat(np.arange(len(homes)), np.minimum(random.geometric(0.42, len(homes)) - 1, 9))
    family, place = np.divmod(homes[owners], genres.per_family)
    in_scene = place - place % _SCENE_SIZE + random.integers(_SCENE_SIZE, size=len(owners))
    in_family = random.choice(genres.per_family, len(owners), p=_zipf(genres.per_family, 0.3))
    reach = random.random(len(owners))
    near = family * genres.per_family + np.where(
        reach < 0.55, np.minimum(in_scene, genres.per_family - 1), in_family
    )
    anywhere = random.choice(len(genres.shares), len(owners), p=genres.shares)
    others = owners * GENRES + np.where(reach < 0.92, near, anywhere)
    return np.divmod(np.union1d(np.arange(len(homes)) * GENRES + homes, others), GENRES)


def _links(random: np.random.Generator, homes: Array, per_family: int) -> tuple[Array, Array]:
    """Distinct links among artists who come best known first, drawn towards the best known."""
    count = len(homes)
    wanted = min(count * _LINKS_EACH, count * (count - 1) // 4)
    sources = (count * random.random(2 * wanted) ** 1.4).astype(int)
    reach = random.random(len(sources))
    targets = (count * random.random(len(sources)) ** 2.5).astype(int)
    for share, groups in (0.85, homes // per_family), (0.5, homes):
        sizes, members = np.bincount(groups), np.argsort(groups, kind="stable")
        chosen = np.flatnonzero(reach < share)
        group = groups[sources[chosen]]
        place = (sizes[group] * random.random(len(chosen)) ** 2).astype(int)
        targets[chosen] = members[offsets_of(sizes)[group] + place]
    pairs = np.unique((sources * count + targets)[sources != targets])
    return np.divmod(np.sort(random.permutation(pairs)[:wanted]), count)


def _metrics(random: np.random.Generator, count: int) -> dict[str, pa.Array]:
    """Audience figures that fall with an artist's number, some of them missing."""
    fame = np.log(8e7) - 1.05 * np.log(np.arange(count) + 1)

    def column(values: Array, missing: float) -> pa.Array:
        return pa.array(values.astype(np.int64), mask=random.random(count) < missing)

    return {
        "followers": column(np.exp(fame + random.normal(0, 0.7, count)), 0.05),
        "monthly_listeners": column(np.exp(fame + random.normal(1, 0.8, count)), 0.2),
        "popularity": column(np.clip(6.3 * fame - 15 + random.normal(0, 4, count), 0, 100), 0.1),
    }


def write_tables(folder: Path, artists: int = ARTISTS, *, seed: int = 0) -> list[Path]:
    """Write artists, tags, links and tracks into `folder`, unless they are there already."""
    paths = [folder / f"{name}.csv" for name in ("artists", "tags", "links", "tracks")]
    stamp = folder / ".generated"
    if stamp.exists() and stamp.read_text() == f"{artists} {seed}":
        return paths
    random = np.random.default_rng(seed)
    genres, names = _genres(random), _names(random, artists)
    homes = random.choice(len(genres.shares), artists, p=genres.shares)

    fate = random.random(artists)
    owners, tags = _tags(random, genres, homes)
    ordinary = fate[owners] >= _UNTAGGED_SHARE + _ODD_SHARE
    odd = np.flatnonzero(fate < _ODD_SHARE)
    owners = np.concatenate([owners[ordinary], odd])
    tags = np.concatenate([tags[ordinary], random.integers(len(genres.shares), GENRES, len(odd))])
    spellings = pa.array(genres.names + [name.title().replace(" ", "-") for name in genres.names])
    tags += GENRES * (random.random(len(tags)) < 0.05)

    sources, targets = _links(random, homes[: round(artists * _LINKED_SHARE)], genres.per_family)

    # A quarter of the untagged have two tagged tracks.
    performers = np.flatnonzero((fate >= _ODD_SHARE) & (fate < _ODD_SHARE + _UNTAGGED_SHARE / 4))
    performers = np.repeat(performers, 2)

    shuffled = random.permutation(artists)
    tables = [
        pa.table({"artist": names, **_metrics(random, artists)}).take(shuffled),
        pa.table({"artist": names.take(owners), "tag": spellings.take(tags)}),
        pa.table({"source": names.take(sources), "target": names.take(targets)}),
        pa.table(
            {
                "artist": names.take(performers),
                "title": pc.utf8_capitalize(_names(random, len(performers))),
                "genre": spellings.take(homes[performers]),
                "popularity": random.integers(60, size=len(performers)),
            }
        ),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for path, table in zip(paths, tables, strict=True):
        csv.write_csv(table, path)
    stamp.write_text(f"{artists} {seed}")
    return paths


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--artists", type=int, default=ARTISTS)
    arguments = parser.parse_args()
    print(*write_tables(arguments.folder, arguments.artists), sep="\n")
