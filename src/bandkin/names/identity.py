"""Keys under which two spellings of an artist's name count as equal, from strict to loose."""

import re
import unicodedata

_INVISIBLE: dict[int, str | None] = {
    **dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f\u202a\u202b\u202c")),
    # Lone surrogates, which undecodable arguments and file names leave behind.
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
DASHES = "‐‑‒–—―−﹣"
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys(DASHES, "-") | dict.fromkeys("‘’‚‛ʼʻ`´′", "'") | dict.fromkeys("“”„‟«»", '"')
)
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "þ": "th", "ё": "е"}
)
# Only after Latin and Greek letters: elsewhere a mark makes another letter (й, が, का).
_ACCENTS = re.compile("(?<=[a-zø-ÿα-ω])[\u0300-\u036f]+")
_PUNCTUATION = dict.fromkeys(map(ord, ".,:!?¡¿'\"/*"))
_QUALIFIER = re.compile(r"(?<=\S) \(([^()]+)\)$")
_ARTICLE = re.compile(r"^the (?=\S)|, ?the(?=$| \()")
_AND = re.compile(r" ?& ?(?:the )?| (?:\+|and) (?:the )?")

# Credits that name nobody.
_VARIOUS = re.compile(
    r"various(?: artists?)?|v\.a\.|v/a|verschiedene (?:interpreten|künstler)|diverse interpreten"
    r"|v[aá]rios (?:artistas|intérpretes)|artisti vari|artistes (?:divers|variés)|multi-interprètes"
    r"|diverse artiesten|разные исполнители|ヴァリアス・アーティスト|群星",
    re.IGNORECASE,
)
NOBODY = re.compile(
    rf"[<\[(]?(?:{_VARIOUS.pattern}|unknown artists?|no artist)[>\])]?"
    # MusicBrainz's stand-ins. Without brackets, each may be a band's name.
    r"|[<\[(](?:unknown|traditional|anonymous|data|dialogue|language instruction|church chimes"
    r"|nature sounds|christmas music|soundtrack|disney|theatre)[>\])]",
    re.IGNORECASE,
)


def tidy(name: str) -> str:
    """A name as it is stored: composed, on one line, without invisible characters."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.translate(_INVISIBLE))
    return " ".join(name.split())


def names_nobody(credit: str) -> bool:
    """Whether a track's credit is a placeholder such as "Various Artists"."""
    return not credit or NOBODY.fullmatch(credit) is not None


def is_various_artists(credit: str) -> bool:
    return _VARIOUS.fullmatch(credit.strip("<[()]>")) is not None


def _without_article(folded: str) -> str:
    if "the" in folded:
        folded = _ARTICLE.sub("", folded) or folded
    return _AND.sub("&", folded) if "&" in folded or "+" in folded or " and " in folded else folded


def without_qualifier(name: str) -> str:
    return _QUALIFIER.sub("", name) if name.endswith(")") else name


def qualifier(name: str) -> str:
    """The "british band" of "Nirvana (British band)", or nothing."""
    match = _QUALIFIER.search(words_key(name))
    return match[1] if match else ""


def words_key(name: str) -> str:
    """Equal across case, Unicode form, quotes, and a hyphen for a space."""
    if name.isascii():
        if name.replace(" ", "").isalnum():
            return " ".join(name.lower().split())
    else:
        name = unicodedata.normalize("NFKC", name.translate(_INVISIBLE).translate(_TYPOGRAPHY))
    folded = name.casefold().translate(_TYPOGRAPHY)
    # A name of dashes alone has nothing else to be told by.
    return " ".join(folded.replace("-", " ").replace("_", " ").split() or folded.split())


def exact_key(name: str) -> str:
    """Also equal across spacing."""
    return words_key(name).replace(" ", "")


def article_key(name: str) -> str:
    """Also equal across "The", and "&" for "and"."""
    return _without_article(words_key(name)).replace(" ", "")


def unqualified_key(name: str) -> str:
    """Also equal with and without a qualifier in brackets."""
    return _without_article(without_qualifier(words_key(name))).replace(" ", "")


def unaccented_key(name: str) -> str:
    """Also equal across accents."""
    return unaccented(unqualified_key(name))


def unaccented(key: str) -> str:
    if key.isascii():
        return key
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", plain).translate(_PLAIN_LETTERS)


def loose_key(name: str) -> str:
    """Also equal across punctuation, unless there is nothing else."""
    key = unaccented_key(name)
    if key.isalnum():
        return key
    bare = key.translate(_PUNCTUATION)
    return bare if any(map(str.isalnum, bare)) else key


# Each key joins all that the one before it joins.
KEYS = (tidy, words_key, exact_key, article_key, unqualified_key, unaccented_key, loose_key)
