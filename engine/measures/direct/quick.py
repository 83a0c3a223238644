"""A first ranking of the inputs, fast enough to show as soon as an output is chosen."""

import numpy as np
from scipy.special import polygamma

from engine.measures.direct.coordinates import input_coordinates, output_coordinates
from engine.measures.direct.design import FEWEST_UNITS, arrange
from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.interval import UNDEFINED, bounded, margin, standard_error, unbounded, with_floor
from engine.measures.ksg import local_information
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
    layers = output_coordinates(design, rng)
    k = min(_NEIGHBOURS, design.units // 4)
    floor = 1.645 * float(np.sqrt(polygamma(1, k) / design.units))  # a run's term has this variance without a link

    def estimate(index: int) -> Estimate:
        x = input_coordinates(design, [index], rng)
        terms = np.mean([local_information(x, y, k) for y in layers], axis=0)
        value, reach = terms.mean(), margin(standard_error(terms), design.units - 1)
        found = with_floor(bounded(value, value - reach, max(value, 0) + reach), floor)
        return unbounded(found) if fixes_output(design, index) else found

    return tuple(map(estimate, range(len(sample.inputs))))
