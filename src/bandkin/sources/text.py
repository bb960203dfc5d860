"""Bytes as text."""

from charset_normalizer import from_bytes

from bandkin.errors import InputError


def decode(data: bytes, origin: object, encoding: str | None = None) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, or else the `encoding` given. Drops a byte-order mark."""
    candidates = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, cp_isolation=candidates, threshold=1.0).best()
    if best is None:
        raise InputError(
            f"{origin} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding."
        )
    return str(best)
