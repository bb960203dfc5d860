"""An HTTP server that answers from routes, notes every request, and fails on demand."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    target: str
    headers: Message
    body: bytes
    time: float
    # Whether the whole of a regular reply was sent.
    answered: bool = False

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Hang up after this share of the body; at 0, before the status line.
    cut: float | None = None

    def encoded(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


DROPPED = Reply(cut=0)


class StandIn(ThreadingHTTPServer):
    def __init__(self, clock=time):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.clock = clock
        self.routes = {}
        self.requests = []
        # Sees each request first, and may return a reply in place of the route's.
        self.interfere = lambda request: None
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that is killed leaves a broken pipe."""

    def route(self, pattern):
        return lambda answer: self.routes.setdefault(pattern, answer)

    def answer(self, request):
        for pattern, answer in self.routes.items():
            if match := re.fullmatch(pattern, request.path):
                reply = answer(request, *match.groups())
                return reply if isinstance(reply, Reply) else Reply(reply)
        return Reply({"error": "Not Found"}, 404)

    def asked(self, part):
        return [request for request in self.requests if part in request.target]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, self.headers, body, self.server.clock.time())
        self.server.requests.append(request)
        reply = self.server.interfere(request)
        request.answered = reply is None
        reply = reply or self.server.answer(request)
        self.close_connection = reply.cut is not None
        if reply.cut == 0:
            return
        content = reply.encoded()
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(content)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: int(len(content) * (reply.cut or 1))])

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


def ranged(request, content, **headers):
    """A file, or the rest of it from where the request says."""
    if not (match := re.match(r"bytes=(\d+)-", request.headers.get("Range", ""))):
        return Reply(content, headers=headers)
    start, size = int(match[1]), len(content)
    if start >= size:
        return Reply(b"", 416)
    return Reply(
        content[start:], 206, headers | {"Content-Range": f"bytes {start}-{size - 1}/{size}"}
    )
