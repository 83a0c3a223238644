"""A chance of 1 in 1,000 from 300 runs, against a Gaussian process with constant noise.

    python benchmarks/rare_chances.py [SEEDS]

Errors are root mean squares of the natural logarithm. Both sides' chances count as at least one in a million.
Exit status 0 means that the intervals cover 90% of the time, and that our error is under half the peer's.
"""

import sys
import warnings

import numpy as np
from noisy_tails import SIMULATORS
from scipy.special import ndtr
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from threadpoolctl import threadpool_limits

import stochsense

RUNS, CHANCE, LEAST = 300, 1e-3, 1e-6


def peer(simulator, runs, value):
    """Average the process's predictive chance over 40,000 points of the inputs."""
    *x, y = runs.values()
    points = np.array(list(simulator.runs(40_000, np.random.default_rng(1)).values())[:-1])
    centre, spread = np.mean(x, axis=1), np.std(x, axis=1)
    kernel = ConstantKernel() * Matern(np.full(len(x), 2.0), (0.1, 1e3), nu=2.5) + WhiteKernel(0.3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), threadpool_limits(1):
        process = GaussianProcessRegressor(kernel, normalize_y=True).fit((np.transpose(x) - centre) / spread, y)
        mean, sd = process.predict((points.T - centre) / spread, return_std=True)
    return ndtr((mean - value) / sd * (1 if simulator.side == ">" else -1)).mean()


def score(name, seeds):
    simulator, found = SIMULATORS[name], []
    value, truth = simulator.limit(CHANCE)
    for seed in range(seeds):
        runs = simulator.runs(RUNS, np.random.default_rng([1, seed]))
        asked = stochsense.ask(simulator.analysed(runs, seed), limits=f"y {simulator.side} {value}")
        chance = asked.result.outputs[0].limits[0].chance
        found.append((chance.estimate, peer(simulator, runs, value), chance.low, chance.high))
    *errors, low, high = np.log(np.maximum(found, LEAST) / truth).T
    ours, theirs = np.sqrt(np.mean(np.square(errors), axis=1))
    covered, span = np.mean((low <= 0) & (high >= 0)), np.exp(np.median(high - low))
    print(
        f"{name:15} error {ours:.2f}, peer {theirs:.2f}; coverage {covered:.0%}; high over low {span:.0f}", flush=True
    )
    return ours, theirs, covered


if __name__ == "__main__":
    ours, theirs, covered = np.transpose([score(name, int(sys.argv[1]) if sys.argv[1:] else 6) for name in SIMULATORS])
    ratio, pooled = np.exp(np.log(ours / theirs).mean()), np.linalg.norm(ours) / np.linalg.norm(theirs)
    print(f"Error over the peer's: {ratio:.2f} (geometric mean), {pooled:.2f} (pooled). Coverage {covered.mean():.0%}.")
    sys.exit(int(max(ratio, pooled) >= 0.5 or covered.mean() < 0.9))
