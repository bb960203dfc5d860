"""Which artists' lyrics are taken for whose."""

import numpy as np
import plotly.graph_objects as go

from bandkin.arrays import Array
from bandkin.charts import theme
from bandkin.queries.identify.lyrics.evaluation import LyricsEvaluation

_MODELS = {
    "default": "bandkin's model",
    "forest": "RapNet's forest",
    "svm": "RapNet's SVM",
    "network": "RapNet's network",
}
_MOST_ARTISTS = 80
_MOST_WITH_NUMBERS = 40


def _confused_together(shares: Array) -> Array:
    """An order in which artists who are taken for one another are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    distances = squareform(2 - shares - shares.T, checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))


def confusion_figure(result: LyricsEvaluation, method: str | None = None) -> go.Figure:
    """A model's confusion matrix, by default the first one's. Colour is the share of the row."""
    score = next(row for row in result if method in (None, row.method))
    artists = [row for row in result.by_artist if row.method == score.method]
    title = f"{_MODELS[score.method]}: {score.accuracy:.1%} of {score.songs:,} songs right"
    if len(artists) > _MOST_ARTISTS:
        title += f" (the {_MOST_ARTISTS} hardest of {len(artists):,} artists)"
        artists = sorted(artists, key=lambda row: row.f1)[:_MOST_ARTISTS]
    confusion = result.confusion(score.method)
    counts = np.array([[confusion[a.artist, b.artist] for b in artists] for a in artists])
    shares = counts / np.array([row.songs for row in artists])[:, None]
    order = _confused_together(shares)
    names = [theme.plain(artists[at].artist, width=24) for at in order]
    counts, shares = counts[np.ix_(order, order)], shares[np.ix_(order, order)]
    hovers = [
        [f"{count} by {artist} given to {guess}" for guess, count in zip(names, row, strict=True)]
        for artist, row in zip(names, counts, strict=True)
    ]
    heatmap = go.Heatmap(
        z=[[share or None for share in row] for row in shares.tolist()],
        text=np.where(counts > 0, counts.astype(str), "").tolist(),
        texttemplate="%{text}" if len(names) <= _MOST_WITH_NUMBERS else None,
        hovertext=hovers,
        hovertemplate="%{hovertext}<extra></extra>",
        hoverongaps=False,
        # The steep start keeps a single stray song visible.
        colorscale=list(zip((0, 0.08, 0.3, 0.65, 1), theme.SCALE, strict=True)),
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=1,
        colorbar={"tickformat": ".0%", "thickness": 10, "len": 0.5, "outlinewidth": 0},
    )
    font = {"size": 12 if len(names) <= _MOST_WITH_NUMBERS else 10}
    axis = theme.ticks(names, ticks="", tickfont=font)
    return theme.figure(
        heatmap,
        title=title,
        xaxis=axis | {"title": "Attributed to", "tickangle": -45 if len(names) > 5 else 0},
        yaxis=axis | {"title": "Written by", "autorange": "reversed"},
        height=int(np.clip(240 + 20 * len(names), 380, 1_200)),
    )
