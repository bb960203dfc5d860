"""Signing in to a Subsonic server, and calling its methods."""

import hashlib
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import httpx

from bandkin import limits, progress
from bandkin.errors import InputError, ServiceError
from bandkin.sources.services.cache import Cache
from bandkin.sources.services.client import Client, RefusedError, RetryableError, decoded
from bandkin.sources.services.hosts import Host
from bandkin.sources.services.replies import Entity, dig, number, text

T = TypeVar("T")

ENVELOPE = "subsonic-response"
# The first with tokens. A server refuses a caller whose version is above its own.
VERSION = "1.13.0"
FORBIDDEN = 50
WRONG_LOGIN = (40, 44)
# A server that has never heard of tokens misses the password, which is error 10.
_NO_TOKENS = (10, 41, 42)
_QUOTED_CHARACTERS = 200


class DeclinedError(ServiceError):
    """The server's own no, to one request."""

    def __init__(self, reason: str, code: int) -> None:
        super().__init__(f"The Subsonic server refused (error {code}: {reason.rstrip('.')}).")
        self.code = code


def _setting(name: str) -> str:
    # Unlike a key, a password may hold any character.
    if value := os.environ.get(f"BANDKIN_{name}") or os.environ.get(name):
        return value
    raise InputError("Set SUBSONIC_USER and SUBSONIC_PASSWORD to your login on the server.")


class Server:
    """Every request is a form, which keeps the login out of logs and is never redirected."""

    def __init__(self, address: str, http: httpx.Client, cache: Cache) -> None:
        self.address, self.user = address, _setting("SUBSONIC_USER")
        password, salt = os.fsencode(_setting("SUBSONIC_PASSWORD")), secrets.token_hex(8)
        token = hashlib.md5(password + salt.encode(), usedforsecurity=False).hexdigest()
        host = Host(name="The Subsonic server", address=address, variables=(), pause=0)
        self._client = Client(host, http, cache)
        self._client.conceal(password.decode(errors="replace"), password.hex(), token)
        self._login = {"t": token, "s": salt}
        try:
            self.call("ping")
        except DeclinedError as error:
            if error.code not in _NO_TOKENS:
                raise
            progress.note("This server takes no token, so it gets the password itself.")
            self._login = {"p": f"enc:{password.hex()}"}
            self.call("ping")

    def _ask(
        self,
        method: str,
        read: Callable[[httpx.Response], T],
        values: Entity,
        *,
        once: bool = False,
    ) -> T:
        form = {"u": self.user, **self._login, "v": VERSION, "c": "bandkin", "f": "json", **values}

        def attempt() -> T:
            try:
                return self._client.attempt(f"rest/{method}.view", read, data=form)
            except RetryableError as error:
                # The first try may have made the playlist.
                if once or method == "createPlaylist":
                    error.tries = 1
                raise

        return self._client.persist(attempt)

    def _reply(self, response: httpx.Response) -> Entity:
        reply = dig(decoded(response), ENVELOPE)
        if not isinstance(reply, dict):
            if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                self._client.check(response)
            raise RefusedError(
                f"{self.address} does not answer as a Subsonic server (HTTP "
                f"{response.status_code}). Give the address that your apps use.",
                response.status_code,
            )
        if text(reply, "status") == "ok":
            return reply
        code = int(number(reply, "error", "code") or 0)
        if code in WRONG_LOGIN:
            raise ServiceError(
                "The Subsonic server refused the login. Check SUBSONIC_USER and SUBSONIC_PASSWORD."
            )
        reason = self._client.without_secrets(text(reply, "error", "message"))
        raise DeclinedError(reason[:_QUOTED_CHARACTERS], code)

    def call(self, method: str, **values: Any) -> Entity:
        return self._ask(method, self._reply, values)

    def is_alive(self) -> bool:
        try:
            return bool(self._ask("ping", self._reply, {}, once=True))
        except ServiceError:
            return False

    def download(self, song: Entity, path: Path) -> None:
        """Write the song's own file, never a conversion, which would count as another recording."""
        most = 2 * (number(song, "size") or 0) + limits.REPLY_BYTES

        def read(response: httpx.Response) -> None:
            kind = response.headers.get("Content-Type", "")
            if not response.is_success or any(it in kind for it in ("json", "xml", "html")):
                try:
                    self._reply(response)
                except RefusedError:
                    if response.is_redirect:
                        raise
                raise DeclinedError(f"no audio, HTTP {response.status_code}", FORBIDDEN)
            with path.open("wb") as file:
                for piece in response.iter_bytes():
                    file.write(piece)
                    if file.tell() > most:
                        raise DeclinedError("far more audio than it listed", 0)

        try:
            self._ask("download", read, {"id": song["id"]})
        except DeclinedError as error:
            if error.code != FORBIDDEN:
                raise
            # A login may be allowed to listen but not to download.
            self._ask("stream", read, {"id": song["id"], "format": "raw"})
