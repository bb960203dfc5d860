"""Wikipedia's Action API, Wikidata's query service, page views and dumps."""

import hashlib
import json
import re
from urllib.parse import quote, unquote

from standins.server import Reply, ranged

# Small, so that links and categories come in several parts.
LIST_PAGE = 7
DUMP_DATE = "20260401"
DUMP_FILES = {
    f"enwiki-{DUMP_DATE}-{table}.sql.gz": hashlib.shake_128(table.encode()).digest(40_000)
    for table in ("page", "redirect", "linktarget", "pagelinks", "page_props")
}
_ENTITY = "http://www.wikidata.org/entity/"


def _article(act):
    return "https://en.wikipedia.org/wiki/" + quote(act.title.replace(" ", "_"), "(),/!")


def _listed(act, prop):
    if prop == "redirects":
        return [{"ns": 0, "title": f"{act.title} (old name)"}]
    if prop == "categories":
        names = [f"{act.genre.title()} musical groups" if act.genre else "Actors", "CS1 errors"]
        return [{"ns": 14, "title": f"Category:{name}"} for name in names]
    others = [other.title + " (old name)" * (other.number == 2) for other in act.related]
    titles = [*others, f"{act.genre.title()} Festival", "ISBN (identifier)"]
    return [*({"ns": 0, "title": title} for title in titles), {"ns": 10, "title": "Template:X"}]


def serve(server, scene):
    @server.route("/w/api.php")
    def action(request):
        query, prop = request.query, request.query["prop"]
        titles = query["titles"].split("|")
        if len(titles) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        normal = {title: title[0].upper() + title[1:] for title in titles}
        final = {title: title.removesuffix(" (old name)") for title in normal.values()}
        acts = {title: scene.find("title", title) for title in final.values()}
        pages = {
            str(act.number if act else -n): {"ns": 0, "title": title}
            | ({} if act else {"missing": ""})
            for n, (title, act) in enumerate(acts.items(), 1)
        }
        entries = [(act, entry) for act in acts.values() if act for entry in _listed(act, prop)]
        start = int(query.get("next", 0))
        for act, entry in entries[start : start + LIST_PAGE]:
            pages[str(act.number)].setdefault(prop, [None]).append(entry)
        steps = {
            name: [{"from": old, "to": new} for old, new in renamed.items() if old != new]
            for name, renamed in (("normalized", normal), ("redirects", final))
        }
        more = {"continue": {"next": str(start + LIST_PAGE), "continue": "||"}}
        return {"query": steps | {"pages": pages}} | (more if entries[start + LIST_PAGE :] else {})

    @server.route("/sparql")
    def sparql(request):
        query = request.query["query"]
        rows = [
            {
                "item": _ENTITY + act.item,
                "article": _article(act),
                "mbid": act.mbid,
                "name": act.name,
            }
            for act in scene.acts
        ]
        if "P136" in query:
            genres = [(act, f"{act.genre} music", "Q188451") for act in scene.acts if act.genre]
            genres += [(act, "comedy film", "Q201658") for act in scene.acts]
            rows = [
                {"item": _ENTITY + act.item, "genreLabel": label, "class": _ENTITY + kind}
                for act, label, kind in genres
            ]
        if digit := re.search(r'STRSTARTS\(\?mbid, "(.)"', query):
            rows = [row for row in rows if row["mbid"].startswith(digit[1])]
        else:
            variable, values = re.search(r"VALUES \?(\w+) \{ (.*?) \}", query).groups()
            spelled = {
                "item": lambda iri: f" wd:{iri.removeprefix(_ENTITY)} ",
                "article": "<{}>".format,
            }.get(variable, lambda text: json.dumps(text, ensure_ascii=False))
            rows = [row for row in rows if spelled(row[variable]) in f" {values} "]
        selected = re.findall(r"\?(\w+)", query.partition("WHERE")[0])
        bindings = [
            {name: {"value": row[name]} for name in selected if name in row} for row in rows
        ]
        return {"results": {"bindings": [*bindings, None]}}

    @server.route(r"/api/rest_v1/metrics/pageviews/per-article/.*/user/([^/]+)/monthly/\d+/(\d+)")
    def views(request, title, end):
        act = scene.find("title", unquote(title).replace("_", " "))
        if not act or not act.listeners:
            return Reply({"title": "Not found."}, 404)
        month = {"article": title, "timestamp": f"{end[:6]}0100", "views": act.listeners * 3}
        return {"items": [None, month]}

    @server.route(rf"/enwiki/(?:latest|{DUMP_DATE})/enwiki-\w+-sha1sums.txt")
    def checksums(request):
        lines = (f"{hashlib.sha1(data).hexdigest()}  {name}\n" for name, data in DUMP_FILES.items())
        return "".join(lines)

    @server.route(rf"/enwiki/{DUMP_DATE}/(.+\.gz)")
    def dump(request, name):
        return ranged(request, DUMP_FILES[name])
