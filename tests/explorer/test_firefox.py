"""The main pages in an ordinary Firefox, over WebDriver BiDi: Playwright needs its own build."""

import json
import re
import shutil
import subprocess
import time
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from websockets.sync.client import connect

from bandkin.web.server import _entrance

PATIENCE_SECONDS = 90
ENTER = "\ue007"
# With no names resolved, Firefox's own services stay off the network.
PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class Firefox:
    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        asked = {"target": {"context": self.tab}, "awaitPromise": False}
        found = self.send("script.evaluate", expression=f"JSON.stringify({expression})", **asked)
        return json.loads(found["result"].get("value", "null"))

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            # A page that is redirecting cannot be asked.
            with suppress(AssertionError):
                if self.evaluate(f"!document.querySelector('[aria-busy]') && !!({condition})"):
                    return
            assert time.monotonic() < deadline, condition
            time.sleep(0.1)

    def visit(self, api, path, **settings):
        url = f"{api.base_url.join(path)}?{urlencode(settings)}"
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        self.wait_for("true")

    def type_in(self, selector, text):
        self.evaluate(f"document.querySelector('{selector}').focus()")
        keys = [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": keys}]
        self.send("input.performActions", context=self.tab, actions=actions)

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll('{selector}')].map(e => e.textContent)"
        )


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("Firefox is not on PATH.")
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(PREFERENCES)
    log = profile / "output.txt"
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=errors, stderr=errors) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (address := re.search(r"(ws://\S+)\n", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[1]}/session", proxy=None, open_timeout=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.fixture
def firefox(running):
    """It fails its test on an error in a script."""
    running.errors.clear()
    yield running
    assert running.errors == []


@pytest.mark.parametrize(
    ("path", "settings", "content"),
    [
        ("/", {}, ".scene"),
        ("/describe", {"about": "folk"}, ".ranking li"),
        ("/mine", {"view": "standings"}, ".plot .bars"),
        ("/map", {"method": "pca"}, ".plot .point"),
        ("/genres", {}, ".plot .point"),
        ("/tracks", {"k": 3}, "tbody tr"),
        ("/compare", {"first": "Folk 3", "second": "Metal 1"}, "tbody tr"),
        ("/identify", {}, "textarea"),
    ],
)
def test_a_page_shows_its_content(firefox, api, path, settings, content):
    firefox.visit(api, path, **settings)
    assert firefox.texts(content)
    assert firefox.texts(".empty") == []


def test_an_artist_is_found_and_filtered(firefox, api, showcase):
    firefox.visit(api, "/identify")
    firefox.type_in("#search input", f"Folk 3{ENTER}")
    firefox.wait_for("document.querySelector('.spot')")
    firefox.type_in("button[value=bigger]", ENTER)
    firefox.wait_for("location.search.includes('bigger')")
    expected = [row.similar for row in showcase.similar("Folk 3", size="bigger")]
    assert firefox.texts(".ranking .name") == expected


def test_a_mix_loads_its_music(firefox, api):
    firefox.visit(api, "/mix", artist="Folk 1")
    firefox.type_in(".play", ENTER)
    firefox.wait_for("document.querySelector('audio').duration > 0")


def test_the_token_reaches_the_page_of_the_users_data(firefox, api):
    with _entrance(api.base_url.port, api.token) as entrance:
        firefox.send("browsingContext.navigate", context=firefox.tab, url=entrance.file.as_uri())
        firefox.wait_for("document.querySelector('.hero')")
    firefox.visit(api, "/data")
    assert "Sources" in firefox.texts("h2")
