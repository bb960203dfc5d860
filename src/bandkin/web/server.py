"""Running the explorer on this machine's loopback address."""

import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from bandkin import progress
from bandkin.catalog import Catalog
from bandkin.errors import BandkinError
from bandkin.web.activity import Task, Watcher
from bandkin.web.app import create_app
from bandkin.web.listening import listen

_HOST = "127.0.0.1"


@dataclass(frozen=True)
class Entrance:
    address: str
    # The address with the token, which lets a page change the catalogue.
    link: str
    # A page that leads to that link, and that no other user can read. A browser is started on
    # this, since every user can read its command line.
    file: Path


@contextmanager
def _entrance(port: int, token: str) -> Iterator[Entrance]:
    address = f"http://{_HOST}:{port}/"
    link = f"{address}#token={token}"
    with TemporaryDirectory(prefix="bandkin-") as folder:
        file = Path(folder, "open.html")
        file.touch(0o600)
        file.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0;url={link}">'
            f'<title>bandkin</title><a href="{link}">Open the explorer</a>'
        )
        yield Entrance(address, link, file)


def _prepare(catalog: Catalog, running: list[Task]) -> None:
    # Whatever goes wrong here goes wrong again for a request, which can report it.
    with progress.listening(Watcher(running)), suppress(BandkinError, OSError):
        catalog.build()


def serve(catalog: Catalog, port: int, *, browser: bool) -> None:
    """Serve until interrupted."""
    listener = listen(_HOST, port)
    app = create_app(catalog)
    threading.Thread(target=_prepare, args=(catalog, app.state.running), daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
    opened = _entrance(listener.getsockname()[1], app.state.token)
    with listener, opened as entrance, suppress(KeyboardInterrupt):
        # Anything but a terminal may be a log that others can read.
        private = entrance.link if sys.stderr.isatty() else entrance.file
        progress.note(
            f"The explorer is at {entrance.address} (Ctrl+C stops it). "
            f"To add or remove data there, open {private}"
        )
        if browser and sys.stdout.isatty():
            # Some browsers return only when they are closed.
            page = entrance.file.as_uri()
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        uvicorn.Server(config).run([listener])
