"""Questions about one artist, or two."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from bandkin import limits
from bandkin.errors import InputError
from bandkin.web.answers import Count, Format, Name, Names, Source, answer, as_json, download

router = APIRouter(tags=["artists"])

Artists = Annotated[
    list[str], Query(min_length=1, max_length=limits.EXPLORER_ROWS, examples=[["Kraftwerk"]])
]
Settings = Annotated[tuple[str, ...], Query(description="Each as `name=number`.")]
Group = Literal["catalogue", "cluster", "similar"]


def _numbers(settings: tuple[str, ...]) -> dict[str, float]:
    numbers = {}
    for setting in settings:
        name, _, number = setting.rpartition("=")
        try:
            numbers[name] = float(number)
        except ValueError:
            raise InputError(f'"{setting}" is no name and number. Write it as tags=2.') from None
    return numbers


@router.get("/search")
def search(catalog: Source, text: Name, n: Count = 10, format: Format = "json") -> Response:
    """Artists whose name is like `text`."""
    return answer(catalog.search(text, n=n), format, "search")


@router.get("/profile")
def profile(catalog: Source, artist: Name) -> Response:
    """An artist's genres, attributes, metrics and signals."""
    return as_json(catalog.profile(artist))


@router.get("/similar")
def similar(
    catalog: Source,
    artist: Artists,
    n: Count = 10,
    signal: Names = (),
    weight: Settings = (),
    method: str | None = None,
    unlike: Names = (),
    tag: Names = (),
    without_tag: Names = (),
    min: Settings = (),
    max: Settings = (),
    exclude: Names = (),
    among: Names = (),
    format: Format = "json",
) -> Response:
    """The artists most like the given ones. `exclude` and `among` are names."""
    result = catalog.similar(
        artist,
        n=n,
        signals=signal,
        weights=_numbers(weight),
        method=method,
        unlike=unlike,
        tags=tag,
        without_tags=without_tag,
        minimum=_numbers(min),
        maximum=_numbers(max),
        exclude=exclude or None,
        among=among or None,
    )
    return answer(result, format, f"{artist[0]} similar")


@router.get("/neighbourhood")
def neighbourhood(catalog: Source, artist: Artists, signal: Names = ()) -> Response:
    """Places for a few artists on a small map."""
    return as_json(catalog.neighbourhood(*artist, signals=signal).records())


@router.get("/peers")
def peers(
    catalog: Source,
    artist: Name,
    metric: str | None = None,
    within: Group = "catalogue",
    n: Count = 5,
    format: Format = "json",
) -> Response:
    """The artists above and below one artist on a metric."""
    return answer(
        catalog.peers(artist, metric=metric, within=within, n=n), format, f"{artist} peers"
    )


@router.get("/standings")
def standings(
    catalog: Source,
    artist: Name,
    metric: str | None = None,
    within: Group = "catalogue",
    n: Count = 5,
) -> Response:
    """The peers, with the artist's standing among them on every metric."""
    found = catalog.peers(artist, metric=metric, within=within, n=n)
    rows = {"peers": found.rows, "standings": found.standings.records()}
    return as_json({"metric": found.metric, "group": found.group} | rows)


@router.get("/compare")
def compare(catalog: Source, first: Name, second: Name, format: Format = "json") -> Response:
    """Two artists side by side."""
    return answer(catalog.compare(first, second), format, "compare")


@router.get("/path")
def path(catalog: Source, first: Name, second: Name, format: Format = "json") -> Response:
    """A shortest chain of links between two artists."""
    return answer(catalog.path(first, second), format, "path")


@router.get("/vocabulary")
def vocabulary(catalog: Source, artist: Name, n: Count = 20, format: Format = "json") -> Response:
    """The words that set an artist's lyrics apart."""
    return answer(catalog.vocabulary(artist, n=n), format, f"{artist} vocabulary")


@router.get("/report", responses={200: {"content": {"text/html": {}}}})
def report(catalog: Source, artist: Name, n: Count = 10) -> Response:
    """The one-page report, as a download."""
    return download(catalog.report(artist, n=n), f"{artist} report.html", "text/html")
