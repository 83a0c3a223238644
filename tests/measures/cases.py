import numpy as np

from engine.jobs import finish
from engine.measures.direct.analysis import analyse_direct
from engine.measures.request import Request
from engine.runs.sample import Sample
from engine.runs.table import Column


def ishigami(x):
    return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2


def base_case(seed=0, points=500, replicates=1):
    """y = 2·x1 + x2 + 0.3·noise, with x3 unused."""
    rng = np.random.default_rng(seed)
    x = np.repeat(rng.random((points, 3)), replicates, axis=0)
    return x, 2 * x[:, 0] + x[:, 1] + 0.3 * rng.standard_normal(len(x))


def column(name, values, category=False):
    values = np.asarray(values, dtype=float)
    levels = np.unique(values)
    if category:
        return Column(name, values, kind="category", levels=tuple(map(str, levels)))
    return Column(name, values, kind="discrete" if len(levels) <= 12 else "continuous")


def sample_of(x, y, categories=(), classes=False, **fields):
    inputs = tuple(column(f"x{j + 1}", values, j in categories) for j, values in enumerate(x.T))
    return Sample(inputs, column("y", y, classes), np.unique(x, axis=0, return_inverse=True)[1], **fields)


def analysed(x, y, categories=(), classes=False, seed=0, **request):
    return finish(analyse_direct(sample_of(x, y, categories, classes), Request(**request), seed))


def values(result, key):
    return np.array([item.measures[key].estimate for item in result.inputs], dtype=float)


def verdicts(result):
    return [item.verdict for item in result.inputs]


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high
