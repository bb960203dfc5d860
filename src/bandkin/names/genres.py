"""When two spellings name one genre. Any tag is a genre: there is no list of allowed ones."""

import html
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from bandkin.names.identity import loose_key, tidy

# "Grime (music genre)" is grime, while "Trap (EDM)" and "Trap (hip hop)" stay two genres.
_FILLER = re.compile(r"\((?:[\w ]* )?(?:music|genre|style|movement)\)|(?<=\S) music(?=$| ?\()")
_AND = re.compile(r"&|(?<=\w)(?:[ -]'?n'?[ -]|'n'?[ -]?|[ -]and[ -])(?=\w)")
_SEPARATORS = re.compile(r"[\s\-‐-―_/.,:;()\[\]]+")


def _spelled_words(tag: str) -> list[str]:
    text = tidy(html.unescape(tag)).casefold().replace("’", "'")
    text = _AND.sub(" & ", _FILLER.sub("", text))
    words = (loose_key(word.replace("'", "")) for word in _SEPARATORS.split(text))
    return [word for word in words if word]


@cache
def _aliases() -> dict[str, list[str]]:
    """Each spelling in the alias table, run together, and the words that stand for it."""
    table = files("bandkin.names").joinpath("genre_aliases.txt").read_text(encoding="utf-8")
    aliases: dict[str, list[str]] = {}
    for line in table.splitlines():
        if not line.startswith("#"):
            spellings = [_spelled_words(spelling) for spelling in line.split("=")]
            aliases |= {"".join(words): ["".join(spellings[0])] for words in spellings}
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


def genre_key(tag: str) -> str:
    """Equal across case, accents, spacing, "&", a trailing "music", and the built-in aliases.

    Aliases apply inside longer names too: "UK RnB" is "UK rhythm and blues".
    """
    return "".join(_unified_words(tag)) or tidy(tag).casefold()


def meant_genre(tag: str, aliases: Mapping[str, str]) -> str:
    """The genre that a user has made `tag` an alias of, or else `tag`."""
    key = genre_key(tag)
    return next((genre for alias, genre in aliases.items() if genre_key(alias) == key), tag)


def genre_words(tag: str) -> list[str]:
    """The words of a genre's name, in order. A name in the alias table ("hip hop") is one word."""
    return [word for word in _unified_words(tag) if word != "&"] or [genre_key(tag)]
