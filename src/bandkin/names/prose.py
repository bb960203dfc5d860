"""The words of a description, and the phrases and the year that it gives."""

import html
import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import compress
from typing import Generic, TypeVar

from bandkin.names.genres import table_lines
from bandkin.names.identity import tidy, unaccented_key
from bandkin.names.lyrics import UNSPACED
from bandkin.names.terms import STOP_WORDS, UNSPACED_RUN, terms
from bandkin.names.years import AGE_AT_START

T = TypeVar("T")

# A longer text goes on to list releases and tours.
_CHARACTERS_READ = 12_000
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,500}>|\[/?[a-z]{1,10}(?:=[^\]]{0,200})?\]|https?://\S+")
_TYPOGRAPHY = str.maketrans("‘’“”„‐‑", '\'\'"""--')
# A hyphen is no break, but other marks are.
_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[^\s\-']")
_SHORT_WORDS = "a am an and as at be by do he if in is it me my no of on or s so t to up we"
FILLERS = STOP_WORDS | frozenset(_SHORT_WORDS.split())

_LONGEST_PHRASE = 4
_DENIALS = frozenset(("not", "no", "never", "nor", "without", "hardly", "than"))

_YEAR = r"(1[5-9]\d\d|20\d\d)\b"
_STARTED = re.compile(
    r"\b(?:form(?:ed|ing|ation)|founded|started|began|established|since|debut\w*|inception"
    rf"|came together)\b[^.;\d]{{0,60}}?(?:\d\d?\b[^.;\d]{{0,12}})?{_YEAR}"
)
_BORN = re.compile(rf"\b(?:born|b\.)[^;\d]{{0,60}}?(?:\d\d?(?!\d)[^;\d]{{0,14}}){{0,2}}{_YEAR}")
_ANY_YEAR = re.compile(rf"\b{_YEAR}")
_DECADE = re.compile(r"\b(?:(19|20)|(?<![\d,.]))(\d)0'?s\b")
_DECADE_WORD = re.compile(r"\b(fif|six|seven|eigh|nine)ties\b")


def plain(text: str) -> str:
    """Without markup and addresses, on one line."""
    text = _MARKUP.sub(" ", html.unescape(text[:_CHARACTERS_READ]))
    # A line of a press kit often ends without a full stop.
    text = tidy(re.sub(r"(?<=\w)[ \r]*\n\s*\n", ". ", text) if "\n" in text else text)
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def terms_of(text: str) -> list[str]:
    """A plain text's words of substance and each two that are adjacent. A year is its decade."""
    found: list[str] = []
    last = ""
    for word in _TOKEN.findall(text.lower().replace("r&b", "rnb")):
        if word[0].isdigit():
            word = f"{word[:3]}0s" if len(word) > 3 and word[:2] in ("19", "20") else ""
        if len(word) < 2 or word in FILLERS:
            last = ""
            continue
        found += (word, f"{last} {word}") if last else (word,)
        last = word
    return found if text.isascii() else found + terms(" ".join(UNSPACED_RUN.findall(text)))


@lru_cache(maxsize=100_000)
def _word_key(word: str) -> str:
    return "&" if word in ("and", "n") else word if word.isascii() else unaccented_key(word)


@lru_cache(maxsize=100_000)
def phrase_key(phrase: str) -> str:
    """Equal across case, accents, spaces, hyphens and ways of writing "and"."""
    return "".join(map(_word_key, _TOKEN.findall(phrase.lower())))


@cache
def synonyms(table: str) -> dict[str, str]:
    """From the key of each phrase in a table of this package to the first entry of its line."""
    lines = (line.split(": ") for line in table_lines(table))
    return {phrase_key(it): meant for meant, others in lines for it in others.split(", ")}


class Words:
    """A plain text's words and marks, and the key of each. An empty one stands after the last."""

    def __init__(self, text: str) -> None:
        self.written: list[str] = [*_TOKEN.findall(text), ""]
        self.keys = list(map(_word_key, map(str.lower, self.written)))


class Phrases(Generic[T]):
    """Phrases to look for, by their keys, with what each stands for."""

    def __init__(self, known: Mapping[str, T]) -> None:
        self._known, ordered = known, sorted(known)

        @lru_cache(maxsize=100_000)
        def may_open(key: str) -> bool:
            at = bisect_left(ordered, key)
            begins_one = at < len(ordered) and ordered[at].startswith(key)
            # "so ca" is no soca.
            return key in known or (begins_one and key not in FILLERS)

        self._may_open = may_open

    def found_in(self, text: Words) -> Iterator[tuple[T, list[str], str, str]]:
        """What the longest phrases stand for, unless the text denies them.

        With each come its words, and the word or mark before and after it.
        """
        known, words, keys = self._known, text.written, text.keys
        count, found = len(words) - 1, 0
        for start in compress(range(count), map(self._may_open, keys)):
            if start < found:
                continue
            key, longest = "", 1 if keys[start] in FILLERS else _LONGEST_PHRASE
            for end in range(start, min(start + longest, count)):
                if (key := key + keys[end]) in known:
                    found, meant = end + 1, known[key]
            if found > start and keys[start - 1] not in _DENIALS:
                yield meant, words[start:found], words[start - 1], words[found]
                # "Brutal death metal" is death metal too.
                if found - start > 2 and (rest := "".join(keys[start + 1 : found])) in known:
                    yield known[rest], words[start + 1 : found], words[start], words[found]


def start_year(text: str) -> float:
    """When an act came up: as stated, from a birth, or else the first year or decade. Or NaN."""
    text = text.lower()
    if started := _STARTED.search(text):
        return float(started[1])
    years = [float(year) for year in _ANY_YEAR.findall(text)]
    if born := _BORN.search(text):
        later = [year for year in years if year > int(born[1]) + AGE_AT_START / 2]
        return min([float(born[1]) + AGE_AT_START, *later])
    if years:
        return min(years)
    if decade := _DECADE.search(text):
        return float(f"{decade[1] or (20 if decade[2] < '3' else 19)}{decade[2]}0")
    if word := _DECADE_WORD.search(text):
        return 1950.0 + 10 * ["fif", "six", "seven", "eigh", "nine"].index(word[1])
    return math.nan
