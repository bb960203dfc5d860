"""Results as Plotly figures, for files and the explorer alike."""
