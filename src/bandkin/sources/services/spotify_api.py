"""Spotify's Web API: tokens, pages, and look-ups that an app may or may not be allowed."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bandkin.arrays import pieces
from bandkin.errors import InputError, ServiceError
from bandkin.progress import tracked
from bandkin.sources.services import spotify_sign_in as sign_in
from bandkin.sources.services.cache import Saved
from bandkin.sources.services.client import RefusedError
from bandkin.sources.services.hosts import Host, credential
from bandkin.sources.services.job import Job
from bandkin.sources.services.replies import entities, listed, text

API = Host(
    name="Spotify", address="https://api.spotify.com", variables=("BANDKIN_SPOTIFY_URL",), pause=0.2
)
ACCOUNTS = replace(
    API,
    address="https://accounts.spotify.com",
    variables=("BANDKIN_SPOTIFY_ACCOUNTS_URL", *API.variables),
)

_EXPORT = "or export the playlist with Exportify and `bandkin import` the file"
_UNAUTHORIZED, _FORBIDDEN = 401, 403
_APP_IS_BARRED = re.compile(r"premium|not be registered|not registered", re.IGNORECASE)
# Single look-ups that find nothing at first mean that the whole kind is closed to this app.
_MISSES_WHEN_CLOSED = 5


class SpotifyApi:
    def __init__(self, job: Job) -> None:
        self._api, self._accounts = job.client(API), job.client(ACCOUNTS)
        app = credential("SPOTIFY_CLIENT_ID", "SPOTIPY_CLIENT_ID")
        secret = credential("SPOTIFY_CLIENT_SECRET", "SPOTIPY_CLIENT_SECRET")
        self._refresh_token = credential("SPOTIFY_REFRESH_TOKEN")
        self._api.remedy = (
            "Spotify shows some playlists only to their owner and its own to nobody: sign in as "
            f"the owner with `bandkin fetch spotify --sign-in`, {_EXPORT}."
        )
        self._accounts.remedy = "Check SPOTIFY_CLIENT_ID and SPOTIFY_CLIENT_SECRET" + (
            ", and SPOTIFY_REFRESH_TOKEN, which lasts six months." if self._refresh_token else "."
        )
        self._secrets = [secret or "", self._refresh_token or ""]
        # Why the last look-up gave nothing, if it was not allowed.
        self.refusal: RefusedError | None = None
        self._user = None
        if job.options.sign_in:
            self._user = sign_in.through_browser(self._accounts, app)
        elif not self._refresh_token:
            self._user = sign_in.saved(self._accounts, app)
        if app and secret and not self._user:
            basic = base64.b64encode(f"{app}:{secret}".encode()).decode()
            self._accounts.authorize("Basic", basic, app, *self._secrets)
        self._can_renew = bool(self._user or self._accounts.authorization)
        if token := credential("SPOTIFY_ACCESS_TOKEN", "SPOTIFY_TOKEN"):
            self._api.authorize("Bearer", token, *self._secrets)
        elif not self._can_renew:
            raise InputError(
                "Spotify needs the keys of an app from developer.spotify.com/dashboard. Set "
                f"SPOTIFY_CLIENT_ID and SPOTIFY_CLIENT_SECRET, {_EXPORT}."
            )

    def _renew(self) -> None:
        grant = {"grant_type": "client_credentials"}
        if self._refresh_token:
            grant = {"grant_type": "refresh_token", "refresh_token": self._refresh_token}
        reply = self._user.renew() if self._user else sign_in.granted(self._accounts, grant)
        token = text(reply, "access_token")
        if not (token and token.isascii() and token.isprintable()):
            raise ServiceError(f"Spotify gave no token. {self._accounts.remedy}")
        self._api.authorize("Bearer", token, *self._secrets)

    def get(self, link: str, **query: object) -> Saved:
        """A reply whose value is None if there is nothing there. Tokens last only an hour."""
        if not self._api.authorization:
            self._renew()
        try:
            return self._api.saved(link, query=query, lasting=False)
        except RefusedError as refusal:
            said = str(refusal).removesuffix(self._api.remedy)
            if refusal.status == _FORBIDDEN and _APP_IS_BARRED.search(said):
                raise ServiceError(
                    f"{said}An app's owner needs Premium, and must list its users at "
                    f"developer.spotify.com/dashboard. See to that, {_EXPORT}."
                ) from None
            if refusal.status != _UNAUTHORIZED or not self._can_renew:
                raise
        self._renew()
        return self._api.saved(link, query=query, lasting=False)

    def get_if_allowed(self, link: str, **query: object) -> Saved | None:
        self.refusal = None
        try:
            reply = self.get(link, **query)
        except RefusedError as refusal:
            if refusal.status == _UNAUTHORIZED:
                raise
            self.refusal = refusal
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
        for number, some in enumerate(tracked(f"Spotify's {kind}", list(pieces(ids, at_once)))):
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
