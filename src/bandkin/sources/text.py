"""Bytes as text."""

import chardet

from bandkin.errors import InputError

_READ = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
# A few names are too little to tell these from one another, so they are named and not read.
_NAMED = ("cp1251", "cp932", "gb18030", "cp949")
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding"


def _encoding_of(data: bytes, origin: object) -> str:
    """UTF-8, UTF-16 or Windows-1252. Text that looks like another encoding is refused."""
    found = chardet.detect(
        data,
        include_encodings=_READ + _NAMED,
        max_bytes=len(data) + 1,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if found in _NAMED:
        raise InputError(
            f"{origin} is not UTF-8, and may be in {found}. {_REMEDY}: "
            f"--encoding {found}, or --encoding cp1252 for western European names."
        )
    # Control characters leave chardet with no answer.
    return found or "utf-8-sig"


def as_utf8(data: bytes, origin: object, encoding: str | None = None) -> bytes:
    """The same text as `decode` gives. A large file that is in UTF-8 already is not copied."""
    found = encoding or _encoding_of(data, origin)
    return data if not encoding and found in _READ[:2] else decode(data, origin, found).encode()


def decode(data: bytes, origin: object, encoding: str | None = None) -> str:
    """The text in the `encoding` given, or else in the one found. Drops a byte-order mark."""
    try:
        return data.decode(encoding or _encoding_of(data, origin)).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"{origin} is not text in {encoding or 'UTF-8'}. {_REMEDY}.") from None
