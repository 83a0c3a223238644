"""The covariance of the runs' latent outputs, at given hyperparameters."""

from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.models.expansion.basis import NODES
from engine.models.gp.kernels.products import contract, misfit, product
from engine.models.gp.kernels.series import tabulate
from engine.models.gp.parameters import ParameterLayout
from engine.models.gp.priors import NOISE, SCALE
from engine.models.gp.training import NODES_PER_UNIT, Training
from engine.numerics.lapack import invert

_MEAN_VARIANCE = 1.0
_MOST_CONSTANT = 100.0  # of the signal's own constant: a sum of effects needs a vast scale, which would swamp K⁻¹
_UNSEEN = 0.01  # a function is left out if all the runs together hold less of it than this share of the noise
_NUDGE = 1e-3  # of a node


class Covariance:
    """K = signal + the mean's variance + offsets + noise. The noise is at least `floor`."""

    def __init__(self, training: Training, layout: ParameterLayout, theta: Array, floor: float) -> None:
        self.training, self.layout, self.theta = training, layout, theta
        self.scale, self.offsets = np.exp(theta[SCALE]), np.exp(theta[layout.offsets])
        self._excess = max(self.scale - _MOST_CONSTANT, 0.0)
        self.added = _MEAN_VARIANCE - self._excess  # to the variance of the signal's constant
        self.noise, weights = np.exp(theta[NOISE]) + floor, np.exp(layout.log_weights(theta))
        factors = 1 + np.bincount(layout.places, weights * layout.norms, len(layout.axes))
        self._kept = weights * self.scale * factors.prod() * len(training) > _UNSEEN * self.noise
        self.weights, self.functions = weights[self._kept], layout.functions[self._kept]
        self.places, self.norms = layout.places[self._kept], layout.norms[self._kept]
        self.axes = layout.axes[self.places]
        self.starts = np.searchsorted(self.places, np.arange(len(layout.axes) + 1))
        self.positions = self._positions()
        self.values = tabulate(training.basis, self.axes, self.functions, self.positions)

    @cached_property
    def ridges(self) -> Array:
        """Each ridge's position among its nodes, as a multiple of each input's and a constant."""
        training, count = self.training, self.layout.ridges
        directions = NODES_PER_UNIT * self.theta[self.layout.directions].reshape(count, len(training.numeric))
        first, second = training.basis.tables[training.numeric, 0, :2].T
        ridges = np.zeros((count, len(training.positions) + 1))
        ridges[:, training.numeric], ridges[:, -1] = directions * (second - first), directions @ first + (NODES - 1) / 2
        return ridges

    def _positions(self) -> Array:
        own = self.training.positions
        return np.vstack([own, self.ridges[:, :-1] @ own + self.ridges[:, -1:]])

    @cached_property
    def signal(self) -> Array:
        return product(self.values, self.weights, self.starts, self.scale)

    @cached_property
    def _sharing(self) -> Array:
        return self.training.groups[:, :, None] == self.training.groups[:, None]

    def matrix(self) -> Array:
        matrix = self.signal + self.added
        for variance, shared in zip(self.offsets, self._sharing, strict=True):
            matrix += variance * shared
        matrix.flat[:: len(matrix) + 1] += self.noise
        return matrix

    @cached_property
    def inverted(self) -> tuple[Array, float]:
        """The precision matrix, and the covariance's log determinant."""
        matrix = self.matrix()
        return matrix, invert(matrix)

    @cached_property
    def _lines(self) -> Array:
        """The standardised inputs that ridges combine."""
        numeric = self.training.numeric
        return tabulate(self.training.basis, numeric, 0 * numeric, self.positions)

    def _slopes(self, own: slice) -> Array:
        """Differentiate some weighted functions by their positions."""
        nudged = tabulate(self.training.basis, self.axes[own], self.functions[own], self.positions + _NUDGE)
        return self.weights[own, None] * (nudged - self.values[own]) / _NUDGE

    def _own(self, place: int) -> slice:
        return slice(self.starts[place], self.starts[place + 1])

    def gradient(self, alpha: Array) -> Array:
        """Differentiate the normal log density of z by the hyperparameters, where `alpha` is K⁻¹z."""
        layout, first, precision = self.layout, len(self.training.inputs), self.inverted[0]
        (outer, weighted, plain), gradient = misfit(alpha, precision, self.signal), np.zeros(len(layout))
        gradient[NOISE] = 0.5 * np.exp(self.theta[NOISE]) * (alpha @ alpha - precision.trace())
        sums = [alpha @ shared @ alpha - precision.sum(where=shared) for shared in self._sharing]
        gradient[layout.offsets] = 0.5 * self.offsets * sums
        gradient[SCALE] = 0.5 * (weighted - self.scale * plain * bool(self._excess))
        of_inputs = contract(outer, self.values, self.weights, self.starts[: first + 1], self.values, True)
        of_ridges = contract(outer, self.values, self.weights, self.starts[first:], self.values, False).T
        by_function = self.weights * ((of_inputs.T + 0.5 * of_ridges) * self.values).sum(axis=1)
        gradient += layout.jacobian(self.theta)[:, self._kept] @ by_function
        turns = [(self._slopes(own) * of_ridges[own]).sum(axis=0) for own in map(self._own, self._ridge_places)]
        gradient[layout.directions] = NODES_PER_UNIT * (np.reshape(turns, (-1, len(alpha))) @ self._lines.T).ravel()
        return gradient

    @property
    def _ridge_places(self) -> range:
        return range(len(self.training.inputs), len(self.layout.axes))

    def _pulls(self, alpha: Array) -> Array:
        return contract(self.signal, self.values, self.weights, self.starts, self.values * alpha, False).T

    def changes(self, alpha: Array) -> Array:
        """Give ∂K · alpha for each hyperparameter, of which the average information is made (Gilmour et al. 1995)."""
        layout = self.layout
        changes = layout.jacobian(self.theta)[:, self._kept] @ (
            self.weights[:, None] * self.values * self._pulls(alpha)
        )
        changes[SCALE], changes[NOISE] = self.signal @ alpha, np.exp(self.theta[NOISE]) * alpha
        changes[SCALE] -= self.scale * alpha.sum() * bool(self._excess)
        changes[layout.offsets] = self.offsets[:, None] * (self._sharing @ alpha)
        turns = []
        for own in map(self._own, self._ridge_places):
            values = self.values[own]
            turn = self.signal / (1 + (self.weights[own] * values.T) @ values) * (self._slopes(own).T @ values)
            turns.append(NODES_PER_UNIT * (self._lines * (turn @ alpha) + (self._lines * alpha) @ turn))
        changes[layout.directions] = np.reshape(turns, (-1, len(alpha)))
        return changes

    def mean_slopes(self, alpha: Array) -> Array:
        """Differentiate the posterior mean by each standardised numeric input, ridges aside: (inputs, runs)."""
        training, pulls = self.training, self._pulls(alpha)
        owns = map(self._own, np.searchsorted(training.inputs, training.numeric))
        steps = np.diff(training.basis.tables[training.numeric, 0, :2])
        return np.array([(self._slopes(own) * pulls[own]).sum(axis=0) for own in owns]) / steps
