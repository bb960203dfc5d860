"""Dates as people write them, and years out of anything that has one."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

_TIME = r"(?:[T ,].*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(?:(\d\d?)[.日]?)?)?)?{_TIME}")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T.*)?")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
MONTH = (
    "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# How spreadsheets show a month: "Jan-24".
_SHORT_MONTH = re.compile(rf"({MONTH})(?:[-_]| ?['’])(\d\d)")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_UNIX = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_SERIAL_ZERO = date(1899, 12, 30)

ORDERS = ("dmy", "mdy")


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _with_month_name(text: str) -> date | None:
    from dateutil import parser

    # Two defaults give two answers unless the text has both its year and its month.
    first, second = (
        parser.parse(text, default=datetime(year, month, 1), ignoretz=True).date()
        for year, month in ((2000, 1), (2004, 3))
    )
    return first if first == second else None


def parse_date(text: str, order: str) -> date | None:
    """The day that `text` names, or None. `order` says how to read "01/02/2024".

    A month or a year stands for its first day, and a time of day is dropped.
    """
    text = unicodedata.normalize("NFKC", text[:100]).strip()
    try:
        if match := _COMPACT.fullmatch(text):
            return date(*map(int, match.groups()))
        if match := _SERIAL.fullmatch(text):
            return _SERIAL_ZERO + timedelta(int(match[1]))
        if match := _UNIX.fullmatch(text):
            return datetime.fromtimestamp(int(match[1]), UTC).date()
        if match := _YEAR_LAST.fullmatch(text):
            day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
            return date(_full_year(match[4]), int(month), int(day))
        if match := _SHORT_MONTH.fullmatch(text):
            return _with_month_name(f"{match[1]} {_full_year(match[2])}")
        if match := _MONTH_YEAR.fullmatch(text):
            return date(int(match[2]), int(match[1]), 1)
        if (match := _YEAR_FIRST.fullmatch(text)) and (match[3] or " " not in text):
            return date(int(match[1]), int(match[2] or 1), int(match[3] or 1))
        return _with_month_name(text) if re.search("[A-Za-z]{3}", text) else None
    except (ValueError, OverflowError):
        return None


def parse_dates(
    texts: list[str], order: str | None, fail: Callable[[str, str], Exception]
) -> dict[str, date | None]:
    """The day of each text, in the one order that fits all. Else raises `fail(text, problem)`."""
    readings = {
        tried: {text: parse_date(text, tried) for text in texts}
        for tried in ([order] if order else ORDERS)
    }
    whole = {tried: days for tried, days in readings.items() if all(days.values())}
    if not whole:
        best = max(readings.values(), key=lambda days: sum(map(bool, days.values())))
        raise fail(
            next(text for text in texts if best[text] is None),
            "is not a date like the others. Write it as 2024-01-31, check --date-order, "
            "or leave the column out with --column ignore=HEADER.",
        )
    # Nobody swaps the day and the month of "01.02.2024".
    marks = {match[2] for text in texts if (match := _YEAR_LAST.fullmatch(text))}
    if marks == {"."} and "dmy" in whole:
        return whole["dmy"]
    days, *others = whole.values()
    for text in texts:
        if others and days[text] != others[0][text]:
            raise fail(
                text,
                "may have the day or the month first. "
                "Say which with --date-order dmy or --date-order mdy.",
            )
    return days


def parse_year(text: str) -> int | None:
    """The first year in a date or a span such as "1981–present"."""
    if not _SERIAL.fullmatch(text) and (match := _YEAR.search(text)):
        return int(match[0])
    day = parse_date(text, "dmy") or parse_date(text, "mdy")
    return day.year if day and day.year >= 1000 else None
