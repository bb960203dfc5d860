"""The sound that a word ends in, guessed from its spelling."""

import re
from functools import lru_cache

_VOWELS = "aeiouyAEIOUà-æè-ïò-öø-ýаеёиоуыэюяαεηιουω"
_LAST_SYLLABLE = re.compile(f"[{_VOWELS}]+[^{_VOWELS}]*$")
_SILENT_E = re.compile(r"(?<![aeiou])([aeiouy])([^aeiouy])e(s?)$")
# English spells each long vowel, here a capital, in several ways.
_RESPELLINGS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"eigh|a[iy]|ey$", "A"),
        (r"igh|(?:i|e?y)e$|^[^aeiouyAEIOU]*[iy]$|Y", "I"),
        (r"e[ae]|ie|^(?:[bmw]|s?h)e$|(?<=[^aeiou])y$", "E"),
        (r"oo|ew|ue$|y?ou$|^(?:d|t|wh)o$|(?<=thr)ough|(?<=sh)oe$", "U"),
        (r"oa|o[ew]?$", "O"),
        (r"ing$", "in"),
        (r"ck", "k"),
        (r"(?<=[^aeiou])e$|(?<=l)l|(?<=s)s", ""),
    ]
]
_LONGEST_ENDING = 12


@lru_cache(maxsize=65_536)
def rhyme_sound(word: str) -> str:
    """Equal for lower-case words that probably rhyme."""
    word = word[-_LONGEST_ENDING:]
    if word.isascii():
        word = _SILENT_E.sub(lambda end: end[1].upper() + end[2] + end[3], word.replace("'", ""))
        for spelling, sound in _RESPELLINGS:
            word = spelling.sub(sound, word)
    ending = _LAST_SYLLABLE.search(word)
    return ending[0] if ending else word[-2:]
