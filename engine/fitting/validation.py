"""Checks a fit that came from a file. Kernels do not check their indices, so a wrong one would crash."""

import numpy as np

from engine.arrays import Array
from engine.fitting.fit import Fit
from engine.measures.catalogue import MEASURES
from engine.measures.verdicts import REASONS
from engine.models.sampler import MarkovSampler, Sampler
from engine.models.validation import require, within
from engine.output import OutputResult
from engine.runs.sample import Sample

_MOST_ROUNDS = 40  # each doubles the sweeps


def check_result(output: OutputResult) -> None:
    keys, count = output.inputs[0].measures.keys(), len(output.inputs)
    require({"mi", "first_order"} <= keys <= MEASURES.keys(), "measures")
    require(all(e.measures.keys() == keys and len(e.rank_probabilities) == count for e in output.inputs), "inputs")
    require(all(each.reason in ("", *REASONS) for each in output.inputs), "reasons")
    require(not output.checks or len(output.checks.direct_mi) == count, "checks")


def check_fit(fit: Fit, sample: Sample, output: OutputResult) -> None:
    """Raise ValueError or LookupError unless what lasts of the fit can be shown. Its checkpoint is not looked at."""
    inputs, chains = len(sample.inputs), fit.chains
    require(tuple(each.name for each in output.inputs) == sample.names and fit.model.reader, "inputs")
    require(sorted(fit.order.tolist()) == list(range(inputs)) and set(fit.dominant) <= set(range(inputs)), "order")
    require(1 <= fit.rounds <= _MOST_ROUNDS, "rounds")
    require(0 < len(chains[0].draws) <= len(chains[0].measure_draws) <= len(chains[0].traces), "draws")
    for key in (key for key in output.inputs[0].measures if not MEASURES[key].of_mean):
        require(fit.posterior[key].shape == (len(chains), len(chains[0].draws), inputs), "measures")
    require(len(fit.clusterings) in (0, len(chains)), "clusters")
    for clusters, groups, knots in fit.clusterings:
        require(clusters.shape == groups.shape == sample.y.shape and knots.shape == (groups.max() + 1, inputs), "knots")
        require(within(np.array([clusters, groups]), -1, len(clusters)), "clusters")
    if fit.model.validate:
        fit.model.validate(fit.dictionary, fit.draws, inputs)


def can_resume(fit: Fit, sampler: Sampler) -> bool:
    """Tell whether this sampler reads the fit's draws as they were meant, and can go on from its checkpoint.

    A brief fit is only ever measured again, which needs no checkpoint.
    """
    try:
        if isinstance(sampler, MarkovSampler) and not fit.is_brief:
            for chain in fit.chains:
                sampler.check_state(chain.state)
                require(sampler.trace(chain.state).keys() == chain.traces[-1].keys(), "traces")
        dictionary = sampler.describe(fit.draws)
    except ValueError, LookupError:
        return False
    return dictionary.keys() == fit.dictionary.keys() and all(
        now.shape == then.shape and np.allclose(now, then, 1e-7, 1e-12 * _size(then), equal_nan=True)
        for now, then in ((dictionary[name], fit.dictionary[name]) for name in dictionary)
    )


def _size(values: Array) -> float:
    return float(abs(values[np.isfinite(values)].astype(float)).max(initial=0))
