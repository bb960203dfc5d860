"""Spotify's Web API: tokens, pages, and look-ups that an app may or may not be allowed."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bandkin.errors import InputError, ServiceError
from bandkin.sources.services.cache import Saved
from bandkin.sources.services.client import RefusedError
from bandkin.sources.services.hosts import Host, credential
from bandkin.sources.services.job import Job, tracked
from bandkin.sources.services.replies import chunks, entities, listed, text

API = Host(
    name="Spotify", address="https://api.spotify.com", variables=("BANDKIN_SPOTIFY_URL",), pause=0.2
)
ACCOUNTS = replace(
    API,
    address="https://accounts.spotify.com",
    variables=("BANDKIN_SPOTIFY_ACCOUNTS_URL", *API.variables),
)

_EXPORT = "or export the playlist with Exportify and `bandkin import` the file"
_UNAUTHORIZED = 401
# Single look-ups that find nothing at first mean that the whole kind is closed to this app.
_MISSES_WHEN_CLOSED = 5


class SpotifyApi:
    def __init__(self, job: Job) -> None:
        self._api, self._accounts = job.client(API), job.client(ACCOUNTS)
        app = credential("SPOTIFY_CLIENT_ID", "SPOTIPY_CLIENT_ID")
        secret = credential("SPOTIFY_CLIENT_SECRET", "SPOTIPY_CLIENT_SECRET")
        self._refresh_token = credential("SPOTIFY_REFRESH_TOKEN")
        self._api.remedy = (
            "Spotify shows some playlists only to their owner and its own to nobody: set a valid "
            f"SPOTIFY_ACCESS_TOKEN or SPOTIFY_REFRESH_TOKEN of the owner's, {_EXPORT}."
        )
        self._accounts.remedy = "Check SPOTIFY_CLIENT_ID and SPOTIFY_CLIENT_SECRET" + (
            ", and SPOTIFY_REFRESH_TOKEN, which lasts six months." if self._refresh_token else "."
        )
        self._secrets = [secret or "", self._refresh_token or ""]
        if app and secret:
            basic = base64.b64encode(f"{app}:{secret}".encode()).decode()
            self._accounts.authorize("Basic", basic, app, *self._secrets)
        if token := credential("SPOTIFY_ACCESS_TOKEN", "SPOTIFY_TOKEN"):
            self._api.authorize("Bearer", token, *self._secrets)
        elif not self._accounts.authorization:
            raise InputError(
                "Spotify needs the keys of an app from developer.spotify.com/dashboard. Set "
                f"SPOTIFY_CLIENT_ID and SPOTIFY_CLIENT_SECRET, {_EXPORT}."
            )

    def _sign_in(self) -> None:
        grant = {"grant_type": "client_credentials"}
        if self._refresh_token:
            grant = {"grant_type": "refresh_token", "refresh_token": self._refresh_token}
        try:
            reply = self._accounts.ask("/api/token", self._accounts.read_json, data=grant)
        except RefusedError as refusal:
            # Callers take a refusal to mean that one kind of look-up is closed.
            raise ServiceError(str(refusal)) from None
        token = text(reply, "access_token")
        if not (token and token.isascii() and token.isprintable()):
            raise ServiceError(f"Spotify gave no token. {self._accounts.remedy}")
        self._api.authorize("Bearer", token, *self._secrets)

    def get(self, link: str, **query: object) -> Saved:
        """A reply whose value is None if there is nothing there. Tokens last only an hour."""
        if not self._api.authorization:
            self._sign_in()
        try:
            return self._api.saved(link, query=query, lasting=False)
        except RefusedError as refusal:
            if refusal.status != _UNAUTHORIZED or not self._accounts.authorization:
                raise
        self._sign_in()
        return self._api.saved(link, query=query, lasting=False)

    def get_if_allowed(self, link: str, **query: object) -> Saved | None:
        try:
            reply = self.get(link, **query)
        except RefusedError as refusal:
            if refusal.status == _UNAUTHORIZED:
                raise
            return None
        return reply if reply.value is not None else None

    def items(self, page: Any) -> Iterator[Any]:
        """The items of a first page and of all that follow it, nulls included."""
        followed = set()
        while True:
            yield from listed(page, "items")
            link = text(page, "next")
            if not link or link in followed:
                return
            followed.add(link)
            if (page := self.get(link).value) is None:
                raise ServiceError("Spotify lost a page in the middle of a list. Try --refresh.")

    def look_up(self, kind: str, ids: Sequence[str], *, at_once: int) -> dict[str, Saved]:
        """Each id's "artists" or "audio-features": in batches, singly, or not at all."""
        found: dict[str, Saved] = {}
        singly: Sequence[str] = ()
        for number, some in enumerate(tracked(f"Spotify's {kind}", list(chunks(ids, at_once)))):
            if (reply := self.get_if_allowed(f"/v1/{kind}", ids=",".join(some))) is None:
                singly = ids[number * at_once :]
                break
            for entry in entities(reply.value, kind.replace("-", "_")):
                if text(entry, "id") in some:
                    found[text(entry, "id")] = Saved(entry, reply.day)
        for tries, id in enumerate(tracked(f"Spotify's {kind}", singly), 1):
            if reply := self.get_if_allowed(f"/v1/{kind}/{id}"):
                found[id] = reply
            elif tries >= _MISSES_WHEN_CLOSED and not found:
                break
        return found
