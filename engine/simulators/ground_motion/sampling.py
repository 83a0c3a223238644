"""Drawing a motion's parameters for a scenario, freely or with some of them given (Huoh 2013, Eqs. 5.12 and 5.15)."""

import numpy as np
from numpy.random import Generator

from engine.arrays import Array, Arrays
from engine.errors import InputError
from engine.simulators.ground_motion.calibration import correlation_matrix
from engine.simulators.ground_motion.marginal import score_of, value_at
from engine.simulators.ground_motion.settings import GroundMotion

MOST_REDRAWS = 2000


class ParameterLaw:
    """The multivariate normal law of the normal scores, for motions with or without a pulse."""

    def __init__(self, settings: GroundMotion, pulse: bool) -> None:
        regressions = settings.coefficients.regressions(pulse)
        self.names = [regression.name for regression in regressions]
        self.marginals = {regression.name: regression.marginal for regression in regressions}
        self.mean = np.array([settings.scenario.weigh(regression.mean) for regression in regressions])
        self.sd = np.array([regression.sd for regression in regressions])
        self.correlation = correlation_matrix(regressions)
        self._reject_outliers = settings.reject_outliers
        self._reject_early = pulse and settings.reject_early_pulses

    def draw(self, count: int, random: Generator, given: Arrays | None = None) -> Arrays:
        """`count` values of every parameter. Those not `given` follow their conditional law."""
        given = given or {}
        known = [self.names.index(name) for name in given]
        free = [index for index in range(len(self.names)) if index not in known]
        # With the known parameters first, one Cholesky factor holds both the regression and the Schur complement.
        factor = np.linalg.cholesky(self.correlation[np.ix_(known + free, known + free)])
        head, slope = np.vsplit(factor[:, : len(known)], [len(known)])
        spread = factor[len(known) :, len(known) :]
        residuals = np.empty((len(self.names), count))
        for index, (name, values) in zip(known, given.items(), strict=True):
            residuals[index] = (score_of(self.marginals[name], values) - self.mean[index]) / self.sd[index]
        centre = slope @ np.linalg.solve(head, residuals[known])

        waiting = np.arange(count)
        for _ in range(MOST_REDRAWS):
            drawn = centre[:, waiting] + spread @ random.standard_normal((len(free), len(waiting)))
            residuals[np.ix_(np.array(free, int), waiting)] = drawn
            waiting = waiting[self._rejected(residuals[:, waiting], free)]
            if not len(waiting):
                return {name: self._values(name, residuals) for name in self.names} | given
        raise InputError("Nearly every draw is rejected here. Switch off the redrawing of outliers and early pulses.")

    def _values(self, name: str, residuals: Array) -> Array:
        index = self.names.index(name)
        return value_at(self.marginals[name], self.mean[index] + self.sd[index] * residuals[index])

    def _rejected(self, residuals: Array, free: list[int]) -> Array:
        rejected = self._reject_outliers & (np.abs(residuals[free]).max(axis=0, initial=0) > 2)
        if self._reject_early:
            middle, gamma, period = (self._values(name, residuals) for name in ("D0_max_p", "gamma", "Tp"))
            rejected |= middle < gamma * period / 2
        return rejected
