"""A route made from a query's signature. Only text and numbers come through, never a path."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import fastapi
from fastapi import APIRouter, Depends, Request, Response

from bandkin import limits
from bandkin.catalog import QUERIES
from bandkin.catalog.query import Query
from bandkin.options import Parameter
from bandkin.web.activity import show_footer
from bandkin.web.answers import Format, answer

_KEYWORD = inspect.Parameter.KEYWORD_ONLY


def address(query: Query[..., Any]) -> str:
    return "/" + ("/" if query.command else "-").join(query.words)


def served(query: Query[..., Any]) -> dict[str, Parameter]:
    """A query's parameters by their names in a request. Of a file or a list, the list is taken."""
    return {
        each.flag.lstrip("-").replace("-", "_"): each
        for each in query.parameters.values()
        if each.option.served
        and (Path not in each.types or Iterable in each.types or each.option.prose)
    }


def _for_fastapi(name: str, parameter: Parameter) -> inspect.Parameter:
    option, default, kind = parameter.option, parameter.declared.default, parameter.types[0]
    bounds: dict[str, Any] = {}
    if parameter.is_variadic or {Iterable, Mapping}.intersection(parameter.types):
        kind, default, bounds = list[str], None, {"max_length": limits.EXPLORER_ROWS}
    elif option.choices:
        kind = Literal[tuple(option.choices)]
    elif kind is int:
        most = option.most or max(limits.EXPLORER_ROWS, default or 0)
        bounds = {"ge": option.least, "le": most}
    elif kind is str:
        bounds = {"max_length": option.prose or limits.NAME_CHARACTERS}
    about = fastapi.Query(description=parameter.help, **bounds)
    annotation: Any = Annotated[kind | None if default is None else kind, about]
    return inspect.Parameter(name, _KEYWORD, default=default, annotation=annotation)


class Asked:
    """A query with a request's values. Call it for the result, with any values changed."""

    def __init__(self, query: Query[..., Any], request: Request, given: dict[str, Any]) -> None:
        self._query, self.request = query, request
        self.workspace = request.app.state.catalog._workspace
        self.values = {
            each.name: each.from_text(given[name])
            for name, each in served(query).items()
            if given[name] is not None
        }

    def __call__(self, **changed: Any) -> Any:
        result = self._query.run(self.workspace, self.values | changed)
        show_footer(self.request.scope, getattr(result, "footer", ""))
        return result


def asking(name: str) -> Any:
    """The dependency that gives a route the parameters of the query of this name."""

    def ask(request: Request, **given: Any) -> Asked:
        return Asked(QUERIES[name], request, given)

    ask.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter("request", _KEYWORD, annotation=Request),
            *(_for_fastapi(*each) for each in served(QUERIES[name]).items()),
        ]
    )
    return Depends(ask)


def _plain(query: Query[..., Any]) -> Callable[..., Response]:
    def route(ask: Annotated[Asked, asking(query.name)], format: Format = "json") -> Response:
        about = ask.values.get("artist") or ask.values.get("artists", [""])[0]
        return answer(ask(), format, " ".join([about, *query.words]).strip())

    return route


def plain_routes(taken: Iterable[str]) -> APIRouter:
    """A route for each served query that has none of its own among the `taken` addresses."""
    router = APIRouter()
    for query in QUERIES.values():
        if query.route and address(query) not in taken:
            about = (inspect.getdoc(query.function) or "").partition("Example: ")[0]
            router.add_api_route(address(query), _plain(query), name=query.name, description=about)
    return router
