"""When two spellings name one genre. Any tag is a genre: there is no list of allowed ones."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from bandkin.names.identity import DASHES, loose_key, tidy

# "Grime (music genre)" is grime, while "Trap (EDM)" and "Trap (hip hop)" stay two genres.
_FILLER = re.compile(r"\((?:[\w ]* )?(?:music|genre|style|movement)\)|(?<=\S) music(?=$| ?\()")
_AND = re.compile(r"&|(?<=\w)(?:[ -]'?n'?[ -]|'n'?[ -]?|[ -]and[ -])(?=\w)")
_SEPARATORS = re.compile(rf"[\s\-{DASHES}_/.,:;()\[\]]+")


def _spelled_words(tag: str) -> list[str]:
    text = tidy(html.unescape(tag)).casefold().replace("’", "'")
    text = _AND.sub(" & ", _FILLER.sub("", text))
    words = (loose_key(word.replace("'", "")) for word in _SEPARATORS.split(text))
    return [word for word in words if word]


def table_lines(name: str) -> list[str]:
    lines = files("bandkin.names").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def _aliases() -> dict[str, list[str]]:
    """Each spelling in the alias table, run together, and the words that stand for it."""
    aliases: dict[str, list[str]] = {}
    for line in table_lines("genre_aliases.txt"):
        first, *others = line.split("=")
        words = ["".join(_spelled_words(part)) for part in first.split("+")]
        spellings = [words, *map(_spelled_words, others)]
        aliases |= dict.fromkeys(map("".join, spellings), words)
    return aliases


def _unified_words(tag: str) -> list[str]:
    """The tag's words, with the longest runs that the alias table knows replaced."""
    words, aliases = _spelled_words(tag), _aliases()
    unified: list[str] = []
    while words:
        runs = ((size, "".join(words[:size])) for size in range(min(len(words), 4), 0, -1))
        size, run = next(((size, run) for size, run in runs if run in aliases), (1, words[0]))
        unified += aliases.get(run, [run])
        words = words[size:]
    return unified


@lru_cache(maxsize=50_000)
def genre_key(tag: str) -> str:
    """Equal across case, accents, spacing, "&", a trailing "music", and the built-in aliases.

    Aliases apply inside longer names too: "UK RnB" is "UK rhythm and blues".
    """
    return "".join(_unified_words(tag)) or tidy(tag).casefold()


def tag_columns(
    kind: str, known: Iterable[str], others: Iterable[str]
) -> tuple[list[int], list[str]]:
    """Each other tag's place in a list that begins with the known ones, and the tags added."""
    key: Callable[[str], str] = genre_key if kind == "genre" else str
    others = list(others)
    keys = list(map(key, known)) if others else []
    place_of = {known_key: place for place, known_key in enumerate(keys)}
    places: list[int] = []
    added: list[str] = []
    for tag in others:
        if key(tag) not in place_of:
            place_of[key(tag)] = len(keys) + len(added)
            added.append(tag)
        places.append(place_of[key(tag)])
    return places, added


@cache
def _no_genres() -> re.Pattern[str]:
    return re.compile("|".join(table_lines("no_genres.txt")), re.IGNORECASE)


def is_genre(tag: str) -> bool:
    """False for a country, a decade, a job or a listener's note among genres."""
    return _no_genres().fullmatch(tag) is None


def meant_genre(tag: str, aliases: Mapping[str, str]) -> str:
    """The genre that a user has made `tag` an alias of, or else `tag`."""
    key = genre_key(tag)
    return next((genre for alias, genre in aliases.items() if genre_key(alias) == key), tag)


def genre_words(tag: str) -> list[str]:
    """The words of a genre's name, in order. A name in the alias table ("hip hop") is one word."""
    return [word for word in _unified_words(tag) if word != "&"] or [genre_key(tag)]
