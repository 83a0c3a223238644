import numpy as np

from engine.inputs.declared import Declared
from engine.inputs.distribution import input_distribution
from engine.runs.sample import Sample
from engine.runs.table import Column


def sample_of(x, categories=()):
    """Inputs x1, x2, ...; the columns in `categories` hold codes of the levels a, b, c, ..."""
    columns = [
        Column(f"x{j + 1}", values, kind="category", levels=tuple("abcdefgh"[: int(values.max()) + 1]))
        if j in categories
        else Column(f"x{j + 1}", values)
        for j, values in enumerate(np.asarray(x, float).T)
    ]
    points = np.unique(x, axis=0, return_inverse=True)[1]
    return Sample(tuple(columns), Column("y", np.zeros(len(x)), "output"), points)


def recognised(x, categories=(), **declared):
    return input_distribution(sample_of(x, categories), Declared(**declared))
