"""The words of a song, from its page on Genius."""

import json
import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from bs4.filter import SoupStrainer

from bandkin.sources.services.replies import text

_NOT_LYRICS = '[data-exclude-from-selection="true"], [class*="LyricsHeader"], script, style'
_STATE = re.compile(r"__PRELOADED_STATE__\s*=\s*JSON\.parse\('((?:[^'\\]|\\.)*+)'\)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_CHALLENGE = re.compile(
    r"<title>\s*(?:Just a moment|Attention Required)|cf[-_]chl|cf-browser-verification"
    r"|cloudflare_error|challenge-(?:form|running|error)|make sure you(?:'re|&#39;re| are) a human",
    re.IGNORECASE,
)


def is_challenge(page: str) -> bool:
    """Whether a page is Cloudflare's test for robots."""
    return _CHALLENGE.search(page) is not None


def lyrics_of(page: str) -> str:
    """The lyrics with their section labels, or nothing if the page shows none."""
    only_lyrics = SoupStrainer("div", attrs={"data-lyrics-container": "true"})
    containers = BeautifulSoup(page, "html.parser", parse_only=only_lyrics)
    parts = [_lines(container) for container in containers.find_all(recursive=False)]
    words = "\n".join(parts).strip()
    return words or _lines(BeautifulSoup(_preloaded_html(page), "html.parser")).strip()


def _lines(container: Tag) -> str:
    for element in container.select(_NOT_LYRICS):
        element.extract()
    pieces = []
    for node in container.descendants:
        if isinstance(node, Tag):
            pieces.append("\n" if node.name in ("br", "p") else "")
        elif type(node) is NavigableString:
            # A line break in the source is only white space.
            pieces.append(str(node).replace("\n", " "))
    return "\n".join(" ".join(line.split()) for line in "".join(pieces).split("\n"))


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _CONTROLS.get(escape[3], escape[3])


def _preloaded_html(page: str) -> str:
    """Some pages carry the lyrics only as JSON inside a JavaScript string."""
    match = _STATE.search(page)
    try:
        state = json.loads(_ESCAPE.sub(_unescaped, match[1])) if match else None
    except (ValueError, RecursionError):
        return ""
    return f"<div>{text(state, 'songPage', 'lyricsData', 'body', 'html')}</div>"
