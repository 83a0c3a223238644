"""Runs that are aimed at a limit, against twice as many random ones.

    python benchmarks/aimed_batches.py [SEEDS]

Each study begins with 100 random runs, and its limit has a chance of 1 in 100. Two aimed batches of 50 follow. They are
compared with 200 further random runs, and with 300, which doubles the whole study. Exit status 0 means that the aimed
runs give intervals as narrow as the 200 do.
"""

import sys

import numpy as np
from noisy_tails import SIMULATORS

import stochsense
from stochsense import Column, Table

CASES = "weibull life", "gumbel peak", "fanning normal", "counts", "even noise"
FIRST, BATCH, BATCHES, CHANCE = 100, 50, 2, 0.01
RANDOM = FIRST + 2 * BATCHES * BATCH, 2 * (FIRST + BATCHES * BATCH)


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
        runs = simulator.runs(max(RANDOM), np.random.default_rng([3, seed]))
        first, *longer = ({column: values[:count] for column, values in runs.items()} for count in (FIRST, *RANDOM))
        for analysis in aimed(simulator, first, condition, seed), *(simulator.analysed(each, seed) for each in longer):
            chance = stochsense.ask(analysis, limits=condition).result.outputs[0].limits[0].chance
            found.append((chance.estimate, chance.low, chance.high))
    errors, low, high = np.log(np.reshape(found, (seeds, 3, 3)) / truth).T
    widths, errors = np.mean(high - low, axis=1), np.sqrt(np.mean(errors**2, axis=1))
    covered = np.mean((low[0] <= 0) & (high[0] >= 0))
    print(
        f"{name:15} widths in logarithm {widths.round(2)}, errors {errors.round(2)}, coverage {covered:.0%}", flush=True
    )
    return widths[0] / widths[1:], errors[0] / errors[1:], [covered] * len(RANDOM)


if __name__ == "__main__":
    found = np.array([score(name, int(sys.argv[1]) if sys.argv[1:] else 3) for name in CASES])
    widths, errors = np.exp(np.log(found[:, :2]).mean(axis=0))
    for count, width, error in zip(RANDOM, widths, errors, strict=True):
        print(f"Aimed over {count} random runs in all: width {width:.2f}, error {error:.2f}.")
    print(f"Coverage {found[:, 2].mean():.0%}.")
    sys.exit(int(widths[0] > 1))
