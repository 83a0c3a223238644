"""A first ranking of the inputs, fast enough to show as soon as an output is chosen."""

from functools import cache
from itertools import starmap

import numpy as np

from engine.measures.direct.coordinates import Coordinates, of_input, of_output
from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.information import information, most_information, most_neighbours, terms_at
from engine.measures.direct.interval import UNDEFINED, unbounded, with_floor
from engine.measures.direct.panel import FEWEST_UNITS, Panel, arrange_each, evenly_spread
from engine.result import Estimate
from engine.runs.sample import Sample

MOST_RUNS = 5000
_NEIGHBOURS = 5


def quick_mi(sample: Sample, seed: int = 0) -> tuple[Estimate, ...]:
    """Each input's MI by KSG on ranks, with a rough 95% interval and noise floor, from at most `MOST_RUNS` runs.

    Undefined for an input with fewer than `FEWEST_UNITS` independent draws.
    """
    rng = np.random.default_rng(seed)

    @cache
    def output_on(whole: Panel) -> tuple[Panel, Coordinates]:
        panel = whole.at_most(MOST_RUNS)
        return panel, of_output(panel, rng)

    def estimate(index: int, whole: Panel) -> Estimate:
        if whole.units < FEWEST_UNITS:
            return UNDEFINED
        panel, y = output_on(whole)
        x = of_input(panel, index, rng)
        terms = information(x, y) if x.even else terms_at(min(_NEIGHBOURS, most_neighbours(x, y)), x, y)
        floor = terms.blur + 2 / np.sqrt(terms.k * panel.units)  # an inert input's spread is 1.2/√(k·units)
        most = min(most_information(panel.x(index)), most_information(panel.y))
        found = with_floor(terms.estimate(most), floor)
        return unbounded(found) if fixes_output(panel, index) else found

    return tuple(starmap(estimate, enumerate(arrange_each(evenly_spread(sample), rng))))
