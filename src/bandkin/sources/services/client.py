"""The one HTTP client: rate limits, retries, saved replies, and credentials that stay put."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from tenacity import Retrying, retry_if_exception_type, wait_exponential

from bandkin import limits
from bandkin.errors import ServiceError
from bandkin.sources.services.cache import Cache, Saved
from bandkin.sources.services.hosts import CONTACT_VARIABLE, Host, contact, user_agent
from bandkin.sources.services.replies import dig, number, text

T = TypeVar("T")

RESUME = "Run the same command again later: it resumes where it stopped."

_TRIES = 5
# A service that says how long to wait is alive, and gets more.
_TRIES_WHEN_ASKED_TO_WAIT = 12
# A host that has never answered is more likely misnamed than busy.
_TRIES_BEFORE_CONTACT = 2
_LONGEST_WAIT_SECONDS = 600
_BACKOFF = wait_exponential(max=16)
_CONNECT_SECONDS = 6
_REDIRECTS = 8
_BUSY_CODES = {"maxlag", "ratelimited", "readonly"}
_QUOTED_CHARACTERS = 200
_GIVE_CONTACT = f"Set {CONTACT_VARIABLE} to your e-mail address, and run the command again."


class RefusedError(ServiceError):
    """The service said no, and would say so again."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_about_the_item(self) -> bool:
        """Whether only this name or title is at fault, so that the others can still be asked."""
        return self.status in (400, 414, 422)


class RetryableError(Exception):
    """A failure that may pass; the text follows the service's name in a sentence."""

    def __init__(self, problem: str, *, wait: float | None = None, tries: int = _TRIES) -> None:
        super().__init__(problem)
        self.wait, self.tries = wait or 0, tries
        if wait is not None:
            self.tries = _TRIES_WHEN_ASKED_TO_WAIT if wait <= _LONGEST_WAIT_SECONDS else 1


def _error_of(state: Any) -> RetryableError:
    return state.outcome.exception()


def connect() -> httpx.Client:
    """The connections that all of a fetch's clients share."""
    return httpx.Client(headers={"User-Agent": user_agent()})


def body_of(response: httpx.Response) -> bytes:
    """The decompressed body, within the limit."""
    body = bytearray()
    for piece in response.iter_bytes():
        body += piece
        if len(body) > limits.REPLY_BYTES:
            raise ServiceError(
                f"{response.url.host} sent more than {limits.REPLY_BYTES:,} bytes in one reply, "
                "which no such service does. Check its address."
            )
    return bytes(body)


def decoded(response: httpx.Response) -> Any:
    """A body's JSON, or else its text, unless that is a web page."""
    body = body_of(response)
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None if body.lstrip().startswith(b"<") else body.decode(errors="replace")


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply's headers ask for before the next request."""
    if (seconds := number(headers.get("Retry-After"))) is not None:
        return seconds
    with suppress(KeyError, TypeError, ValueError):
        until, now = (parsedate_to_datetime(headers[name]) for name in ("Retry-After", "Date"))
        return (until - now).total_seconds()
    if number(headers.get("X-RateLimit-Remaining")) == 0:
        return number(headers.get("X-RateLimit-Reset-In"))
    return None


class Client:
    """Asks one host. `authorization` is sent there and nowhere else."""

    def __init__(self, host: Host, http: httpx.Client, cache: Cache) -> None:
        self.host = host
        self.cache = cache
        self.authorization: str | None = None
        self._lacks_contact = host.needs_contact and not contact()
        # What to tell a user whose request is refused as unauthorised.
        self.remedy = _GIVE_CONTACT if self._lacks_contact else ""
        self._http = http
        self._secrets: set[str] = set()
        self._has_answered = self._has_served = False
        self._allowance = host.allowance or host.name

    def authorize(self, scheme: str, token: str, *secrets: str) -> None:
        """Send a token from now on, and keep it and `secrets` out of every message."""
        self.authorization = f"{scheme} {token}"
        self.conceal(token, *secrets)

    def conceal(self, *secrets: str) -> None:
        self._secrets |= set(secrets) - {""}

    def get(self, link: str, *, lasting: bool = True, **query: object) -> Any:
        """The JSON at a path or link, or None if there is nothing there."""
        return self.saved(link, query=query, lasting=lasting).value

    def query(self, path: str, **query: object) -> Any:
        """The JSON at a path that must exist, such as that of a search."""
        return self.saved(path, query=query, read=self.read_json).value

    def saved(
        self,
        link: str,
        *,
        query: Mapping[str, object] | None = None,
        payload: object = None,
        lasting: bool = True,
        read: Callable[[httpx.Response], Any] | None = None,
    ) -> Saved:
        """What `read` makes of a reply, asked for only if it is not saved. JSON by default."""
        request = [self.host.locate(link), query, payload]
        if (saved := self.cache.load(request)) is None:
            value = self.ask(link, read or self._read_if_there, params=query or None, json=payload)
            # An empty reply is often a passing fault.
            is_empty = value in ({}, [], "")
            saved = self.cache.save(request, value, lasting=lasting and not is_empty)
        return saved

    def ask(self, link: str, read: Callable[[httpx.Response], T], **request: Any) -> T:
        """Send a request until `read` gets through its reply. One with a body is a POST."""
        return self.persist(lambda: self.attempt(link, read, **request))

    def persist(self, attempt: Callable[[], T]) -> T:
        """Call `attempt`, and again after each `RetryableError`."""
        retrying = Retrying(
            retry=retry_if_exception_type(RetryableError),
            wait=lambda state: max(_BACKOFF(state), _error_of(state).wait),
            stop=lambda state: state.attempt_number >= _error_of(state).tries,
            # The next request waits its turn, in this run or in another.
            sleep=self._delay,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except RetryableError as error:
            problem = self.without_secrets(f"{self.host.name} {error}")
            if error.wait > _LONGEST_WAIT_SECONDS:
                problem = f"{problem}, and asks for a wait of {error.wait / 60:,.0f} minutes"
                raise self._out_of_quota(problem) from None
            self._delay(error.wait)
            raise ServiceError(f"{problem}. {self._advice()}") from None

    def take_turn(self) -> None:
        """Wait until the rate limit allows a request."""
        self.cache.await_turn(self._allowance, self.host.name)
        self._delay()

    def _delay(self, seconds: float | None = None) -> None:
        seconds = min(seconds or 0, _LONGEST_WAIT_SECONDS)
        self.cache.delay(self._allowance, max(seconds, self.host.pause))

    def unreachable(self, where: str, cause: object) -> RetryableError:
        tries = _TRIES if self._has_answered else _TRIES_BEFORE_CONTACT
        return RetryableError(f"cannot be reached at {where} ({cause})", tries=tries)

    def _advice(self) -> str:
        if self._has_answered:
            return RESUME
        return f"Check {self.host.variable or 'your connection'}, then run the same command again."

    def attempt(self, link: str, read: Callable[[httpx.Response], T], **request: Any) -> T:
        """Send a request once. `read` may raise `RetryableError` too."""
        try:
            with closing(self._send(link, **request)) as response:
                return read(response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise self.unreachable(error.request.url.netloc.decode(), error) from None
        except httpx.TimeoutException:
            raise RetryableError(f"gave no answer in {self.host.patience:g} s", tries=3) from None
        except (httpx.UnsupportedProtocol, httpx.InvalidURL):
            raise ServiceError(f"{self.host.name} gave a link that is no web address.") from None
        except httpx.RequestError:
            raise RetryableError("keeps dropping the connection") from None

    def _send(
        self, link: str, *, headers: Mapping[str, str] | None = None, **parts: Any
    ) -> httpx.Response:
        # A mirror or proxy identifies itself.
        if self._lacks_contact and not self.host.variable:
            raise ServiceError(
                f"{self.host.name} answers only those who say who they are. {self.remedy}"
            )
        authorization = {"Authorization": self.authorization} if self.authorization else {}
        request = self._http.build_request(
            "GET" if parts.get("json") is None and "data" not in parts else "POST",
            self.host.locate(link),
            headers={**authorization, **(headers or {})},
            timeout=httpx.Timeout(self.host.patience, connect=_CONNECT_SECONDS),
            **parts,
        )
        for _ in range(_REDIRECTS):
            self.take_turn()
            response = self._http.send(request, stream=True)
            self._has_answered = True
            self._has_served |= response.is_success
            # Counted from the reply, the pause holds however long the request was under way.
            self._delay(asked_wait(response.headers))
            # httpx drops `Authorization` on the way to another host, but would resend a form.
            if response.next_request is None or "data" in parts:
                return response
            response.close()
            request = response.next_request
            if self.host.variable and request.url.host == httpx.URL(self.host.address).host:
                request.url = httpx.URL(self.host.locate(str(request.url)))
                request.headers["Host"] = request.url.netloc.decode()
        raise ServiceError(f"{self.host.name} redirects in a circle. {RESUME}")

    def page(self, link: str) -> str:
        """A short text such as a listing, never saved; empty if there is none."""

        def read(response: httpx.Response) -> str:
            if response.status_code == httpx.codes.NOT_FOUND:
                return ""
            self.check(response)
            return body_of(response).decode(errors="replace")

        return self.ask(link, read)

    def _read_if_there(self, response: httpx.Response) -> Any:
        return None if response.status_code == httpx.codes.NOT_FOUND else self.read_json(response)

    def read_json(self, response: httpx.Response) -> Any:
        reply = decoded(response)
        self.check(response, reply)
        if not isinstance(reply, dict | list):
            raise RetryableError("sends replies that are empty, cut short or not JSON")
        return reply

    def check(self, response: httpx.Response, reply: Any = None) -> None:
        """Raise if the status, or the JSON under a status of 200, tells of an error."""
        if not (response.is_success or response.is_stream_consumed):
            reply = decoded(response)
        error, status = dig(reply, "error"), response.status_code
        if response.is_success:
            inner = [dig(reply, "meta", "status"), dig(error, "status"), dig(reply, "statusCode")]
            status = int(number(next(filter(None, inner), status)) or status)
            if status < httpx.codes.BAD_REQUEST and not error:
                return
        reasons = [
            *(text(reply, key) for key in ("error_description", "error", "message")),
            *(text(error, key) for key in ("message", "info", "code")),
            text(reply, "meta", "message"),
            " ".join(text(reply).split()),
        ]
        reason = self.without_secrets(next(filter(None, reasons), ""))[:_QUOTED_CHARACTERS]
        said = f"HTTP {status}: {reason.rstrip('.')}" if reason else f"HTTP {status}"
        if text(error, "reason") == "QUOTA_EXCEEDED":
            raise self._out_of_quota(f"{self.host.name} says that your quota is spent")
        if status in (408, 429) or status >= 500 or text(error, "code") in _BUSY_CODES:
            wait, tries = asked_wait(response.headers), self.host.tries
            raise RetryableError(
                f"is busy or failing ({said})",
                wait=wait,
                tries=tries if self._has_served else _TRIES,
            )
        remedy = self.remedy if status in (400, 401, 403) else ""
        if status in (404, 410):
            remedy = f"If it has moved, set {self.host.variables[0]} to its address."
        raise RefusedError(f"{self.host.name} refused ({said}). {remedy}".strip(), status)

    def _out_of_quota(self, problem: str) -> ServiceError:
        self.cache.prolong(days=7)
        # When to try again is now the user's choice.
        self._delay()
        return ServiceError(f"{problem}. {RESUME}")

    def without_secrets(self, message: str) -> str:
        for secret in sorted(self._secrets, key=len, reverse=True):
            message = message.replace(secret, "***")
        return message
