"""Notes and progress: a request's notes go into its response, and long work onto a shared list."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bandkin import progress, wording

NOTES_HEADER, FOOTER_HEADER = "Bandkin-Notes", "Bandkin-Footer"
# Notes quote users' text, and clients refuse very long headers.
_MOST_NOTES, _NOTE_CHARACTERS = 5, 500


def show_footer(scope: Scope, text: str) -> None:
    """Send what stands below an answer, such as whose facts it borrows, with this response."""
    if text:
        scope["footers"].append(text[:_NOTE_CHARACTERS])


@dataclass(eq=False)
class Task:
    label: str
    done: float
    total: float | None


class Watcher(progress.Listener):
    def __init__(self, running: list[Task]) -> None:
        self.running = running
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        # A wait is over by the time that its note could be read.
        if not text.startswith("Waiting for "):
            self.notes.append(text[:_NOTE_CHARACTERS])

    @contextmanager
    def task(self, label: str, total: float | None) -> Iterator[progress.Advance]:
        task = Task(label, 0, total)

        def advance(amount: float) -> None:
            task.done += amount

        self.running.append(task)
        try:
            yield advance
        finally:
            self.running.remove(task)


class Watching:
    def __init__(self, app: ASGIApp, running: list[Task]) -> None:
        self.app = app
        self.running = running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        watcher, footers = Watcher(self.running), scope.setdefault("footers", [])

        async def send_with_notes(message: Message) -> None:
            for header, texts in (NOTES_HEADER, watcher.notes), (FOOTER_HEADER, footers):
                if message["type"] == "http.response.start" and texts:
                    distinct = list(dict.fromkeys(texts))[:_MOST_NOTES]
                    MutableHeaders(scope=message)[header] = json.dumps(distinct)
            await send(message)

        with progress.listening(watcher), progress.setting(wording.spelling, wording.in_words):
            await self.app(scope, receive, send_with_notes)
