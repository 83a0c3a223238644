"""What the checks that fit again have in common: part of the runs, and a shorter fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.fitting.problem import Problem
from engine.jobs import Job, as_part, single_threaded_algebra
from engine.per_output import analysing_output
from engine.rechecks import Variant
from engine.runs.sample import Sample
from engine.study import Settings


def subset(sample: Sample, rows: Array) -> Sample:
    *inputs, output = (replace(column, values=column.values[rows]) for column in (*sample.inputs, sample.output))
    proposed, weights = (None if each is None else each[rows] for each in (sample.proposed, sample.weights))
    points = np.unique(sample.points[rows], return_inverse=True)[1]
    return Sample(tuple(inputs), output, points, proposed=proposed, weights=weights)


def constant_columns(sample: Sample) -> list[str]:
    return [column.name for column in (*sample.inputs, sample.output) if not np.ptp(column.values)]


def shortened(settings: Settings, rounds: int) -> Settings:
    """Cut the settings down to two chains, few rounds and the default measures only."""
    sampling = {"chains": 2, "most_rounds": min(rounds, settings.sampling.most_rounds)}
    request = {"measures": (), "groups": {}, "conditionals": (), "interactions": False}
    return settings.changed({"sampling": sampling, "request": request})


def analysing_variants(variants: Sequence[tuple[str, Sample, Settings]]) -> Job[list[Variant]]:
    found = []
    with single_threaded_algebra():
        for number, (name, sample, settings) in enumerate(variants):
            result, _ = yield from as_part(
                analysing_output(Problem(sample, shortened(settings, 2))), number, len(variants)
            )
            found.append(Variant(name, result))
    return found
