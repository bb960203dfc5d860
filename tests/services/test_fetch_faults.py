"""What holds for every service."""

import itertools
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest
from contents import artists
from standins import lyrics, spotify
from standins.everything import ARGUMENTS, SERVICES, starting_catalog
from standins.scene import Scene
from standins.server import DROPPED, Reply

from bandkin import Catalog
from bandkin.errors import BandkinError, ServiceError
from bandkin.store import location

PAUSES = dict(zip(SERVICES, (1, 0.3, 0.5, 0.25, 0.2, 0.5, 0), strict=True))
GIVES = {
    "musicbrainz": ["tags", "links"],
    "wikipedia": ["tags", "links", "metrics"],
    "listenbrainz": ["metrics"],
    "lrclib": ["lyrics"],
    "spotify": ["tracks", "metrics"],
    "genius": ["lyrics"],
    "youtube": ["segments"],
}
each_service = pytest.mark.parametrize("service", SERVICES)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A catalogue in which every service finds work."""
    folder = tmp_path_factory.mktemp("original")
    return starting_catalog(folder, Scene())


@pytest.fixture
def start(original, tmp_path):
    return lambda name: Catalog(shutil.copytree(original.folder, tmp_path / name))


def fetch(catalog, service):
    options = {"output": catalog.folder.parent / "audio"} if service == "youtube" else {}
    return catalog.fetch(service, *ARGUMENTS.get(service, ()), **options)


@each_service
def test_faults_and_a_break_lose_and_double_nothing(service, server, start, clock, monkeypatch):
    faults = [
        Reply("Slow down", 429, {"Retry-After": 7}),
        Reply("<h1>Down</h1>", 503),
        DROPPED,
        None,
    ]
    # yt-dlp asks for each file twice, and takes any body for audio.
    more = [None] if service == "youtube" else [Reply({"a": "long" * 99}, cut=0.5), Reply(""), None]
    replies = itertools.cycle(faults + more)
    server.interfere = lambda request: next(replies)
    broken, sleep = start("broken"), clock.sleep

    def sleep_until_broken(seconds):
        if len(server.requests) >= (2 if service == "listenbrainz" else 5):
            monkeypatch.setattr(clock, "sleep", sleep)
            raise KeyboardInterrupt
        sleep(seconds)

    monkeypatch.setattr(clock, "sleep", sleep_until_broken)
    stamp = location.stamp(broken.folder)
    with pytest.raises(KeyboardInterrupt):
        fetch(broken, service)
    assert location.stamp(broken.folder) == stamp
    fetch(broken, service)

    gaps = [b.time - a.time for a, b in itertools.pairwise(server.requests)]
    assert gaps[0] == 7 and min(gaps) >= PAUSES[service] - 1e-6
    answered = Counter(r.target for r in server.requests if r.answered and "token" not in r.path)
    assert set(answered.values()) == {2 if service == "youtube" else 1}

    server.interfere = lambda request: None
    clean = start("clean")
    fetch(clean, service)
    for what in GIVES[service]:
        assert broken.export(what).records() == clean.export(what).records() != []


@pytest.fixture
def prepared(start):
    return start("prepared")


@each_service
def test_a_closed_port_gives_one_message_at_once(
    service, server, clock, prepared, run, monkeypatch
):
    variable = f"BANDKIN_{service.upper()}_URL"
    monkeypatch.setenv(variable, "http://127.0.0.1:9")
    started = clock.time()
    outcome = run("fetch", service, *ARGUMENTS.get(service, ()), on=prepared)
    (message,) = outcome.err.splitlines()
    assert outcome.code == 1 and "cannot be reached" in message and variable in message
    assert clock.time() - started <= 4


@each_service
def test_a_refusal_is_not_retried_and_quotes_no_key(service, server, prepared, monkeypatch):
    monkeypatch.setenv("LISTENBRAINZ_TOKEN", "listen-55aa")
    secrets = ("listen-55aa", spotify.SECRET, lyrics.TOKEN)

    def refusing(request):
        sent = request.headers["Authorization"] or ""
        return Reply({"error": f"Bad {sent} {spotify.SECRET * ('Basic' in sent)}"}, 401)

    server.interfere = refusing
    with pytest.raises(ServiceError, match="401") as refusal:
        fetch(prepared, service)
    assert not [secret for secret in secrets if secret in str(refusal.value)]
    assert set(Counter(request.target for request in server.requests).values()) == {1}


@pytest.mark.parametrize("service", [name for name in SERVICES if name != "youtube"])
def test_empty_and_null_replies_change_nothing(service, server, prepared):
    nulls = dict.fromkeys(["artists", "query", "results", "response", "items", "id", "next"])
    stamp = location.stamp(prepared.folder)
    for body in ({}, [], [None], nulls):
        server.interfere = lambda r, body=body: None if "token" in r.path else Reply(body)
        try:
            prepared.fetch(service, *ARGUMENTS.get(service, ()), refresh=True)
        except BandkinError as error:
            assert "not found" in str(error)
    assert location.stamp(prepared.folder) == stamp


def test_a_killed_command_resumes_within_the_real_rate_limit(server, scene, catalog):
    server.clock = time
    command = [sys.executable, "-m", "bandkin", "--catalog", catalog.folder, "fetch", "musicbrainz"]
    command += [act.mbid for act in scene.acts[:3]]
    second_request = threading.Event()

    def hang_on_the_second(request):
        if len(server.requests) == 2:
            process.kill()
            second_request.set()
            return DROPPED
        return None

    server.interfere = hang_on_the_second
    with subprocess.Popen(command) as process:
        assert second_request.wait(60)
    subprocess.run(command, check=True, capture_output=True)

    assert artists(catalog) == scene.names(3)
    asked = [request.path.rpartition("/")[2] for request in server.requests]
    assert asked == [scene.acts[n].mbid for n in (0, 1, 1, 2)]
    assert server.requests[1].time - server.requests[0].time >= 1
    assert server.requests[3].time - server.requests[2].time >= 1
