"""MusicBrainz and ListenBrainz."""

import json
import re

from standins.server import Reply

# Small, so that every search for a common name has several pages.
SEARCH_PAGE = 2


def _entry(act):
    return {
        "id": act.mbid,
        "name": act.name,
        "disambiguation": act.description,
        "country": None,
        "life-span": {"begin": None, "end": None},
        "aliases": [{"name": alias, "locale": None} for alias in act.aliases] + [None],
    }


def _relation(act):
    return {"type": "member of band", "target-type": "artist", "artist": _entry(act)}


def serve(server, scene):
    @server.route("/ws/2/artist")
    def search(request):
        query, offset = request.query["query"], int(request.query["offset"])
        if phrase := re.fullmatch(r'artist:"((?:[^"\\]|\\.)*)"', query):
            words = re.sub(r"\\(.)", r"\1", phrase[1]).lower()
            acts = [act for act in scene.acts if words in act.name.lower()]
        else:
            acts = [a for a in scene.acts if query in " ".join([a.name, *a.aliases]).lower()]
        page = [_entry(act) | {"score": 100} for act in acts[offset : offset + SEARCH_PAGE]]
        return {"count": len(acts), "offset": offset, "artists": page}

    @server.route("/ws/2/artist/(.+)")
    def look_up(request, mbid):
        if not (act := scene.find("mbid", mbid)):
            return Reply({"error": "Not Found"}, 404)
        pages = [f"https://www.wikidata.org/wiki/{act.item}"] if act.number % 2 else []
        pages.append(f"https://open.spotify.com/artist/{act.spotify}")
        return _entry(act) | {
            "genres": [{"name": act.genre, "count": 3}],
            "tags": [{"name": act.genre, "count": 3}, {"name": "seen live", "count": 1}, None],
            "relations": [
                *map(_relation, act.related),
                *({"target-type": "url", "url": {"resource": page}} for page in pages),
                {"target-type": "artist", "artist": None},
            ],
        }

    @server.route("/ws/2/url")
    def linked(request):
        id = request.query["resource"].rpartition("/")[2]
        act = scene.find("spotify", id) or scene.find("item", id)
        return {"relations": [_relation(act)]} if act else Reply({"error": "Not Found"}, 404)

    @server.route("/1/popularity/artist")
    def popularity(request):
        mbids = json.loads(request.body)["artist_mbids"]
        if len(mbids) > 1000:
            return Reply({"code": 400, "error": "Too many artists"}, 400)
        listeners = {act.mbid: act.listeners for act in scene.acts}
        return [
            {
                "artist_mbid": mbid,
                "total_user_count": listeners.get(mbid),
                "total_listen_count": listeners.get(mbid) and listeners[mbid] * 7,
            }
            for mbid in mbids
        ]
