"""Finds the posterior's mode: the scale, the ridges and the hyperparameters around which the chains move."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.jobs import in_parallel
from engine.models.expansion.warps import Candidates
from engine.models.gp.bending import MIDDLES, waves
from engine.models.gp.parameters import ParameterLayout
from engine.models.gp.posterior import Posterior
from engine.models.gp.priors import DECAY, NOISE, SCALE, ProcessPriors, bend_spreads
from engine.models.gp.training import Training

_LONGEST_STEP = 0.6  # in prior standard deviations
_SETTLED = 0.1  # a gain in log density
_IMPUTATIONS = 5
_TRIAL_STEPS = 8
_GOOD_ENOUGH = 2e-4  # of the variance: explaining it would change no measure


class Mode(NamedTuple):
    warp: int  # among the candidates
    posterior: Posterior


def climb(posterior: Posterior, steps: int, rng: np.random.Generator | None = None) -> Posterior:
    """Climb by damped Newton steps. With `rng`, intervals' latent values are drawn anew before each of the first."""
    damping, limits = 1.0, _LONGEST_STEP * np.maximum(posterior.layout.spreads, 0.3)
    for step in range(steps):
        if imputing := bool(rng and step < _IMPUTATIONS and posterior.training.is_interval.any()):
            assert rng
            posterior = posterior.imputed(rng)
        for _ in range(6):
            information = posterior.information + np.diag(damping / limits**2)
            move = np.linalg.solve(information, posterior.gradient)
            trial = posterior.at(posterior.theta + move / max(1, abs(move / limits).max()))
            if (gain := trial.log_density - posterior.log_density) > 0:
                break
            damping = 5 * max(damping, 0.2)
        else:
            break
        posterior, damping = trial, damping / 3
        if gain < _SETTLED and not imputing:
            break
    return posterior


@dataclass(frozen=True, eq=False)
class Search:
    priors: ProcessPriors
    warps: Candidates
    floor: float

    @cached_property
    def waves(self) -> Array:
        return waves(MIDDLES, len(bend_spreads(self.priors)))

    def centres(self, warp: int) -> Array:
        """Give the waves' means over the runs on this scale; the constant is not centred."""
        return np.append(0, waves(self.warps.quantiles(warp), len(self.waves) - 1)[1:].mean(axis=1))

    def posterior(self, training: Training, warp: int, ridges: int, theta: Array | None = None) -> Posterior:
        layout, base = ParameterLayout(training, self.priors, ridges), self.warps.values[warp]
        latent = training.latent(base)
        centred = self.waves - self.centres(warp)[:, None]
        return Posterior(training, layout, self.floor, base, centred, layout.means if theta is None else theta, latent)

    def moved(self, mode: Mode, training: Training, steps: int) -> Mode:
        """Follow a mode to other runs."""
        posterior = self.posterior(training, mode.warp, mode.posterior.layout.ridges, mode.posterior.theta)
        return Mode(mode.warp, climb(posterior, steps, np.random.default_rng(0)))

    def modes(self, training: Training, hinted: Array | None = None) -> Iterator[Mode]:
        """Give better and better modes. `hinted` inputs are taken to act together, and not smoothly."""
        warp = self.warps.most_normal() if hinted is None else 0
        start = self.posterior(training, warp, 0)
        mode = Mode(warp, climb(start.at(_first_guess(start.layout, hinted)), 12, np.random.default_rng(0)))
        yield mode
        yield (mode := self.rescaled(mode))
        for _ in range(min(self.priors.most_ridges, len(training.numeric) - 1)):
            if _misfit(mode.posterior) < _GOOD_ENOUGH:
                break
            if (wider := _with_ridge(mode.posterior)).evidence < mode.posterior.evidence + 1:
                break
            yield (mode := Mode(mode.warp, wider))
        if mode.posterior.layout.ridges:
            yield self.rescaled(mode)

    def rescaled(self, mode: Mode) -> Mode:
        """Take the scale that suits the present covariance best when it is not bent, if that is no worse."""
        now, rng = mode.posterior, np.random.default_rng(0)
        training, warps = now.training, self.warps.on(now.training.rows)
        segments, values = training.segments, self.warps.values
        fractions, widths = training.fractions.copy(), np.diff(now.base)[segments]
        np.divide(now.latent - now.base[segments], widths, out=fractions, where=training.is_interval & (widths > 0))
        z = values[:, segments] + fractions * np.diff(values)[:, segments]
        terms = warps.log_jacobians + np.log(warps.shares)
        squares = ((z @ now.covariance.inverted[0]) * z).sum(axis=1)
        rivals = [Mode(mode.warp, climb(now, 30, rng))]
        if (best := int(np.argmax(terms - 0.5 * len(training) * np.log(squares)))) != mode.warp:
            theta = now.theta.copy()
            theta[now.layout.bends] = 0
            theta[[SCALE, NOISE]] += np.log(squares[best] / len(training))
            start = replace(self.posterior(training, best, now.layout.ridges, theta), latent=z[best])
            rivals.append(Mode(best, climb(start, 30, rng)))
        return max(rivals, key=self.evidence)

    def log_jacobian(self, warp: int, training: Training) -> float:
        """Give what makes a density on this scale comparable with those on others."""
        return float(self.warps.log_jacobian(training.rows, warp))

    def evidence(self, mode: Mode) -> float:
        return mode.posterior.evidence + self.log_jacobian(mode.warp, mode.posterior.training)


def _first_guess(layout: ParameterLayout, hinted: Array | None) -> Array:
    theta = layout.means.copy()
    theta[NOISE], theta[layout.offsets], theta[layout.sizes] = -2.5, -4, np.log(0.5 / max(len(layout.axes), 2))
    if hinted is not None:
        among = np.isin(layout.axes, hinted)
        theta[layout.sizes], theta[DECAY] = np.where(among, 0, -3), np.log(0.5)
        theta[SCALE] = -np.log1p(np.bincount(layout.places, np.exp(layout.log_weights(theta)))).sum()
    return theta


def _misfit(now: Posterior) -> float:
    """Give the share of the variance that predicting each run from the others leaves."""
    return float(np.mean((now.alpha / now.covariance.inverted[0].diagonal()) ** 2) / now.z.var())


def _with_ridge(now: Posterior) -> Posterior:
    """Try a ridge along the mean slope, and along each of the directions in which the slope varies most."""
    slopes = now.covariance.mean_slopes(now.alpha)
    directions = [slopes.mean(axis=1), *np.linalg.eigh(np.cov(slopes))[1].T[:-3:-1]]
    layout = ParameterLayout(now.training, now.layout.priors, now.layout.ridges + 1)

    def attempt(direction: Array) -> Posterior:
        theta = now.layout.extended(now.theta, direction / (np.linalg.norm(direction) or 1), -3.0)
        return climb(replace(now, layout=layout, theta=theta), _TRIAL_STEPS)

    return climb(max(in_parallel(attempt, directions), key=lambda each: each.log_density), 20)
