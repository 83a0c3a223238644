"""Ten noisy simulators whose tails differ, each with the limit that it passes once in 1,000 runs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import stochsense
from stochsense.distributions import Declared, LogNormal, Normal, Uniform

UNIT, STANDARD, SCATTER = Uniform(low=0, high=1), Normal(mean=0, sd=1), LogNormal(median=1, log_sd=0.2)


class Simulator(NamedTuple):
    laws: tuple
    output: Callable  # of a generator and the inputs
    side: str = ">"

    @property
    def declared(self):
        return Declared(marginals={f"x{j}": law for j, law in enumerate(self.laws)})

    def runs(self, count, rng):
        x = [law.quantile(rng.random(count)) for law in self.laws]
        return dict(zip(self.declared.marginals, x, strict=True)) | {"y": self.output(rng, *x).astype(float)}

    def limit(self, chance):
        """Give the limit, and its exact chance, from four million runs."""
        y = self.runs(4_000_000, np.random.default_rng(0))["y"]
        value = float(np.quantile(y, 1 - chance if self.side == ">" else chance))
        return value, float(np.mean(y > value if self.side == ">" else y < value))

    def analysed(self, runs, seed):
        return stochsense.analyze(runs, "y", distributions=self.declared, seed=seed)


def _counts(rng, a, b, c):
    return rng.poisson(np.exp(1 + 1.2 * a + 0.8 * b * c) * rng.gamma(8, 1 / 8, len(a)))


def _two_regimes(rng, a, b, c):
    return a + b + 0.3 * rng.standard_normal(len(a)) * np.where(rng.random(len(a)) < 0.15 * c, 4, 1)


SIMULATORS = {
    "weibull life": Simulator(
        (SCATTER, SCATTER, STANDARD, UNIT),
        lambda rng, s, k, t, _: k / s**3 * np.exp(0.1 * t) * rng.weibull(4, len(s)),
        "<",
    ),
    "gumbel peak": Simulator(
        (UNIT,) * 4, lambda rng, a, b, c, _: 3 * a + 2 * b**2 + (0.3 + 0.6 * c) * rng.gumbel(size=len(a))
    ),
    "student": Simulator((UNIT,) * 3, lambda rng, a, b, c: np.sin(3 * a) + b * c + 0.2 * rng.standard_t(4, len(a))),
    "waiting time": Simulator((UNIT,) * 3, lambda rng, a, b, _: (1 + b) / (1.3 - a) * rng.exponential(size=len(a))),
    "fanning normal": Simulator(
        (STANDARD,) * 4, lambda rng, a, b, c, _: a + 0.5 * b + np.exp(0.5 * c) * rng.standard_normal(len(a))
    ),
    "bounded share": Simulator((UNIT,) * 3, lambda rng, a, b, c: rng.beta(2 + 6 * a * b, 5 + 4 * c)),
    "counts": Simulator((UNIT,) * 3, _counts),
    "two regimes": Simulator((UNIT,) * 3, _two_regimes),
    "pareto loss": Simulator((SCATTER, UNIT, UNIT), lambda rng, a, b, _: a * (1 + b) * (1 + rng.pareto(4, len(a)))),
    "even noise": Simulator(
        (STANDARD,) * 3, lambda rng, a, b, c: a + 0.2 * b**2 + 0.3 * a * c + rng.uniform(-1, 1, len(a))
    ),
}
