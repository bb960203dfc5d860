"""Deciding which spellings and ids are one artist. The order of the input never matters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from bandkin.names.identity import KEYS, article_key, exact_key, qualifier, tidy, unqualified_key
from bandkin.names.lookalikes import are_lookalikes

_FIRST_INEXACT = KEYS.index(exact_key)
_FIRST_LOOSE = KEYS.index(article_key)
# From this key on, one file that uses both spellings is taken to mean two artists.
_FIRST_RISKY = KEYS.index(unqualified_key)
# Among more namesakes than this, no two can be singled out as belonging together.
_MOST_NAMESAKES = 100


@dataclass(frozen=True)
class Mention:
    """One spelling with one set of ids."""

    name: str
    # Scheme and value.
    ids: frozenset[tuple[str, str]] = frozenset()
    # The artist tables that give it a row, and all the files that use it.
    listed_in: frozenset[int] = frozenset()
    used_in: frozenset[int] = frozenset()
    # Those of the files that hold a service's own spellings, and so no slips of the hand.
    spelled_in: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Joins:
    # For each mention, the position of the first mention of the same artist.
    artists: list[int]
    # Pairs of spellings that were joined although they match only loosely.
    loose: list[tuple[str, str]]
    # Names that would fit each of several artists, and so were joined to none.
    doubtful: list[str]


@dataclass(eq=False)
class _Artist:
    members: set[int] = field(default_factory=set)
    ids: set[tuple[str, str]] = field(default_factory=set)
    listed_in: set[int] = field(default_factory=set)
    used_in: set[int] = field(default_factory=set)
    spelled_in: set[int] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    qualifiers: set[str] = field(default_factory=set)
    # Mentions that the user has said are someone else.
    parted_from: set[int] = field(default_factory=set)

    def absorb(self, other: "_Artist") -> None:
        for name, values in vars(other).items():
            getattr(self, name).update(values)

    def differs_from(self, other: "_Artist", stage: int) -> bool:
        shared_schemes = {scheme for scheme, _ in self.ids} & {scheme for scheme, _ in other.ids}
        if shared_schemes or self.parted_from & other.members:
            return True
        if KEYS[stage] is not tidy and self.listed_in & other.listed_in:
            return True
        if stage >= _FIRST_RISKY and (
            self.used_in & other.used_in
            or (self.qualifiers and other.qualifiers and not self.qualifiers & other.qualifiers)
        ):
            return True
        key, exactly = KEYS[stage], bool(self.spelled_in & other.spelled_in)
        return stage >= _FIRST_INEXACT and all(
            are_lookalikes(mine, theirs, exactly_spelled=exactly)
            for mine, theirs in product(self.names, other.names)
            if key(mine) == key(theirs)
        )


class _Joiner:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.artist_of = [
            _Artist(
                {at},
                set(mention.ids),
                set(mention.listed_in),
                set(mention.used_in),
                set(mention.spelled_in),
                {mention.name},
                {qualifier(mention.name)} - {""} if mention.name.endswith(")") else set(),
            )
            for at, mention in enumerate(mentions)
        ]

    def join(self, first: int, second: int) -> None:
        kept, gone = sorted(
            (self.artist_of[first], self.artist_of[second]), key=lambda a: -len(a.members)
        )
        if kept is not gone:
            kept.absorb(gone)
            for member in gone.members:
                self.artist_of[member] = kept

    def match(self, group: list[int], stage: int) -> tuple[list[tuple[int, int]], list[int]]:
        """Within mentions of one key: the pairs to join, and the mentions that fit several."""
        first = {self.artist_of[at]: at for at in reversed(group)}
        if not 1 < len(first) <= _MOST_NAMESAKES:
            return [], []
        fits = {at: {at} for at in first.values()}
        for (a, at), (b, bt) in combinations(first.items(), 2):
            if not a.differs_from(b, stage):
                fits[at].add(bt)
                fits[bt].add(at)
        # Artists are joined only if each of them fits the others and nobody else.
        pairs = [
            (min(fitting), at)
            for at, fitting in fits.items()
            if at != min(fitting) and all(fits[other] == fitting for other in fitting)
        ]
        return pairs, [
            at for at, fitting in fits.items() if any(fitting - fits[o] for o in fitting)
        ]


def _groups(keyed: Iterable[tuple[object, int]]) -> list[list[int]]:
    groups = defaultdict(list)
    for key, at in keyed:
        groups[key].append(at)
    return [group for group in groups.values() if len(group) > 1]


def join_mentions(
    mentions: Sequence[Mention],
    *,
    same: Iterable[tuple[int, int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> Joins:
    """Join by the user's rulings and by ids, then by ever looser keys of the names."""
    joiner = _Joiner(mentions)
    for first, second in apart:
        joiner.artist_of[first].parted_from.add(second)
        joiner.artist_of[second].parted_from.add(first)
    order = sorted(
        range(len(mentions)), key=lambda at: (mentions[at].name, sorted(mentions[at].ids))
    )
    for first, *others in _groups((id_, at) for at in order for id_ in sorted(mentions[at].ids)):
        for other in others:
            if not joiner.artist_of[first].parted_from & joiner.artist_of[other].members:
                joiner.join(first, other)
    for first, second in same:
        joiner.join(first, second)

    loose = []
    doubtful: set[str] = set()
    names = {mention.name for mention in mentions}
    for stage, key in enumerate(KEYS):
        keys = {name: key(name) for name in names}
        for group in _groups((keys[mentions[at].name], at) for at in order):
            pairs, torn = joiner.match(group, stage)
            doubtful.update(mentions[at].name for at in torn)
            for first, second in pairs:
                joiner.join(first, second)
                if stage >= _FIRST_LOOSE:
                    loose.append((mentions[first].name, mentions[second].name))
    return Joins(
        [min(artist.members) for artist in joiner.artist_of], sorted(loose), sorted(doubtful)
    )
