"""Runs that are aimed at a limit, against twice as many random ones.

    python benchmarks/aimed_batches.py [SEEDS]

Each study begins with 100 random runs. One goes on with two aimed batches of 50, to 200 in all; the other with 300
random runs, to 400. The limit's chance is 1 in 100. Exit status 0 means that the first is as precise as the second.
"""

import sys

import numpy as np
from noisy_tails import SIMULATORS

import stochsense
from stochsense import Column, Table

CASES = "weibull life", "gumbel peak", "fanning normal", "counts", "even noise"
FIRST, BATCH, BATCHES, CHANCE = 100, 50, 2, 0.01


def aimed(simulator, runs, condition, seed):
    rng, analysis = np.random.default_rng([2, seed]), simulator.analysed(runs, seed)
    for _ in range(BATCHES):
        batch = stochsense.finish(stochsense.proposing(analysis, BATCH, seed=seed, limit=condition))
        y = simulator.output(rng, *(batch[name].values for name in simulator.declared.marginals))
        made = Table((*batch.columns, Column("y", y.astype(float), "output")))
        analysis = simulator.analysed(stochsense.finish(stochsense.appending_table(analysis.study.table, made)), seed)
    return analysis


def score(name, seeds):
    simulator, found = SIMULATORS[name], []
    value, truth = simulator.limit(CHANCE)
    condition = f"y {simulator.side} {value}"
    for seed in range(seeds):
        runs = simulator.runs(2 * (FIRST + BATCHES * BATCH), np.random.default_rng([3, seed]))
        first = {column: values[:FIRST] for column, values in runs.items()}
        for analysis in aimed(simulator, first, condition, seed), simulator.analysed(runs, seed):
            chance = stochsense.ask(analysis, limits=condition).result.outputs[0].limits[0].chance
            found.append((chance.estimate, chance.low, chance.high))
    errors, low, high = np.log(np.reshape(found, (seeds, 2, 3)) / truth).T
    widths, errors = np.mean(high - low, axis=1), np.sqrt(np.mean(errors**2, axis=1))
    covered = np.mean((low[0] <= 0) & (high[0] >= 0))
    print(
        f"{name:15} widths in logarithm {widths.round(2)}, errors {errors.round(2)}, coverage {covered:.0%}", flush=True
    )
    return widths[0] / widths[1], errors[0] / errors[1], covered


if __name__ == "__main__":
    widths, errors, covered = np.transpose([score(name, int(sys.argv[1]) if sys.argv[1:] else 4) for name in CASES])
    width, error = np.exp(np.log([widths, errors]).mean(axis=1))
    print(f"Aimed over twice as many random: width {width:.2f}, error {error:.2f}. Coverage {covered.mean():.0%}.")
    sys.exit(int(width > 1))
