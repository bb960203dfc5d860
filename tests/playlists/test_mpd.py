"""A real player loads what is written."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest


def connect(port, daemon):
    deadline = time.monotonic() + 30
    while daemon.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=30)
        except ConnectionRefusedError:
            time.sleep(0.05)
    pytest.fail("mpd did not start")


@pytest.fixture
def mpd(library, tmp_path):
    """Ask an mpd of our own, which has scanned the library, and get its answer as pairs."""
    if not shutil.which("mpd"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("mpd is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "music_directory": library.folder.parent / "música",
        "playlist_directory": tmp_path,
        "db_file": tmp_path / "database",
        "bind_to_address": "127.0.0.1",
        "port": port,
        "zeroconf_enabled": "no",
        "filesystem_charset": "UTF-8",
    }
    lines = [f'{name} "{value}"' for name, value in settings.items()]
    lines += ["audio_output {", 'type "null"', 'name "silence"', "}"]
    (tmp_path / "mpd.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")
    daemon = subprocess.Popen(["mpd", "--no-daemon", "--stderr", tmp_path / "mpd.conf"])
    try:
        with connect(port, daemon) as link, link.makefile("rw", encoding="utf-8") as stream:
            assert stream.readline().startswith("OK MPD")

            def ask(command):
                print(command, file=stream, flush=True)
                answer = []
                while (line := stream.readline().rstrip("\n")) != "OK":
                    assert line and not line.startswith("ACK"), line
                    answer.append(tuple(line.split(": ", 1)))
                return answer

            ask("update")
            while "updating_db" in dict(ask("status")):
                time.sleep(0.05)
            yield ask
    finally:
        daemon.terminate()
        daemon.wait()


@pytest.mark.parametrize("relative", [False, True])
def test_mpd_finds_every_track(library, mpd, relative):
    music = library.folder.parent / "música"
    path = music / "Björk" / "旅.m3u8"
    playlist = library.playlist("calm 0", to="loud 11", n=18, output=path, relative=relative)
    assert len({entry.artist for entry in playlist}) == 6

    mpd(f'load "{path.relative_to(music)}"')
    queue = mpd("playlistinfo")
    files = [music / value for name, value in queue if name == "file"]
    assert files == [Path(entry.path) for entry in playlist]
    # Only a song that is in mpd's database has a sample format.
    assert sum(name == "Format" for name, _ in queue) == 18
