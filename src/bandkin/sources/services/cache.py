"""Replies saved as they arrive, and each rate limit's next turn, in a file that outlives a kill."""

import datetime as dt
import hashlib
import json
import sqlite3
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bandkin import progress
from bandkin.errors import CatalogError

LASTING_DAYS = 30
_DAY_SECONDS = 86_400
_ANNOUNCED_WAIT_SECONDS = 10
_SCHEMA = (
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = NORMAL",
    """CREATE TABLE IF NOT EXISTS replies (
        request BLOB PRIMARY KEY, lasting INTEGER, expires REAL, day TEXT, value BLOB)""",
    "CREATE TABLE IF NOT EXISTS turns (allowance TEXT PRIMARY KEY, since REAL, seconds REAL)",
)


def today() -> dt.date:
    return dt.date.fromtimestamp(time.time())


@dataclass(frozen=True)
class Saved:
    value: Any
    # The day on which the service said so.
    day: dt.date


class Cache:
    """One service's saved work.

    A *lasting* reply, such as an artist's description, serves for `LASTING_DAYS`. Any other, such
    as a count or a playlist, only lets a broken run resume: it goes at midnight, or once stored.
    """

    def __init__(self, path: Path, *, refresh: bool = False) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.reused = 0
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
        for statement in _SCHEMA:
            self._run(statement)
        self._run("DELETE FROM replies WHERE ? OR expires <= ?", refresh, time.time())

    def close(self) -> None:
        self._database.close()

    def _run(self, statement: str, *values: object) -> Any:
        try:
            return self._database.execute(statement, values).fetchone()
        except sqlite3.DatabaseError as error:
            raise CatalogError(
                f"Cannot use {self.path}: {error}. It holds only saved replies, so delete it "
                "if it is damaged."
            ) from None

    def load(self, request: object) -> Saved | None:
        row = self._run("SELECT value, day FROM replies WHERE request = ?", _digest(request))
        if row is None:
            return None
        day = dt.date.fromisoformat(row[1])
        self.reused += day < today()
        return Saved(json.loads(zlib.decompress(row[0])), day)

    def save(self, request: object, value: Any, *, lasting: bool) -> Saved:
        day = today()
        last_day = day + dt.timedelta(days=LASTING_DAYS if lasting else 0)
        self._run(
            "REPLACE INTO replies VALUES (?, ?, ?, ?, ?)",
            _digest(request),
            lasting,
            dt.datetime.combine(last_day, dt.time.max).timestamp(),
            day.isoformat(),
            zlib.compress(json.dumps(value).encode()),
        )
        return Saved(value, day)

    def prolong(self, *, days: int) -> None:
        """Keep a broken run's replies for a service that will not answer again today."""
        until = time.time() + days * _DAY_SECONDS
        self._run("UPDATE replies SET expires = ? WHERE NOT lasting", until)

    def finish(self) -> None:
        """Forget what was kept only so that this run could resume."""
        self._run("DELETE FROM replies WHERE NOT lasting")

    def delay(self, allowance: str, seconds: float) -> None:
        """Let no request go sooner than `seconds` from now, in this run or the next."""
        self._run("REPLACE INTO turns VALUES (?, ?, ?)", allowance, time.time(), seconds)

    def await_turn(self, allowance: str, name: str) -> None:
        turn = self._run("SELECT since, seconds FROM turns WHERE allowance = ?", allowance)
        since, seconds = turn or (0, 0)
        # A clock that was put back must not lengthen the wait.
        wait = min(since + seconds - time.time(), seconds)
        if wait >= _ANNOUNCED_WAIT_SECONDS:
            progress.note(f"Waiting {wait:.0f} s before asking {name} again.")
        if wait > 0:
            time.sleep(wait)


def _digest(request: object) -> bytes:
    return hashlib.blake2b(json.dumps(request).encode(), digest_size=16).digest()
