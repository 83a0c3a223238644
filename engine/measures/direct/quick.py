"""A first ranking of the inputs, fast enough to show as soon as an output is chosen."""

import numpy as np

from engine.measures.direct.coordinates import of_input, of_output
from engine.measures.direct.design import FEWEST_UNITS, arrange
from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.information import most_neighbours, terms_at
from engine.measures.direct.interval import UNDEFINED, unbounded, with_floor
from engine.result import Estimate
from engine.runs.sample import Sample

MOST_RUNS = 5000
_NEIGHBOURS = 5


def quick_mi(sample: Sample, seed: int = 0) -> tuple[Estimate, ...]:
    """Each input's MI by KSG on ranks, with a rough 95% interval and noise floor, from at most `MOST_RUNS` runs.

    Undefined with fewer than `FEWEST_UNITS` design points.
    """
    rng = np.random.default_rng(seed)
    design = arrange(sample, rng).at_most(MOST_RUNS)
    if design.units < FEWEST_UNITS:
        return (UNDEFINED,) * len(sample.inputs)
    y = of_output(design, rng)

    def estimate(index: int) -> Estimate:
        x = of_input(design, index, rng)
        k = min(_NEIGHBOURS, most_neighbours(x, y))
        floor = 2 / np.sqrt(k * design.units)  # without a link, the estimate's spread is about 1.2/√(k·units)
        found = with_floor(terms_at(k, x, y).estimate(), floor)
        return unbounded(found) if fixes_output(design, index) else found

    return tuple(map(estimate, range(len(sample.inputs))))
