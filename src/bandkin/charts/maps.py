"""Maps, and for PCA the charts that explain their axes."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from bandkin.arrays import Array
from bandkin.charts import theme
from bandkin.queries.clusters.track_words import spoken
from bandkin.queries.maps.colours import Colouring
from bandkin.queries.maps.table import Map

# More points than this need WebGL.
_SVG_POINTS = 1_500
_GREY = "#a5a1b0"
# From early to late, each readable on light and on dark paper.
_IN_ORDER = (
    *("#8a4fd3", "#4263eb", "#22a5d4", "#12a070", "#8fb525"),
    *("#e3b505", "#f2762e", "#d9363e", "#f06bb5"),
)
_LABELLED_GROUPS = 300
_SAMPLE = 150
_EYE = {"x": 1.05, "y": 1.05, "z": 0.6}
_SCREE_COMPONENTS, _LOADINGS_SHOWN = 20, 10


def _heart(places: Array, spread: float) -> Array:
    """The densest spot among some points: the mean of a split group would lie between its parts."""
    sample = places[:: len(places) // _SAMPLE + 1]
    closeness = np.exp(-np.square((sample[:, None] - sample) / (0.2 * spread)).sum(axis=2))
    return np.average(sample, axis=0, weights=closeness[closeness.sum(axis=1).argmax()])


def _colours(colouring: Colouring) -> list[str]:
    count = len(colouring.names) - 1
    if colouring.ordered:
        steps = np.linspace(0, len(_IN_ORDER) - 1, count).round().astype(int)
        return [_GREY, *(_IN_ORDER[step] for step in steps)]
    return [_GREY, *map(theme.colour, range(count))]


def _captions(result: Map, colouring: Colouring) -> list[dict[str, Any]]:
    """Where to write each group's name, the largest group first. An artist's is at its centroid."""
    places, groups = result.layout.places, result.layout.groups.of_points
    sizes, spread = np.bincount(groups), float(places.std()) or 1.0
    clustered, colours, captions = result.layout.groups.clustered, _colours(colouring), []
    kind = "artist" if not clustered else "scene" if result.of == "artists" else "cluster"
    for group in (np.argsort(-sizes[1:], kind="stable")[:_LABELLED_GROUPS] + 1).tolist():
        if sizes[group]:
            inside = groups == group
            centre = _heart(places[inside], spread) if clustered else places[inside].mean(axis=0)
            colour = colours[np.bincount(colouring.of_points[inside]).argmax()]
            name = result.layout.groups.names[group - 1]
            captions.append({"text": name, "kind": kind, "at": centre.tolist(), "colour": colour})
    # What is picked out must not lose its name for lack of room.
    return sorted(captions, key=lambda caption: caption["colour"] == _GREY)


def _hovers(result: Map) -> list[str]:
    """For each point: its artist, then its title, segment and cluster where it has them."""
    lines = [f"<br>{theme.plain(name, width=60)}" for name in result.layout.groups.names]
    fields = (result.by_field[name] for name in ("handle", "title", "segment", "cluster"))
    return [
        f"<b>{theme.plain(handle or '', width=60)}</b>"
        + (f"<br>{theme.plain(title, width=60)}" if title else "")
        + ("" if segment is None else f", segment {segment}")
        + (lines[cluster - 1] if cluster else "")
        for handle, title, segment, cluster in zip(*fields, strict=True)
    ]


def _traces(result: Map, colouring: Colouring) -> list[dict[str, Any]]:
    """One for each colour, with the grey one beneath the others."""
    places, keys, colours = result.layout.places, colouring.of_points, _colours(colouring)
    deep = result.dimensions == 3
    size = float(np.clip(36 / len(places) ** 0.22, 2.5, 13)) * (0.6 if deep else 1)
    kind = "scatter3d" if deep else "scattergl" if len(places) > _SVG_POINTS else "scatter"
    # Arrays spare Plotly a check and a copy of each item.
    handles = np.array(result.by_field["handle"], object)
    hovers = np.array(_hovers(result), object)
    symbols = "circle", "diamond"
    # A few among many grey points would be lost at the same size.
    picked_size = max(size, 5 if deep else 8) if keys.astype(bool).mean() < 0.1 else size
    traces = []
    for key in np.unique(keys).tolist():
        members = np.flatnonzero(keys == key)
        trace = {
            "type": kind,
            "mode": "markers",
            "name": theme.plain(colouring.names[key], width=30),
            "showlegend": colouring.tells_apart,
            "legendrank": key or len(colours),
            "marker": {
                "color": colours[key],
                "symbol": symbols[max(key - 1, 0) // len(theme.PALETTE) % len(symbols)],
                "size": picked_size if key else size,
                "opacity": 0.85 if key or not keys.any() else 0.45,
                "line": {"width": 0},
            },
            "hoverinfo": "text",
            "customdata": handles[members],
            "hovertext": hovers[members],
            # Points get their names written in the order of their ranks, as far as there is room.
            "meta": {
                "ranks": members.tolist(),
                "name": colouring.names[key],
                "bounds": np.quantile(places[members], [0.1, 0.9], axis=0).T.tolist(),
            },
        }
        traces.append(trace | dict(zip("xyz", places[members].T, strict=False)))
    return traces


def _axis_titles(result: Map) -> list[str]:
    shares = [*result.layout.explained, 0, 0, 0]
    return [f"Component {at + 1} ({shares[at]:.1%})" for at in range(result.dimensions)]


def map_figure(result: Map, colouring: Colouring | None = None) -> go.Figure:
    """The points by group. Names are written by `static/labels.js`, from `layout.meta`."""
    colouring = colouring or next(iter(result.colourings.values()))
    deep, titled = result.dimensions == 3, result.method == "pca"
    # The axes of t-SNE and UMAP mean nothing, but a cloud needs their grid to show its depth.
    axes = (
        {"title": {"text": title * titled}, "visible": titled or deep, "showticklabels": not deep}
        for title in _axis_titles(result)
    )
    frame: dict[str, Any] = dict(zip(("xaxis", "yaxis", "zaxis"), axes, strict=False))
    if deep:
        frame = {"scene": frame | {"aspectmode": "cube", "camera": {"eye": _EYE}}}
    return theme.figure(
        *_traces(result, colouring),
        meta={
            "captions": _captions(result, colouring),
            "named": result.of == "artists",
            "eye": list(_EYE.values()),
            "centroids": not result.layout.groups.clustered,
        },
        dragmode="turntable" if deep else "pan",
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"yanchor": "middle", "y": 0.5},
        **frame,
    )


def scree_figure(result: Map) -> go.Figure:
    rows = result.variance[:_SCREE_COMPONENTS]
    numbers = [row.component for row in rows]
    return theme.figure(
        go.Bar(
            x=numbers,
            y=[row.explained for row in rows],
            name="Each component",
            marker_color=[theme.ACCENT if n <= result.dimensions else theme.FAINT for n in numbers],
        ),
        go.Scatter(
            x=numbers,
            y=[row.cumulative for row in rows],
            name="With those before it",
            mode="lines+markers",
            line_color=theme.HIGHLIGHT,
        ),
        title="Explained variance",
        height=360,
        hovermode="x",
        xaxis={"title": "Component", "type": "category", "tickangle": 0},
        yaxis={"tickformat": ".0%", "hoverformat": ".1%"},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    )


def loadings_figure(result: Map) -> go.Figure:
    titles = _axis_titles(result)
    figure = theme.figure(
        title="Loadings: each feature's correlation with the axes",
        height=140 + 300 * len(titles),
        showlegend=False,
        margin={"t": 84},
    )
    figure.set_subplots(len(titles), 1, subplot_titles=titles, vertical_spacing=0.24 / len(titles))
    for row, values in enumerate(result.layout.loadings.T, 1):
        strongest = np.argsort(-np.abs(values), kind="stable")[:_LOADINGS_SHOWN]
        shown = strongest[np.argsort(values[strongest], kind="stable")]
        bars = go.Bar(
            x=values[shown].tolist(),
            orientation="h",
            marker_color=[
                theme.ACCENT if value > 0 else theme.HIGHLIGHT for value in values[shown]
            ],
            hovertemplate="%{x:.2f}<extra></extra>",
        )
        names = [theme.plain(spoken(result.layout.traits[at]), width=32) for at in shown]
        figure.add_trace(bars, row, 1)
        figure.update_yaxes(tickvals=list(range(len(names))), ticktext=names, row=row)
    return figure.update_xaxes(range=[-1, 1]).update_annotations(font_size=13)


def map_figures(result: Map, colouring: Colouring) -> list[go.Figure]:
    """The map and, for PCA, its scree plot and loadings."""
    figures = [map_figure(result, colouring)]
    if len(result.layout.explained):
        figures.append(scree_figure(result))
        if result.layout.traits:
            figures.append(loadings_figure(result))
    return figures
