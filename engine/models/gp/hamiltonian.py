"""Hamiltonian Monte Carlo (Neal 2011), with the posterior's mean information as the mass matrix."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.models.gp.posterior import Posterior

FIRST_STEP = 0.35
_LENGTH, _MOST_LEAPS = 2.2, 7  # of a trajectory, in posterior standard deviations and in steps
_ACCEPTANCE = 0.75


class Tuning(NamedTuple):
    information: Array
    step: Array
    moves: Array  # from which it was learned

    @property
    def leaps(self) -> int:
        return min(round(_LENGTH / float(self.step)), _MOST_LEAPS)

    def scatter(self) -> Array:
        """Give the matrix that turns standard normal values into ones with the information as their precision."""
        return np.linalg.inv(np.linalg.cholesky(self.information)).T.copy()

    def learned(self, now: Posterior, chance: float) -> Tuning:
        """Adapt to one more move, ever more gently."""
        information = self.information + (now.information - self.information) / min(self.moves + 3, 12)
        step = self.step * np.exp((chance - _ACCEPTANCE) * (self.moves + 2) ** -0.5)
        return Tuning(information, np.array(min(step, 1.0)), np.array(self.moves + 1))


def move(start: Posterior, tuning: Tuning, rng: np.random.Generator) -> tuple[Posterior, float]:
    """Follow one trajectory. Give the next state, and the chance that the trajectory had of being accepted."""
    scatter = tuning.scatter()
    momentum, step, threshold = rng.standard_normal(len(scatter)), tuning.step * rng.uniform(0.6, 1.3), rng.random()
    energy, now = momentum @ momentum / 2 - start.log_density, start
    for _ in range(tuning.leaps):
        momentum = momentum + step / 2 * now.gradient @ scatter
        now = now.at(now.point + step * scatter @ momentum)
        if not -now.log_density < energy + 1000:  # it has diverged
            return start, 0.0
        momentum = momentum + step / 2 * now.gradient @ scatter
    chance = float(np.nan_to_num(np.exp(np.minimum(energy + now.log_density - momentum @ momentum / 2, 0))))
    return now if threshold < chance else start, chance
