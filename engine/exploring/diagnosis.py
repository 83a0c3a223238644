"""How far chains have converged, at any moment of a fit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.fitting.convergence import diagnose


class Convergence(NamedTuple):
    """NaN where the draws are constant or too few."""

    rhat: float
    ess: float


def converging(traces: Mapping[str, Sequence[Array]], first: int, kept: int) -> dict[str, Convergence]:
    """For each quantity, from the last `kept` steps that every chain has reached, leaving out the `first` ones."""
    found = {}
    for name, chains in traces.items():
        reached = min(map(len, chains))
        draws = np.array([chain[max(first, reached - kept) : reached] for chain in chains])
        rhat, ess, _ = diagnose(draws[..., None])
        found[name] = Convergence(float(rhat[0]), float(ess[0]))
    return found
