"""The posterior density of the hyperparameters, with the process itself integrated out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Array
from engine.models.expansion.tabulated import line
from engine.models.gp.bending import GRID, integrate
from engine.models.gp.covariance import Covariance
from engine.models.gp.kernels.latent import redraw
from engine.models.gp.parameters import ParameterLayout
from engine.models.gp.training import Training

_LATENT_WORK = 4e6  # multiplications in one redraw of the latent values


@dataclass(frozen=True, eq=False)
class Posterior:
    """The density at one point. `latent` holds the outputs on the scale `base`, which the waves then bend."""

    training: Training
    layout: ParameterLayout
    floor: float
    base: Array  # the scale's values at the knots
    waves: Array  # between the grid's nodes, less their means over the runs, so that bending keeps the scale's size
    theta: Array
    latent: Array
    held: Covariance | None = None  # if only the warp moves; `stretch` then does for the covariance's size
    stretch: float = 0.0

    @property
    def point(self) -> Array:
        """The values that move."""
        return np.append(self.stretch, self.theta[self.layout.bends]) if self.held else self.theta

    def at(self, point: Array) -> Self:
        if self.held:
            return replace(self, stretch=point[0], theta=np.append(self.theta[: self.layout.bends.start], point[1:]))
        return replace(self, theta=point)

    @cached_property
    def covariance(self) -> Covariance:
        return self.held or Covariance(self.training, self.layout, self.theta, self.floor)

    @cached_property
    def _bends(self) -> Array:
        return np.append(self.stretch, self.theta[self.layout.bends])

    @cached_property
    def log_slopes(self) -> Array:
        """The warp's, between the nodes of the grid."""
        return self._bends @ self.waves

    @cached_property
    def bent(self) -> Array:
        """Where the warp takes the nodes of the grid."""
        return integrate(np.exp(self.log_slopes))

    @cached_property
    def _segments(self) -> tuple[Array, Array]:
        """The stretch of the grid that holds each run, or is nearest to it, and how far along that it lies."""
        places = (self.latent - GRID[0]) / (GRID[1] - GRID[0])
        segments = np.clip(places.astype(int), 0, len(GRID) - 2)
        return segments, places - segments

    def _at_runs(self, values: Array) -> Array:
        segments, fractions = self._segments
        return values[..., segments] * (1 - fractions) + values[..., segments + 1] * fractions

    @cached_property
    def z(self) -> Array:
        return self._at_runs(self.bent)

    @cached_property
    def alpha(self) -> Array:
        return self.covariance.inverted[0] @ self.z

    @cached_property
    def _waves_at_runs(self) -> Array:
        """Each wave's part in the warp's log slope at each run."""
        return self.waves[:, self._segments[0]]

    @cached_property
    def log_likelihood(self) -> float:
        """The log density of the latent values; minus infinity where rounding defeats the covariance."""
        with np.errstate(all="ignore"):
            try:
                normal = self.z @ self.alpha + self.covariance.inverted[1] + len(self.z) * np.log(2 * np.pi)
            except np.linalg.LinAlgError:
                return -np.inf
            value = float(self._bends @ self._waves_at_runs.sum(axis=1) - 0.5 * normal)
        return value if np.isfinite(value) else -np.inf

    @cached_property
    def _prior(self) -> tuple[float, Array, Array]:
        return self.layout.log_prior(self.theta)

    @property
    def log_density(self) -> float:
        return self.log_likelihood + self._prior[0] - 0.5 * self.stretch**2

    @cached_property
    def _warp_changes(self) -> Array:
        return self._at_runs(integrate(self.waves * np.exp(self.log_slopes)))

    @cached_property
    def gradient(self) -> Array:
        bends, gradient = self.layout.bends, self._prior[1].copy()
        of_warp = self._waves_at_runs.sum(axis=1) - self._warp_changes @ self.alpha
        gradient[bends] += of_warp[1:]
        return (
            np.append(of_warp[0] - self.stretch, gradient[bends])
            if self.held
            else gradient + self.covariance.gradient(self.alpha)
        )

    @cached_property
    def information(self) -> Array:
        """A positive definite stand-in for minus the Hessian."""
        bends, precision, jacobian = self.layout.bends, self.covariance.inverted[0], self._waves_at_runs
        if self.held:
            prior = np.diag(np.append(1, self._prior[2].diagonal()[bends]))
            return self._warp_changes @ precision @ self._warp_changes.T + jacobian @ jacobian.T + prior
        changes = -0.5 * self.covariance.changes(self.alpha)
        changes[bends] = self._warp_changes[1:]
        information = changes @ precision @ changes.T
        information[: bends.start, : bends.start] *= 2
        information[bends, bends] += jacobian[1:] @ jacobian[1:].T
        return (information + information.T) / 2 + self._prior[2]

    @property
    def evidence(self) -> float:
        """The log of the density's integral, by Laplace's approximation."""
        return self.log_density - 0.5 * np.linalg.slogdet(self.information)[1]

    def imputed(self, rng: np.random.Generator) -> Self:
        """Draw anew the latent values of outputs that are intervals."""
        if not len(rows := np.flatnonzero(self.training.is_interval)):
            return self
        z, latent, sweeps = self.z[rows], self.latent.copy(), int(np.clip(_LATENT_WORK / len(rows) ** 2, 2, 40))
        low, high = line(self.training.bounds(self.base), GRID, self.bent)
        redraw(self.covariance.inverted[0][np.ix_(rows, rows)], self.alpha[rows], z, low, high, sweeps, rng)
        latent[rows] = line(z, self.bent, GRID)
        return self.with_outputs(latent=latent)

    def with_outputs(self, **changes: Array) -> Self:
        """Change what the covariance does not depend on, and keep the work that went into it."""
        changed = replace(self, **changes)  # type: ignore[arg-type]
        vars(changed)["covariance"] = self.covariance
        return changed
