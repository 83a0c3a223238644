"""The output's distribution at one input point, with credible bands (the thesis's Figs. 3.7 and 5.5)."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.models.law import Warp
from engine.questions.band import Band, wants_log_axis
from engine.questions.fitted import Fitted

_CELLS = 240
_JUMP = 1e-6  # on the latent scale, far above rounding


@dataclass(frozen=True, eq=False)
class Prediction:
    """The output's predicted distribution at one point.

    The density covers what the point masses leave. On a logarithmic axis it is per unit of log y.
    """

    y: Array  # empty for a discrete output
    density: Band
    overall: Array  # the runs' own density, at the same y
    masses: Array  # the values that have a probability of their own
    probabilities: Band
    shares: Array  # of the runs, at each of those
    logarithmic: bool
    quantiles: Array  # 5%, 50% and 95%; NaN where one lies beyond the axis


class Predictor:
    """Predictions on one output axis, so that those at different points can be compared.

    Parameters
    ----------
    fitted
        One output's fit, from `fitted`.
    """

    def __init__(self, fitted: Fitted) -> None:
        y, self._laws, warp = fitted.sample.y, fitted.laws, fitted.laws[0].warp
        values, usual = np.unique(y), np.sort(fitted.sample.representative.y)
        self._masses = masses = values[_is_point_mass(values, warp)]
        self._shares = (np.searchsorted(usual, masses, "right") - np.searchsorted(usual, masses)) / len(usual)
        rest, usual_rest = (each[~np.isin(each, masses)] for each in (y, usual))
        self._logarithmic = wants_log_axis(rest)
        scaled = np.log if self._logarithmic else np.asarray
        edges = _edges(scaled(rest))
        self._widths, self._overall = np.diff(edges), _overall(scaled(usual_rest), edges) / len(usual)
        self._edges, self._y = (np.exp(v) if self._logarithmic else v for v in (edges, edges[1:] - self._widths / 2))

    def at(self, point: Array) -> Prediction:
        """Predict the output's distribution at one input point.

        Parameters
        ----------
        point
            A value for each input, in the runs' own units; a category's is its level's number.

        Returns
        -------
        Prediction
            The density and the point masses, with 95% credible bands, and the 5%, 50% and 95% quantiles.
        """
        asked = np.concatenate([self._edges, np.nextafter(self._masses, -np.inf), self._masses])
        below = np.array([law.cdf(np.array([point], float), asked)[0] for law in self._laws])
        at_edges, before, after = np.split(below, np.cumsum([len(self._edges), len(self._masses)]), axis=1)
        smooth = at_edges - (after - before) @ (self._masses[:, None] <= self._edges)
        density = Band.of(np.maximum(np.diff(smooth), 0) / self._widths)
        masses = self._masses, Band.of(after - before), self._shares
        quantiles = _quantiles(np.concatenate([self._edges, self._masses, self._masses]), below.mean(axis=0))
        return Prediction(self._y, density, self._overall, *masses, self._logarithmic, quantiles)


def _is_point_mass(values: Array, warp: Warp) -> Array:
    if warp.continuous or warp.discrete:
        return np.full(len(values), warp.discrete)
    return warp.latent(values) > warp.latent(np.nextafter(values, -np.inf)) + _JUMP


def _edges(values: Array) -> Array:
    if not len(values):
        return values
    low, high = np.quantile(values, [0.002, 0.998])
    margin = 0.15 * (high - low)
    return np.linspace(low - margin, high + margin, _CELLS + 1)


def _overall(values: Array, edges: Array, cells_per_bin: int = 8) -> Array:
    """A histogram in runs per unit, repeated for each cell of a bin."""
    if not len(edges):
        return edges
    bins = edges[::cells_per_bin]
    return np.repeat(np.histogram(values, bins)[0] / np.diff(bins), cells_per_bin)


def _quantiles(y: Array, below: Array) -> Array:
    """Find the 5%, 50% and 95% quantiles. A point mass comes twice, with the probability before it and then after."""
    order = np.lexsort((below, y))
    return np.interp([0.05, 0.5, 0.95], np.maximum.accumulate(below[order]), y[order], np.nan, np.nan)
