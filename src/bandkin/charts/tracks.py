"""Track clusters: their means, the elbow curve, and the features' histograms."""

import math

import numpy as np
import plotly.graph_objects as go

from bandkin.charts import theme
from bandkin.queries.clusters.track_tables import TrackClustering
from bandkin.queries.clusters.track_words import DECIDING, spoken
from bandkin.results import cell_text

_HISTOGRAMS_ACROSS, _MOST_BINS = 3, 40
_STRONGEST = 2.0
_LOW, _HIGH = "#f0906b", "#4cbfae"


def _cluster_names(result: TrackClustering) -> list[str]:
    return [theme.plain(f"{row.cluster}. {row.label}", width=48) for row in result.summaries]


def means_figure(result: TrackClustering) -> go.Figure:
    contrasts, rows = result.clusters.contrasts, result.summaries
    names = list(map(spoken, result.space.names))
    cells = go.Heatmap(
        z=np.where(np.abs(contrasts) >= DECIDING, contrasts, 0),
        zmin=-_STRONGEST,
        zmax=_STRONGEST,
        colorscale=[_LOW, "#f8f7f4", _HIGH],
        showscale=False,
        xgap=3,
        ygap=3,
        text=[[cell_text(mean) for mean in row.means.values()] for row in rows],
        texttemplate="%{text}",
        textfont={"color": theme.INK, "size": 13},
        hovertext=[
            ["<br>".join(theme.plain(text, width=80) for text in row.examples.split("; "))]
            * len(names)
            for row in rows
        ],
        hoverinfo="text",
    )
    labels = [f"{it} ({row.size:,})" for it, row in zip(_cluster_names(result), rows, strict=True)]
    return theme.figure(
        cells,
        title="Cluster means: green is well above the usual, orange well below",
        height=130 + 44 * len(rows),
        xaxis=theme.ticks(list(map(theme.plain, names)), ticks=""),
        yaxis=theme.ticks(labels, ticks="", autorange="reversed"),
    )


def elbow_figure(result: TrackClustering) -> go.Figure:
    trials, chosen = result.elbow, result.clusters.count
    figure = theme.figure(title="How many clusters", height=340, showlegend=False, hovermode="x")
    figure.set_subplots(1, 2, horizontal_spacing=0.09)
    curves = ("inertia", "lower is tighter"), ("silhouette", "higher is more distinct")
    for column, (measure, meaning) in enumerate(curves, 1):
        figure.add_scatter(
            x=[trial.k for trial in trials],
            y=[getattr(trial, measure) for trial in trials],
            name=measure,
            mode="lines+markers",
            line_color=theme.ACCENT,
            marker={
                "color": [theme.HIGHLIGHT if t.k == chosen else theme.ACCENT for t in trials],
                "size": [14 if trial.k == chosen else 7 for trial in trials],
                "opacity": 1,
            },
            row=1,
            col=column,
        )
        figure.update_yaxes(title=f"{measure}: {meaning}", rangemode="tozero", col=column)
    return figure.update_xaxes(title="k", dtick=1, showgrid=False)


def histograms_figure(result: TrackClustering) -> go.Figure:
    space, labels = result.space, result.clusters.of_rows
    down = math.ceil(len(space.names) / _HISTOGRAMS_ACROSS)
    figure = theme.figure(
        title="The features, by cluster",
        height=140 + 200 * down,
        barmode="stack",
        bargap=0.06,
        barcornerradius=0,
        legend={"traceorder": "normal", "tracegroupgap": 2},
    )
    figure.set_subplots(down, _HISTOGRAMS_ACROSS, vertical_spacing=0.36 / down)
    for at, (name, values) in enumerate(zip(space.names, space.values.T, strict=True)):
        known = np.isfinite(values)
        if not known.any():
            continue
        # Outliers go into the outermost bins.
        shown = values[known].astype(float)
        shown = shown.clip(*np.quantile(shown, [0.002, 0.998], method="nearest"))
        edges = np.histogram_bin_edges(shown, min(_MOST_BINS, math.isqrt(len(shown)) + 4))
        place = {"row": at // _HISTOGRAMS_ACROSS + 1, "col": at % _HISTOGRAMS_ACROSS + 1}
        for cluster, label in enumerate(_cluster_names(result), 1):
            figure.add_bar(
                x=(edges[:-1] + edges[1:]) / 2,
                y=np.histogram(shown[labels[known] == cluster], edges)[0],
                name=label,
                legendgroup=label,
                showlegend=len(figure.data) < len(result.summaries),
                marker={"color": theme.colour(cluster - 1), "line_width": 0},
                **place,
            )
        figure.update_xaxes(title={"text": theme.plain(spoken(name)), "standoff": 4}, **place)
    return figure


def tracks_figures(result: TrackClustering) -> list[go.Figure]:
    return [means_figure(result), elbow_figure(result), histograms_figure(result)]
