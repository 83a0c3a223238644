"""How the output's distribution moves with one input, the others following the input distribution."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.inputs.law import scores_of
from engine.inputs.points import lattice_points
from engine.inputs.values import spaced
from engine.jobs import Job, Progress, in_parallel
from engine.models.law import Law
from engine.questions.band import Band, wants_log_axis
from engine.questions.fitted import Fitted
from engine.runs.table import Column

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
_VALUES, _BACKGROUND, _DRAWS = 33, 512, 40


@dataclass(frozen=True, eq=False)
class Response:
    input: Column  # the runs, to draw beneath the curves
    output: Column
    values: Array  # of the input, rising
    quantiles: Array  # (LEVELS, values): of the posterior predictive law
    mean: Band
    discrete: bool  # the input has only these values
    log_input: bool
    log_output: bool


def response(fitted: Fitted, name: str) -> Job[Response]:
    """Follow the output's distribution along one input, with the others drawn given it.

    Every value and draw is simulated at the same lattice points, so their error neither roughens the curves nor widens
    the band.

    Parameters
    ----------
    fitted
        One output's fit, from `fitted`.
    name
        The input's name.

    Returns
    -------
    Job[Response]
        A job that ends in the input's `values` and, at each, the output's `mean` with its 95% credible band and its
        `quantiles` at 5%, 25%, 50%, 75% and 95%.
    """
    sample, inputs, j = fitted.sample, fitted.problem.inputs, fitted.sample.names.index(name)
    marginal, rng = inputs.marginals[j], np.random.default_rng(fitted.problem.settings.seed)
    values, lattice = spaced(marginal, _VALUES), lattice_points(_BACKGROUND, 2 + len(sample.names), rng)
    held = np.repeat(values[:, None], len(sample.names), axis=1)
    x = inputs.given([j], held, lattice[:, 2 + np.argsort(fitted.fit.order)]).reshape(-1, len(sample.names))
    scores, picks = np.tile(scores_of(lattice[:, 0]), len(values)), np.tile(lattice[:, 1], len(values))

    def simulate(law: Law) -> Array:
        weights, means, scales = law.mixture(x)
        chosen = (np.cumsum(weights[:-1], axis=0) < picks).sum(axis=0), np.arange(len(x))
        return law.warp.output(means[chosen] + scales[chosen] * scores).reshape(len(values), -1)

    laws, outputs = fitted.laws[:: max(1, len(fitted.laws) // _DRAWS)], []
    for simulated in in_parallel(simulate, laws):
        outputs.append(simulated)
        yield Progress(f"Following {sample.output.name} along {name}", len(outputs) / len(laws))
    quantiles = np.quantile(np.hstack(outputs), LEVELS, axis=1, method="inverted_cdf")
    mean = Band.of(np.mean(outputs, axis=2))
    log_input = marginal.logarithmic and sample.x[:, j].min() > 0
    log_output = wants_log_axis(sample.y) and min(quantiles.min(), mean.low.min()) > 0
    columns = sample.inputs[j], sample.output
    return Response(*columns, values, quantiles, mean, marginal.discrete, bool(log_input), bool(log_output))
