"""All the services on one server, and the environment that sends bandkin there."""

import os
import re

from standins import audio, lyrics, metabrainz, spotify, wikimedia

SERVICES = ("musicbrainz", "wikipedia", "listenbrainz", "lrclib", "spotify", "genius", "youtube")


def serve(server, scene):
    for service in (metabrainz, wikimedia, lyrics, audio):
        service.serve(server, scene)
    server.closed_at_spotify = spotify.serve(server, scene)


def forget_settings(delete):
    """Take the real keys and addresses of whoever runs this out of the environment."""
    own = re.compile(r"BANDKIN_\w+_URL|(BANDKIN_)?(SPOTIFY|SPOTIPY|GENIUS|LISTENBRAINZ)_\w+")
    for name in list(filter(own.fullmatch, os.environ)):
        delete(name)


def environment(url):
    return {f"BANDKIN_{service.upper()}_URL": url for service in SERVICES} | {
        "BANDKIN_CONTACT": "tester@example.org",
        "SPOTIFY_CLIENT_ID": spotify.APP,
        "SPOTIFY_CLIENT_SECRET": spotify.SECRET,
        "GENIUS_ACCESS_TOKEN": lyrics.TOKEN,
    }
