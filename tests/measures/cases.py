import numpy as np

from engine.jobs import finish
from engine.measures.request import Request
from engine.runs.sample import Sample
from engine.runs.table import Column


def ishigami(x):
    return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2
