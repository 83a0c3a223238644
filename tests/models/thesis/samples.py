import numpy as np

from engine.runs.sample import Sample
from engine.runs.table import Column


def sample_of(x, y, categories=()):
    columns = tuple(
        Column(f"x{k}", values, kind="category" if k in categories else "continuous")
        for k, values in enumerate(np.reshape(x, (len(y), -1)).T.astype(float))
    )
    return Sample(columns, Column("y", np.asarray(y, dtype=float), "output"), np.arange(len(y)))


def mixture_sample(runs, seed):
    """The thesis's example 2.47."""
    rng = np.random.default_rng(seed)
    x = rng.random(runs)
    first = rng.random(runs) < np.exp(-30 * x**6)
    return sample_of(x, np.where(first, rng.normal(2 * x, np.sqrt(0.005)), rng.normal(x**4, 0.2)))
