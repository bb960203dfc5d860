"""t-SNE (van der Maaten and Hinton 2008), from a ready graph of neighbours.

Repulsion is summed over a tree, after Barnes and Hut (1986) and van der Maaten (2014). A whole leaf
shares one walk of the tree (Barnes 1990), which leaves a plain loop that the processor vectorises.
"""

import numba
import numpy as np

from bandkin import progress
from bandkin.analysis.projection.graph import Nearest, calibrated
from bandkin.arrays import Array

_STEPS, _EARLY_STEPS = 500, 125
_EXAGGERATION = 12.0
_LEAF_POINTS = 24
# In a tree this small, every pair of points is summed.
_EXACT_LEAVES = 16
_STEPS_PER_TREE = 10
# A node stands in for its points where its radius is under this share of its distance.
_OPENING = 0.45
_LONGEST_STEP = 5.0


def _depth(size: int) -> int:
    return max(0, int(np.ceil(np.log2(size / _LEAF_POINTS))))


def tree_order(places: Array) -> Array:
    """An order in which each halving, down to the leaves, cuts across the widest extent."""
    size = len(places)
    order = np.arange(size)
    for level in range(_depth(size)):
        bounds = np.arange(2**level + 1) * size >> level
        ordered = places[order]
        lows = np.minimum.reduceat(ordered, bounds[:-1])
        extents = np.maximum.reduceat(ordered, bounds[:-1]) - lows
        nodes = np.repeat(np.arange(2**level), np.diff(bounds))
        axes = extents.argmax(axis=1)[nodes]
        along = (ordered[np.arange(size), axes] - lows[nodes, axes]) / (
            extents[nodes, axes] + 1e-20
        )
        order = order[np.argsort(nodes + along.astype(np.float64) / 2)]
    return order


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _summarise(places: Array, leaves: int, nodes: Array) -> None:
    """Fill `nodes`, a binary heap from 1, with each one's centre, count and radius."""
    for node in range(2 * leaves - 1, 0, -1):
        first, last = node, node + 1
        while first < leaves:
            first, last = 2 * first, 2 * last
        start = (first - leaves) * len(places) // leaves
        end = (last - leaves) * len(places) // leaves
        x = y = z = square = np.float32(0)
        for point in range(start, end):
            x, y, z = x + places[point, 0], y + places[point, 1], z + places[point, 2]
        count = np.float32(end - start)
        x, y, z = x / count, y / count, z / count
        for point in range(start, end):
            dx, dy, dz = places[point, 0] - x, places[point, 1] - y, places[point, 2] - z
            square = max(square, dx * dx + dy * dy + dz * dz)
        nodes[node, 0], nodes[node, 1], nodes[node, 2] = x, y, z
        nodes[node, 3], nodes[node, 4] = count, np.sqrt(square)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _repel(places: Array, leaves: int, nodes: Array, bodies: Array, forces: Array) -> float:
    """Fill `forces` with the unnormalised repulsion, and give the normaliser."""
    size, total = len(places), 0.0
    xs, ys, zs, masses = bodies[0], bodies[1], bodies[2], bodies[3]
    for leaf in range(leaves, 2 * leaves):
        count, node = 0, 1
        while node:
            dx, dy = nodes[node, 0] - nodes[leaf, 0], nodes[node, 1] - nodes[leaf, 1]
            dz = nodes[node, 2] - nodes[leaf, 2]
            gap = max(np.sqrt(dx * dx + dy * dy + dz * dz) - nodes[leaf, 4], 0)
            # The kernel is flat within about one unit, so a smaller node is far enough anywhere.
            if nodes[node, 4] < _OPENING * max(gap, 0.25) and leaves > _EXACT_LEAVES:
                xs[count], ys[count], zs[count] = nodes[node, 0], nodes[node, 1], nodes[node, 2]
                masses[count] = nodes[node, 3]
                count += 1
            elif node < leaves:
                node *= 2
                continue
            else:
                at = node - leaves
                for point in range(at * size // leaves, (at + 1) * size // leaves):
                    xs[count], ys[count] = places[point, 0], places[point, 1]
                    zs[count], masses[count] = places[point, 2], 1
                    count += 1
            while node & 1:
                node >>= 1
            node += node > 0
        for point in range((leaf - leaves) * size // leaves, (leaf - leaves + 1) * size // leaves):
            x, y, z = places[point, 0], places[point, 1], places[point, 2]
            fx = fy = fz = near = np.float32(0)
            for body in range(count):
                dx, dy, dz = x - xs[body], y - ys[body], z - zs[body]
                kernel = np.float32(1) / (np.float32(1) + dx * dx + dy * dy + dz * dz)
                near += masses[body] * kernel
                push = masses[body] * kernel * kernel
                fx, fy, fz = fx + push * dx, fy + push * dy, fz + push * dz
            forces[point, 0], forces[point, 1], forces[point, 2] = fx, fy, fz
            total += float(near) - 1
    return total


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _attract(places: Array, indptr: Array, tails: Array, weights: Array, forces: Array) -> None:
    for head in range(len(places)):
        x, y, z = places[head, 0], places[head, 1], places[head, 2]
        fx = fy = fz = np.float32(0)
        for edge in range(indptr[head], indptr[head + 1]):
            tail = tails[edge]
            dx, dy, dz = x - places[tail, 0], y - places[tail, 1], z - places[tail, 2]
            pull = weights[edge] / (np.float32(1) + dx * dx + dy * dy + dz * dz)
            fx, fy, fz = fx + pull * dx, fy + pull * dy, fz + pull * dz
        forces[head, 0], forces[head, 1], forces[head, 2] = fx, fy, fz


def repulsion(places: Array, order: Array) -> Array:
    """For each point, the sum over all others of q²Z (y - y'), in the paper's terms."""
    ordered, leaves = places.take(order, axis=0), 2 ** _depth(len(places))
    nodes, forces = np.empty((2 * leaves, 5), np.float32), np.empty_like(places)
    _summarise(ordered, leaves, nodes)
    total = _repel(ordered, leaves, nodes, np.empty((4, len(places)), np.float32), forces)
    ordered[order] = forces / np.float32(max(total, 1e-12))
    return ordered


def _perplexity(weights: Array) -> Array:
    shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-20)
    return np.exp(-(shares * np.log(shares + 1e-20)).sum(axis=1))


def tsne(nearest: Nearest, start: Array) -> Array:
    """Move points x 3 from `start`, which has unit spread. A third column of zeros stays so."""
    size, k = nearest.others.shape
    weights = calibrated(nearest.distances**2, _perplexity, max(2, k / 3))
    directed = nearest.matrix(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-20))
    graph = ((directed + directed.T) / (2 * size)).tocsr()
    edges = graph.indptr.astype(np.uint64), graph.indices.astype(np.uint32)
    shares = graph.data.astype(np.float32)

    places = (1e-2 * start).astype(np.float32)
    pulls, velocity, gains = np.empty_like(places), np.zeros_like(places), np.ones_like(places)
    with progress.task("Laying out the map", _STEPS) as advance:
        for step in range(_STEPS):
            if step % _STEPS_PER_TREE == 0:
                order = tree_order(places)
            exaggeration = _EXAGGERATION if step < _EARLY_STEPS else 1.0
            _attract(places, *edges, shares, pulls)
            gradient = exaggeration * pulls - repulsion(places, order)
            gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            # The learning rate of Belkina and others (2019).
            velocity = 0.8 * velocity - size / exaggeration * gains * gradient
            np.clip(velocity, -_LONGEST_STEP, _LONGEST_STEP, out=velocity)
            places += velocity
            advance(1)
    return places
