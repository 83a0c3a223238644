"""Geweke's (2004) joint-distribution test.

A chain that alternates one sweep with a redraw of the data has the prior as its stationary law. So the mean of
any statistic along it must match the mean over independent prior draws.
"""

import numpy as np


def batch_means(chain, batches=50):
    """The mean of each column of a correlated series, (steps, statistics), and its standard error."""
    chain = np.asarray(chain, dtype=float)
    means = chain[len(chain) % batches :].reshape(batches, -1, chain.shape[1]).mean(axis=1)
    return means.mean(axis=0), means.std(axis=0, ddof=1) / np.sqrt(batches)


def z_scores(chain, expected, error=0.0):
    """How many standard errors each column's mean lies from `expected`, itself known to within `error`."""
    mean, own_error = batch_means(chain)
    return (mean - expected) / np.hypot(own_error, error)


def z_scores_against(chain, prior_draws):
    """`z_scores` against the same statistics of independent draws from the prior."""
    draws = np.asarray(prior_draws, dtype=float)
    return z_scores(chain, draws.mean(axis=0), draws.std(axis=0, ddof=1) / np.sqrt(len(draws)))
