"""A dependent density regression in PyMC, sampled by nutpie: probit stick-breaking over 20 regression lines.

Reads x and y from one .npy file, and writes the log-likelihood (chains, draws) to another.
"""

import sys

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt

LINES = 20
x, y = ((column - column.mean()) / column.std() for column in np.load(sys.argv[1]))

with pm.Model() as model:
    gates = pm.Normal("gates", 0, 5, shape=(2, LINES - 1))
    breaks = pm.math.invprobit(gates[0] + gates[1] * x[:, None])
    ones = pt.ones((len(x), 1))
    weights = pt.concatenate([breaks, ones], 1) * pt.concatenate([ones, pt.cumprod(1 - breaks, 1)], 1)
    lines, precisions = pm.Normal("lines", 0, 10, shape=(2, LINES)), pm.Gamma("precisions", 1, 1, shape=LINES)
    means = lines[0] + lines[1] * x[:, None]
    pm.NormalMixture("y", weights, means, tau=precisions, observed=y)
    pm.Deterministic("log_likelihood", pm.logp(pm.NormalMixture.dist(weights, means, tau=precisions), y).sum())

trace = nutpie.sample(nutpie.compile_pymc_model(model), draws=200, tune=200, chains=2, seed=0, progress_bar=False)
np.save(sys.argv[2], trace.posterior["log_likelihood"].values)
