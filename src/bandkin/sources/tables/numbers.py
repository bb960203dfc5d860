"""Numbers as people write them: "1,234.5", "1.234,5", "10,75,92,328", "23.76M", "45%", "(12)"."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from bandkin.sources.tables.cells import NO_VALUE, changed, map_distinct
from bandkin.sources.tables.grid import bytes_of, first, matches, without

# Each word for a multiple, and its power of ten.
_MULTIPLES = {
    **dict.fromkeys(["k", "thousand", "tsd", "tausend", "tys", "тыс", "千", "천"], 3),
    **dict.fromkeys(["万", "萬", "만"], 4),
    **dict.fromkeys(["lakh"], 5),
    **dict.fromkeys(["m", "mm", "mn", "mln", "mio", "million", "millions"], 6),
    **dict.fromkeys(["mi", "mill", "millionen", "millones", "млн"], 6),
    **dict.fromkeys(["crore"], 7),
    **dict.fromkeys(["亿", "億", "억"], 8),
    **dict.fromkeys(["b", "bn", "mrd", "billion", "billions"], 9),
    **dict.fromkeys(["md", "mds", "mld", "mia", "milliarden", "млрд"], 9),
}
_UNITS = "%|db|bpm|sec|usd|eur|gbp|[$€£¥]|followers|listeners|fans|plays|streams|views"
# Around a number may stand the marks of a rank ("#2", "=2", "2nd"), an estimate or a footnote.
_NUMBER = (
    r"^(?:[#=~≈] ?|no\. ?)?(?P<before>'?\(?(?:[-+] ?)?(?:[$€£¥₹] ?)?-?)"
    r"(?P<digits>[0-9][0-9.,' ]*?|[.,][0-9]+)"
    r"(?:e(?P<power>[-+]?[0-9]{1,3})| ?m?s|st|nd|rd|th"
    rf"| ?(?P<multiple>{'|'.join(_MULTIPLES)})\.?)?"
    rf"\+? ?(?:{_UNITS})?(?P<after>[-)]?)(?: ?\[\w{{1,3}}\]|\*|†)*$"
)
_AMBIGUOUS = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_PLAIN_SIGNS = str.maketrans("−–—▼↓▲↑’٫٬", "-----++'.,")


def _written_with(decimal: str) -> str:
    """The digits of a number with this decimal mark, in groups of three or in the Indian way."""
    group = "[,' ]" if decimal == "." else "[.' ]"
    in_threes = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    indian = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    return rf"^(?:[0-9]*|{in_threes}|{indian})(?:[{decimal}][0-9]*)?$"


def _plain(text: str) -> str:
    """Full-width and other digits, signs and spaces as their ASCII kin."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)
    return "".join(str(unicodedata.decimal(character, character)) for character in text)


def finite(values: pa.Array) -> pa.Array:
    return without(values, pc.invert(pc.is_finite(values)))


@dataclass(frozen=True)
class Spellings:
    """A column of trimmed text, read both with a decimal point and with a decimal comma."""

    cells: pa.Array

    @cached_property
    def _converted(self) -> pa.Array | None:
        try:
            # A cast that fails still goes through every cell.
            self.cells[:10_000].cast(pa.float64())
            return finite(self.cells.cast(pa.float64()))
        except pa.ArrowInvalid:
            return None

    @cached_property
    def _coded(self) -> pa.DictionaryArray:
        return self.cells.dictionary_encode()

    @cached_property
    def _parts(self) -> dict[str, pa.Array]:
        """The parts of each distinct text; missing where it is no number."""
        texts = self._coded.dictionary
        foreign = pc.invert(pc.string_is_ascii(texts))
        texts = changed(texts, foreign, lambda some: map_distinct(some, _plain))
        parts = pc.extract_regex(pc.ascii_lower(texts), _NUMBER)
        return dict(zip(parts.type.names, parts.flatten(), strict=True))

    @cached_property
    def _fits(self) -> dict[str, pa.Array]:
        digits, has_power = self._parts["digits"], matches(self._parts["power"], ".")
        fits = {mark: matches(digits, _written_with(mark)) for mark in ".,"}
        if has_power.true_count:
            # Nobody groups the digits of 1.234E+05.
            for mark, group in (".,", ",."):
                grouped = pc.and_(has_power, matches(digits, f"[{group}]"))
                fits[mark] = pc.and_not(fits[mark], grouped)
        return fits

    @cached_property
    def _is_plain(self) -> bool:
        """Whether the column converts as it stands, and could not mean anything else."""
        if self._converted is None:
            return False
        if ord(".") not in bytes_of(self.cells):
            return True
        pointed = self.cells.filter(pc.match_substring(self.cells, "."))[:1_000]
        return len(pointed) == 0 or matches(pointed, _AMBIGUOUS).false_count > 0

    def proves(self, mark: str) -> bool:
        """Whether some cell is a number only if `mark` is the decimal mark."""
        if self._is_plain:
            return mark == "." and pc.match_substring(self.cells, ".").true_count > 0
        other = "," if mark == "." else "."
        return pc.and_not(self._fits[mark], self._fits[other]).true_count > 0

    def doubt(self) -> int | None:
        """The first row, such as "1,234", whose value depends on the decimal mark."""
        if self._is_plain:
            return None
        both = pc.and_(self._fits["."], self._fits[","])
        doubtful = pc.and_(both, matches(self._parts["digits"], "[.,]"))
        return first(doubtful.take(self._coded.indices)) if doubtful.true_count else None

    def values(self, mark: str) -> pa.Array:
        """The numbers, with `mark` deciding the doubtful ones; missing where there is none."""
        if self._converted is not None and (mark == "." or self._is_plain):
            return self._converted
        parts, fits = self._parts, self._fits
        with_comma = fits[","] if mark == "," else pc.and_not(fits[","], fits["."])
        digits = without(parts["digits"], pc.invert(pc.or_(fits["."], fits[","])))
        digits = changed(digits, with_comma, _decimal_comma_as_point)
        for group in ",' ":
            digits = pc.replace_substring(digits, group, "")
        # The power goes into the text, so that "23.76M" is exactly 23,760,000.
        multiple = map_distinct(parts["multiple"], lambda word: str(_MULTIPLES.get(word, 0)))
        power = pc.if_else(matches(parts["power"], "."), parts["power"], multiple)
        values = pc.binary_join_element_wise(digits, power, "e").cast(pa.float64())
        signs = pc.binary_join_element_wise(parts["before"], parts["after"], "")
        values = pc.if_else(matches(signs, r"-|\(.*\)"), pc.negate(values), values)
        return finite(values).take(self._coded.indices)

    def unreadable(self, values: pa.Array) -> pa.Array:
        """Which cells hold something that is neither a number nor a word for none."""
        lost = pc.and_(values.is_null(), self.cells.is_valid())
        return changed(lost, lost, lambda _: pc.invert(matches(self.cells.filter(lost), NO_VALUE)))


def _decimal_comma_as_point(digits: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
