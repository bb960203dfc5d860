"""One call of a command, as its view gets it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bandkin import Catalog, progress
from bandkin.catalog.query import Query
from bandkin.cli.output import show
from bandkin.files import expanded, writing
from bandkin.results import Tabular


@dataclass(frozen=True)
class Call:
    catalog: Catalog
    query: Query[..., Any] | None
    # The query's options that the user gave.
    values: dict[str, Any]
    format: str | None

    @property
    def is_table(self) -> bool:
        return self.format in (None, "table")

    def __call__(self, **changed: Any) -> Any:
        """Run the query."""
        assert self.query
        return self.query.run(self.catalog._workspace, self.values | changed)

    def show(self, result: Tabular) -> None:
        show(result, self.format or "table")

    def draw(self, plot: Path, title: str, *figures: Any, note: str = "") -> None:
        """Write the figures on a page of their own."""
        from bandkin.charts.page import page

        text = page(title, *figures, note=note)
        with writing(expanded(plot)) as stream:
            stream.write(text)
        progress.note(f"Wrote {plot}")
