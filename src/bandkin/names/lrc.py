"""LRC, the format of timed lyrics."""

import re
from dataclasses import dataclass

_TIME = r"(\d{1,3}):(\d{1,2})(?:[.:,](\d{1,3}))?"
_LINE_TIME = re.compile(rf"\s*\[{_TIME}\]")
_WORD_TIME = re.compile(rf"<{_TIME}>|\[{_TIME}\]")
_TAG = re.compile(r"\[([A-Za-z#]{1,10}):(.*)\]")
# Repeats of one line stop at this many characters, so that a small file cannot become a huge text.
_MOST_REPEATED = 5_000


@dataclass(frozen=True)
class Lrc:
    # Lower-case tag, such as "ar" (artist), "ti" (title) or "al" (album), to its value.
    tags: dict[str, str]
    # The lines in the order in which they are sung, without times.
    lines: list[str]


def is_timed(text: str) -> bool:
    return any(map(_LINE_TIME.match, text.splitlines()))


def parse_lrc(text: str) -> Lrc:
    """Read line and word times. A line with several times is sung at each; one with none stays
    after the line before it."""
    tags: dict[str, str] = {}
    timed: list[tuple[float, str]] = []
    latest = -1.0
    for line in text.splitlines():
        times, end = [], 0
        while stamp := _LINE_TIME.match(line, end):
            minutes, seconds, fraction = stamp.groups("0")
            times.append(60 * int(minutes) + int(seconds) + int(fraction) / 10 ** len(fraction))
            end = stamp.end()
        words = " ".join(_WORD_TIME.sub("", line[end:]).split())
        if not times and (tag := _TAG.fullmatch(words)):
            tags.setdefault(tag[1].lower(), tag[2].strip())
            continue
        times = times[: 1 + _MOST_REPEATED // (1 + len(words))] or [latest]
        latest = times[0]
        if words:
            timed.extend((time, words) for time in times)
    # Several lines cannot all be sung in the first instant: those are credits.
    opening = sum(time == 0 for time, _ in timed)
    if 1 < opening < len(timed) / 2:
        timed = [entry for entry in timed if entry[0] != 0]
    return Lrc(tags, [words for _, words in sorted(timed, key=lambda entry: entry[0])])
