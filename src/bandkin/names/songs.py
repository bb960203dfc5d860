"""Keys under which two titles are the same track, or versions of the same song."""

import re
import string
import unicodedata

# A track's id at Spotify: bare, in a URI or in an address.
TRACK_ID = (
    r"^(?:spotify:track:|\S*open\.spotify\.com/(?:intl-\w+/)?track/)?"
    r"(?P<id>[0-9A-Za-z]{22})(?:\?\S*)?$"
)

# What marks an edition of an album, in lower case. DuckDB reads this pattern too.
EDITION = (
    r"(?: [(\[]| - )[^()\[\]]*"
    r"\b(?:deluxe|re-?master\w*|edition|expanded|anniversary|bonus|reissue|explicit|single|ep)\b"
    r"[^()\[\]]*(?:[)\]]|$)"
)

_ASCII_MARKS = (string.punctuation + string.whitespace).encode()

_VERSION = re.compile(
    r"\b(?:re-?master\w*|remasterizad[oa]|live|en vivo|ao vivo|en directo|unplugged|acoustic"
    r"|ac[uú]stic[oa]|edit|(?:re-?)?mix(?:ed)?|rmx|rework|dub|vip|bootleg|version|versi[oó]n"
    r"|vers[aã]o|ver|mono|stereo|demo|instrumental|a ?capp?ella|karaoke|radio|single|extended"
    r"|original|deluxe|bonus|explicit|clean|re-?recorded|recorded at|sessions?|take \d+|outtake"
    r"|anniversary|edition|sped up|slowed|soundtrack|official|lyrics?|audio|video|visuali[sz]er"
    r"|feat|ft|featuring|prod)\b|^\W*(?:with|from) "
)
_BRACKETED = re.compile(r"[(\[【][^()\[\]【】]*[)\]】]")
TITLE_DASH = re.compile(r" [-–—] ")
_GUESTS = re.compile(r" (?:feat\.?|ft\.|featuring) .*")
_MAY_BE_VERSION = re.compile(r"[(\[【–—]| - | f(?:ea)?t")
_MIX = re.compile(r"remix|[ -](?:re-)?mix\b|\brmx\b")
# An artist's own mixes, and guests such as Little Mix.
_NO_REMIX = re.compile(
    r"\b(?:original|radio|single|album|stereo|mono|\d{4}|(?:feat|ft|with)\b[^()\[\]-]*) mix"
)


class _Letters(dict[int, int | None]):
    """A table for `str.translate`. Combining marks stay: in many scripts they are the vowels."""

    def __missing__(self, code: int) -> int | None:
        stays = chr(code).isalnum() or unicodedata.category(chr(code))[0] == "M"
        return self.setdefault(code, code if stays else None)


_LETTERS = _Letters()


def _folded(title: str) -> str:
    return title.lower() if title.isascii() else unicodedata.normalize("NFKC", title).casefold()


def _key(folded: str) -> str:
    folded = folded.replace("&", "and")
    if folded.isascii():
        key = folded.encode().translate(None, _ASCII_MARKS).decode()
    else:
        key = folded.translate(_LETTERS)
    # A title such as "?" or "..." is told from others by its punctuation alone.
    return key or "".join(folded.split()) or folded


def title_key(title: str) -> str:
    """Equal across case, punctuation and spacing; empty only for an empty title."""
    return _key(_folded(title))


def _unless_version(brackets: re.Match[str]) -> str:
    return "" if brackets.start() and _VERSION.search(brackets[0]) else brackets[0]


def song_key(title: str) -> str:
    """Also equal across remasters, live takes, edits, remixes and lists of guests.

    Only what follows the title proper can mark a version, so "Live Forever" keeps its name, and
    "(Part 2)" or "- Allegro" still tell two pieces apart.
    """
    folded = _folded(title)
    if not _MAY_BE_VERSION.search(folded):
        return _key(folded)
    song, *suffixes = TITLE_DASH.split(_BRACKETED.sub(_unless_version, folded))
    for suffix in suffixes:
        if _VERSION.search(suffix):
            break
        song += suffix
    return _key(_GUESTS.sub("", song)) or _key(folded)


def names_a_version(title: str) -> bool:
    return title_key(title) != song_key(title)


def is_remix(title: str) -> bool:
    """So is a "Club Mix", but not a "2011 Mix" or a song called "Mix Tape"."""
    return bool(_MIX.search(_NO_REMIX.sub("", _folded(title)))) and names_a_version(title)


def track_uri(text: str) -> str | None:
    """The "spotify:track:…" that an id, URI or address stands for."""
    match = re.match(TRACK_ID, text.strip())
    return f"spotify:track:{match['id']}" if match else None
