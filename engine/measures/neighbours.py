"""Nearest neighbours in the maximum norm. Points have shape (runs, columns) and never count themselves."""

import numpy as np

from engine.arrays import Array
from engine.measures.kernels import plane


def nearest(points: Array, ranks: list[int]) -> tuple[Array, Array]:
    """The distances and indices of each point's neighbours of these ranks, counted from 1."""
    from scipy.spatial import KDTree

    return KDTree(points).query(points, [rank + 1 for rank in ranks], p=np.inf)


def count_nearer(points: Array, radii: Array) -> Array:
    """How many other points lie strictly within each point's radius."""
    if points.shape[1] == 1:
        return _count_on_line(points[:, 0], np.argsort(points[:, 0]), radii)
    from scipy.spatial import KDTree

    tree = KDTree(points, leafsize=32)
    return tree.query_ball_point(points, np.nextafter(radii, 0), p=np.inf, return_length=True) - 1


def marginal_counts(x: Array, y: Array, k: int) -> tuple[Array, Array]:
    """How many points are nearer in x, and in y, than the k-th neighbour is in both together."""
    if x.shape[1] + y.shape[1] > 2:
        radii = nearest(np.hstack([x, y]), [k])[0][:, 0]
        return count_nearer(x, radii), count_nearer(y, radii)
    x, y = x[:, 0], y[:, 0]
    by_x, by_y = np.argsort(x), np.argsort(y)
    radii = _radii_in_plane(x, y, by_x, by_y, k)
    return _count_on_line(x, by_x, radii), _count_on_line(y, by_y, radii)


def _radii_in_plane(x: Array, y: Array, by_x: Array, by_y: Array, k: int) -> Array:
    runs = len(x)
    width = int(1.5 * np.sqrt(runs * k))  # a little wider than a typical neighbourhood
    starts = np.arange(0, runs, width)
    edges = x[by_x[np.column_stack([starts, np.minimum(starts + width, runs) - 1])]]
    strip_of = _unsorted(np.arange(runs) // width, by_x)
    radii = np.empty(runs)
    plane.kth_distances(x[by_y], y[by_y], strip_of[by_y], edges, k, np.full((len(starts), width + 2, 2), np.inf), radii)
    return _unsorted(radii, by_y)


def _count_on_line(values: Array, order: Array, radii: Array) -> Array:
    low, high = np.arange(len(values)), np.arange(len(values))
    plane.count_within(values[order], radii[order], low, high)
    return _unsorted(high - low, order)


def _unsorted(values: Array, order: Array) -> Array:
    result = np.empty_like(values)
    result[order] = values
    return result
