"""`fetch` against the tests' stand-in services on loopback, with the real clock and real kills."""

import csv
import io
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from harness import Figure, Setup, run

from bandkin import Catalog
from bandkin.sources.services.genius_page import lyrics_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import contents
from standins import everything
from standins.scene import Scene
from standins.server import DROPPED, Reply, Request, StandIn

_CLOSED_PORT = "http://127.0.0.1:9"
# Where a request goes, and the least gap in seconds that the service allows.
_LIMITS = {"MusicBrainz": ("/ws/2/", 1.0), "Wikimedia": ("/w/|/sparql|/api/rest", 0.3)}
_PAGE_FURNITURE = r"Contributor|Embed|You might also like|Lyrics$|Genius|Sign Up|Tickets|[<>]|&\w+;"


@contextmanager
def _services() -> Iterator[StandIn]:
    with StandIn() as server:
        everything.serve(server, Scene())
        yield server


def _start(url: str, catalog: Path, *arguments: object) -> subprocess.Popen[str]:
    """Begin a command that can reach `url` and nothing else."""
    environment = dict(os.environ)
    everything.forget_settings(environment.pop)
    return subprocess.Popen(
        [sys.executable, "-m", "bandkin", "--catalog", str(catalog), *map(str, arguments)],
        env=environment | everything.environment(url),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def _rows(url: str, catalog: Path, *arguments: object) -> list[dict[str, str]]:
    process = _start(url, catalog, *arguments, "--format", "csv")
    out, err = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{arguments} failed: {err}")
    return list(csv.DictReader(io.StringIO(out)))


def _from_bare_names(folder: Path) -> list[Figure]:
    names, catalog = Scene().names(), folder / "names"
    with _services() as server:
        started = time.perf_counter()
        _rows(server.url, catalog, "fetch", "all", *names)
        seconds = time.perf_counter() - started
    found = [
        Figure("`fetch all` for 30 bare names", f"{seconds:.0f} s, {len(server.requests)} requests")
    ]
    for service, (paths, least) in _LIMITS.items():
        times = [request.time for request in server.requests if re.match(paths, request.path)]
        gap = min(later - earlier for earlier, later in itertools.pairwise(times))
        found.append(
            Figure(f"Least gap between requests to {service} (limit {least} s)", f"{gap:.3f} s")
        )
    genres = {act.name: act.genre for act in Scene().acts}
    similar = _rows(_CLOSED_PORT, catalog, "similar", "--all", "-n", 5)
    alike = sum(genres[row["artist"]] == genres[row["similar"]] for row in similar)
    peers = _rows(
        _CLOSED_PORT, catalog, "peers", names[14], "--metric", "listenbrainz_listeners", "-n", 2
    )
    return [
        *found,
        Figure(
            "Then `similar`: top five in the artist's planted genre", f"{alike} of {len(similar)}"
        ),
        Figure("Then `peers -n 2`: rows", str(len(peers))),
    ]


def _killed_and_resumed(original: Path, service: str) -> tuple[bool, int]:
    """Whether the catalogue equals an unbroken run's, and how many answers were asked for again."""
    broken, clean = (shutil.copytree(original, original.with_name(f"{service}-{n}")) for n in "12")
    command = ["fetch", service, *everything.ARGUMENTS.get(service, ())]
    if service == "youtube":
        command += ["--output", str(original.with_name("audio"))]
    with _services() as server:
        faults = [DROPPED, Reply("", 503), Reply("", 429, {"Retry-After": 1})]
        # yt-dlp asks twice for each file: once to see what it is.
        answers = {"listenbrainz": 0, "youtube": 2}.get(service, 3 if service == "spotify" else 2)

        def interfere(request: Request) -> Reply | None:
            if faults:
                return faults.pop()
            if sum(each.answered for each in server.requests) < answers:
                return None
            process.kill()
            return DROPPED

        server.interfere = interfere
        process = _start(server.url, broken, *command)
        if process.wait() >= 0:
            raise RuntimeError(f"{command} ended before the kill: {process.communicate()}")
        answered = {each.target for each in server.requests if each.answered} - {"/api/token"}
        server.interfere = lambda request: None
        server.requests.clear()
        _rows(server.url, broken, *command)
        repeated = sum(each.target in answered for each in server.requests)
        _rows(server.url, clean, *command)
    return contents.everything(Catalog(broken)) == contents.everything(Catalog(clean)), repeated


def _refused(original: Path, service: str) -> tuple[float, bool]:
    """The seconds until a command gives up on a closed port, and whether it says so once."""
    started = time.perf_counter()
    process = _start(
        _CLOSED_PORT, original, "fetch", service, *everything.ARGUMENTS.get(service, ())
    )
    errors = Counter(line.partition(":")[0] for line in process.communicate()[1].splitlines())
    return time.perf_counter() - started, process.returncode == errors["Error"] == 1


def figures(setup: Setup) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=setup.work) as name, ThreadPoolExecutor(1) as background:
        original = everything.starting_catalog(Path(name), Scene()).folder
        # This one spends its time waiting for the rate limits.
        from_names = background.submit(_from_bare_names, Path(name))
        resumed = [_killed_and_resumed(original, service) for service in everything.SERVICES]
        refused = [_refused(original, service) for service in (*everything.SERVICES, "all")]
        yield from from_names.result()
    yield Figure(
        "429, 503, a dropped connection, `kill -9`, then the same command: services whose "
        "catalogue equals an unbroken run's",
        f"{sum(same for same, _ in resumed)} of {len(resumed)}; "
        f"{sum(repeated for _, repeated in resumed)} answered requests repeated",
    )
    yield Figure(
        "A closed port: commands that fail with one message",
        f"{sum(once for _, once in refused)} of {len(refused)}; slowest single service "
        f"{max(seconds for seconds, _ in refused[:-1]):.1f} s, `all` {refused[-1][0]:.1f} s",
    )
    page = (setup.data / "as-saved" / "genius-page.html").read_text(encoding="utf-8")
    lines = list(filter(None, lyrics_of(page).splitlines()))
    foreign = sum(bool(re.search(_PAGE_FURNITURE, line)) for line in lines)
    yield Figure("A real Genius page", f"{len(lines)} lines, {foreign} of them the site's own text")


if __name__ == "__main__":
    run(figures)
