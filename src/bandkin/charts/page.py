"""Figures on one HTML page that needs no network."""

from pathlib import Path
from typing import Any

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from bandkin.charts import theme

# Scripts and styles that the explorer shares with pages that stand alone.
STATIC = Path(__file__).with_name("static")

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader([STATIC.with_name("templates"), STATIC]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    """Fill one of the templates beside this module. Every value is escaped."""
    return _TEMPLATES.get_template(template).render(theme=theme, **values)


def page(title: str, *figures: go.Figure, note: str = "") -> str:
    """A self-contained page. A figure without a `height` fills most of the window."""
    return render("page.html", title=title, note=note, figures=figures, plotly=get_plotlyjs())
