"""The links of every kind as one graph without direction."""

from bandkin.arrays import Sparse
from bandkin.store.facts import Facts


def undirected(facts: Facts) -> Sparse:
    """Artists x artists, symmetric: the weights of all links between two artists, added up."""
    from scipy.sparse import csr_array

    count = len(facts.artists)
    total = csr_array((count, count), dtype="float32")
    for links in facts.links.kinds.values():
        total += links.scipy()
    return Sparse.of(total + total.T)
