"""Views of artists as directions from the catalogue's own mean."""

import numpy as np

from bandkin.arrays import Array
from bandkin.signals.contract import View

_LEAST_FREEDOM = 0.1


def centred_view(name: str, weight: float, members: Array, strength: Array, rows: Array) -> View:
    """From unit rows. Among few artists, this keeps the centring from passing for evidence.

    Around their own mean, n artists have a mean cosine of -1 / (n - 1), so a constant coordinate
    brings that to 0. Two lie opposite each other whatever they are like: only from the third on
    does an angle say anything, and the rows are trusted accordingly.
    """
    count = len(members)
    dense = np.column_stack((rows * np.sqrt(1 - 1 / count), np.full(count, np.sqrt(1 / count))))
    trust = np.sqrt(max(count - 2, _LEAST_FREEDOM) / count)
    return View(
        name, weight, members, (trust * strength).astype(np.float32), dense=dense.astype(np.float32)
    )
