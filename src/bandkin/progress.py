"""Notes and progress for whoever is listening: a terminal, the explorer, or `logging`."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]


class Listener:
    """Sends notes to the `bandkin` logger and ignores progress. Subclass it to show either."""

    def note(self, text: str) -> None:
        logging.getLogger("bandkin").warning("%s", text)

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[Advance]:
        yield lambda amount: None


_listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the notes and progress of the enclosed calls to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def note(text: str) -> None:
    """Tell the user something that is not part of the result."""
    _listener.get().note(text)


@contextmanager
def task(label: str, total: float | None = None) -> Iterator[Advance]:
    """Show long work; call the yielded function with each amount done out of `total`."""
    with _listener.get().task(label, total) as advance:
        yield advance
