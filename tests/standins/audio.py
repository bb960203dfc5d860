"""A site with audio files, and a feed that lists them as a playlist does."""

import io
from functools import cache

import numpy as np
import soundfile

from standins.server import ranged


@cache
def tone(hertz):
    """Seven seconds of a pulsing tone, as a WAV file."""
    seconds = np.arange(7 * 22_050) / 22_050
    wave = 0.4 * np.sin(2 * np.pi * hertz * seconds) * (1 - seconds * 2 % 1)
    file = io.BytesIO()
    soundfile.write(file, wave, 22_050, format="WAV")
    return file.getvalue()


def serve(server, scene):
    @server.route(r"/audio/(\d+)/.+\.wav")
    def file(request, hertz):
        return ranged(request, tone(int(hertz)), **{"Content-Type": "audio/wav"})

    @server.route("/watch")
    def watch(request):
        return file(request, request.query["v"])

    @server.route("/playlist")
    def playlist(request):
        links = [f"{server.url}/audio/{n}/Amber%20Aoom%20-%20Tone%20{n}.wav" for n in (220, 330)]
        items = "".join(f"<item><link>{link}</link></item>" for link in links)
        return f'<?xml version="1.0"?><rss><channel><title>Mix</title>{items}</channel></rss>'
