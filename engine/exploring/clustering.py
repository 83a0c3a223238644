"""How one posterior draw divides the runs (the thesis's Figs. 3.10, 5.10 and 5.11)."""

import numpy as np

from engine.arrays import Array
from engine.models.sampler import Clustering
from engine.questions.fitted import Fitted


def clustering(fitted: Fitted, chain: int = 0) -> Clustering:
    """Give a chain's last clusters and groups, numbered from the largest."""
    clusters, groups, knots = fitted.fit.clusterings[chain]
    groups, order = _by_size(groups)
    return Clustering(_by_size(clusters)[0], groups, knots[order])


def trend_line(x: Array, y: Array) -> tuple[Array, Array]:
    """The ends of the least-squares line through some runs, one standard deviation either side of their mean."""
    spread = x.std()
    rise = np.mean((x - x.mean()) * (y - y.mean())) / spread if spread else 0.0
    sides = np.array([-1, 1])
    return x.mean() + sides * spread, y.mean() + sides * rise


def _by_size(labels: Array) -> tuple[Array, Array]:
    """The new labels, and the old label of each."""
    order = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")
    return np.where(labels < 0, -1, np.argsort(order)[labels]), order
