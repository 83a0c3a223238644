"""Entropy in nats, and the mutual information that follows from it. Values have shape (runs,) or (runs, columns)."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, entr

from engine.arrays import Array
from engine.errors import InputError
from engine.measures.neighbours import nearest
from engine.scaling import as_columns


def shannon(weights: ArrayLike) -> float:
    """Compute Shannon's entropy of a table.

    Parameters
    ----------
    weights
        Counts or probabilities, of any shape. They need not add up to 1.

    Returns
    -------
    float
        In nats.
    """
    table = np.asarray(weights, dtype=float)
    if not (np.isfinite(table).all() and (table >= 0).all() and table.any()):
        raise InputError("Counts and probabilities must be finite, not negative and not all zero.")
    return float(entr(table / table.sum()).sum())


def shannon_conditional(joint: ArrayLike) -> float:
    """Compute the conditional entropy H(columns | rows) of a two-way table.

    Parameters
    ----------
    joint
        Counts or probabilities, of shape (rows, columns).

    Returns
    -------
    float
        In nats.
    """
    return shannon(joint) - shannon(np.asarray(joint).sum(axis=1))


def shannon_mi(joint: ArrayLike) -> float:
    """Compute the MI between the rows and the columns of a two-way table.

    Parameters
    ----------
    joint
        Counts or probabilities, of shape (rows, columns).

    Returns
    -------
    float
        In nats.
    """
    return shannon(np.asarray(joint).sum(axis=0)) - shannon_conditional(joint)


def histogram_entropy(values: ArrayLike, bins: int | None = None) -> float:
    """Estimate differential entropy from a histogram.

    Parameters
    ----------
    values
        Of shape (runs,) or (runs, columns). Every column must vary.
    bins
        The number of equal cells per column, over its range; by default 2·runs^(1/(columns + 2)), rounded up.

    Returns
    -------
    float
        In nats.
    """
    (points,) = as_columns(values)
    bins = _default_bins(points) if bins is None else bins
    ranges = np.ptp(points, axis=0)
    if bins < 1 or not ranges.all():
        raise InputError("A histogram needs at least one bin, and values that vary.")
    cells = np.minimum(((points - points.min(axis=0)) / ranges * bins).astype(int), bins - 1)
    return shannon(np.unique(cells, axis=0, return_counts=True)[1]) + float(np.log(ranges / bins).sum())


def histogram_mi(x: ArrayLike, y: ArrayLike, bins: int | None = None) -> float:
    """Estimate MI from histograms, as H(x) + H(y) − H(x, y), all on the same cells.

    Parameters
    ----------
    x, y
        Each of shape (runs,) or (runs, columns). Every column must vary.
    bins
        The number of equal cells per column; by default what `histogram_entropy` takes for x and y together.

    Returns
    -------
    float
        In nats.
    """
    u, v = as_columns(x, y)
    joint = np.hstack([u, v])
    bins = _default_bins(joint) if bins is None else bins
    return histogram_entropy(u, bins) + histogram_entropy(v, bins) - histogram_entropy(joint, bins)


def _default_bins(points: Array) -> int:
    return math.ceil(2 * len(points) ** (1 / (points.shape[1] + 2)))


def kozachenko_leonenko(values: ArrayLike, k: int = 3) -> float:
    """Estimate differential entropy from nearest neighbours (Kozachenko and Leonenko 1987).

    Parameters
    ----------
    values
        Of shape (runs,) or (runs, columns).
    k
        Each point's distance to its k-th neighbour is used, in the maximum norm.

    Returns
    -------
    float
        In nats.

    Raises
    ------
    InputError
        If some points repeat.
    """
    if k < 1:
        raise InputError("The number of neighbours must be at least 1.")
    return float(local_entropy(as_columns(values, at_least=k + 1)[0], k).mean())


def local_entropy(points: Array, k: int) -> Array:
    """Each run's term of `kozachenko_leonenko`."""
    closest, radii = nearest(points, [1, k])[0].T
    if not closest.all():
        raise InputError("Some values repeat, so they have no density. Add jitter, or use Shannon's entropy.")
    return digamma(len(points)) - digamma(k) + points.shape[1] * np.log(2 * radii)


def mi_index(mi: float, entropy: float) -> float | None:
    """Divide MI by the output's entropy (Critchfield and Willard 1986).

    It is a proportion only for a discrete output. A continuous output's entropy changes with its unit.

    Parameters
    ----------
    mi, entropy
        Both in nats.

    Returns
    -------
    float or None
        None unless the entropy is positive.
    """
    return mi / entropy if entropy > 0 else None


def linfoot(mi: float) -> float:
    """Convert MI to the correlation of a Gaussian pair that has it (Linfoot 1957).

    Parameters
    ----------
    mi
        In nats. A negative estimate counts as 0.

    Returns
    -------
    float
        √(1 − exp(−2·mi)), from 0 to 1.
    """
    return math.sqrt(-math.expm1(-2 * max(mi, 0)))
