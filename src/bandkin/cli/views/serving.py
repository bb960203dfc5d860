"""Commands that run a server."""

from typing import Annotated

from bandkin.cli.call import Call
from bandkin.options import Option


def serve(
    call: Call,
    *,
    port: Annotated[int, Option("0 takes any free port.", least=0, most=65535)] = 8765,
    browser: Annotated[bool, Option("Open your browser, when run from a terminal.")] = True,
) -> None:
    """Open the explorer: search, similar artists, peers, maps and more, on this machine only.

    Example: bandkin serve --port 8765
    """
    from bandkin.web import server

    server.serve(call.catalog, port, browser=browser)


def bridge(
    call: Call,
    url: Annotated[str, Option("The Subsonic server's address.", "URL")],
    *,
    port: Annotated[int, Option("0 takes any free port.", least=0, most=65535)] = 8766,
    host: Annotated[str, Option("Where to listen; 0.0.0.0 is everywhere.", "ADDRESS")] = (
        "127.0.0.1"
    ),
) -> None:
    """Stand in front of a Subsonic server, and give its apps similar artists and mixes.

    Run `fetch subsonic` first. Apps sign in as they do at the server.

    Example: bandkin bridge http://localhost:4533
    """
    from bandkin.web.bridge import server

    server.serve(call.catalog, url, host, port)
