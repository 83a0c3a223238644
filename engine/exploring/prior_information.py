"""The MI that the thesis model's priors expect before they see any output."""

import numpy as np

from engine.arrays import Array
from engine.exploring.refitting import subset
from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, in_parallel, single_threaded_algebra
from engine.measures.catalogue import MEASURES
from engine.measures.posterior.gauge import Gauge
from engine.models.law import Law
from engine.models.thesis.model import ThesisModel
from engine.runs.sample import Sample
from engine.study import Settings

_MOST_RUNS = 500  # whose inputs place the prior's clusters
_OVERWHELMING = 1e12  # a noise variance that drowns any signal; a vague prior draws far larger ones


def prior_information(sample: Sample, settings: Settings, draws: int = 200) -> Job[Array]:
    """Each input's MI in nats under laws drawn from the prior, (draws, inputs)."""
    stage, count, seed = "Drawing from the prior", len(sample.inputs), settings.seed
    yield Progress(stage, 0.0)
    rows = np.random.default_rng(seed).permutation(len(sample.y))[:_MOST_RUNS]
    model = ThesisModel(subset(sample, rows), settings.thesis)
    inputs, threshold = Problem(sample, settings).inputs, settings.request.threshold
    gauge = Gauge(inputs, [MEASURES["mi"]], np.arange(count), seed, threshold=threshold)

    def law(number: int) -> Law:
        draw = model.prior_draw(np.random.default_rng([seed, number]))
        return model.law(draw | {"noise": np.minimum(draw["noise"], _OVERWHELMING)})

    found = []
    with single_threaded_algebra():
        for figures in in_parallel(lambda number: gauge.coarse(law(number), [number]), range(draws)):
            found.append(figures["mi"])
            yield Progress(stage, len(found) / draws)
    return np.array(found)
