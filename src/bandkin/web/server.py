"""Running the explorer on this machine's loopback address."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from bandkin import progress
from bandkin.catalog import Catalog
from bandkin.errors import BandkinError, InputError
from bandkin.web.activity import Task, Watcher
from bandkin.web.app import create_app

_HOST = "127.0.0.1"


def _prepare(catalog: Catalog, running: list[Task]) -> None:
    # Whatever goes wrong here goes wrong again for a request, which can report it.
    with progress.listening(Watcher(running)), suppress(BandkinError, OSError):
        catalog.build()


def serve(catalog: Catalog, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address as soon as it can be called."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Port {port} cannot be used: {reason}. Choose another --port.") from None
    # Small answers would otherwise wait for the client's delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(catalog)
    threading.Thread(target=_prepare, args=(catalog, app.state.running), daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
    with listener, suppress(KeyboardInterrupt):
        announce(f"http://{_HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
