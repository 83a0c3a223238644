"""The next batch: points of the input distribution, chosen more often where the model is less sure."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Array
from engine.errors import InputError
from engine.exploring.fitted import fitted, modelled, sample_of
from engine.jobs import Job, Progress, in_parallel
from engine.models.law import Law
from engine.planning.completion import design_at
from engine.planning.needs import MOST_RUNS, limit_to_settle
from engine.questions.clouds import Cloud
from engine.questions.events import Event
from engine.questions.fitted import Fitted
from engine.questions.integration import Case
from engine.questions.rarity import target_of
from engine.runs.sample import Sample
from engine.runs.table import Table

_STAGE = "Finding where the model is least sure"
_CANDIDATES_PER_RUN, _FEWEST_CANDIDATES = 8, 1024
_EVEN_SHARE = 0.2  # of the batch, which ignores the model, since it may be sure and wrong
_AIMED_CANDIDATES, _AIMED_EVEN_SHARE = 16384, 0.1
_DRAWS, _THRESHOLDS, _MOST_OUTPUTS, _BLOCK = 24, 16, 8, 128


def proposing(
    analysis: Analysis, runs: int, output: str | None = None, seed: int = 0, limit: str | None = None
) -> Job[Table]:
    """Propose a batch of runs: points of the input distribution, chosen more often where the model is less sure.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    runs
        The size of the batch, from 1 to 10,000.
    output
        The output to serve. By default the batch serves every modelled output alike.
    seed
        The same analysis and seed give the same batch.
    limit
        A condition. The batch then goes where the model is least sure whether it holds, to narrow its chance.

    Returns
    -------
    Job[Table]
        A job that ends in a design with the columns run, seed, the inputs, and the mark that tells its runs from the
        others.
    """
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"A batch has 1 to {MOST_RUNS:,} runs. Change the number of runs.")
    if seed < 0:
        raise InputError("The seed cannot be negative. Choose 0 or more.")
    yield Progress(_STAGE, 0.0)
    rng = np.random.default_rng([seed, analysis.study.table.runs])  # the batch after this one is another
    if limit:
        event = limit_to_settle(analysis, limit)
        model = fitted(analysis, event.output)
        return design_at(analysis, model.sample, (yield from _aimed(Case.present(model), event, runs, rng)), rng)
    names = _comparable([sample_of(analysis, name) for name in modelled(analysis, output)])
    models = [fitted(analysis, name) for name in names]
    inputs = models[0].problem.inputs
    count = max(_CANDIDATES_PER_RUN * runs, _FEWEST_CANDIDATES)
    candidates = inputs.sample(rng.random((count, len(inputs.names))))[0]

    weights = np.full(count, _EVEN_SHARE / count)
    for number, model in enumerate(models):
        blocks = []
        for block in _doubts(model, candidates, rng):
            blocks.append(block)
            yield Progress(_STAGE, (number + len(blocks) * _BLOCK / count) / len(models))
        if (doubts := np.concatenate(blocks)).any():
            weights += (1 - _EVEN_SHARE) * doubts / doubts.sum() / len(models)
    chosen = rng.choice(count, runs, replace=False, p=weights / weights.sum())
    return design_at(analysis, models[0].sample, candidates[chosen], rng)


def _aimed(case: Case, event: Event, runs: int, rng: np.random.Generator) -> Job[Array]:
    """Draw points in proportion to their probability times the spread of the event's chance there (Neyman's rule)."""
    target, count = (
        target_of(case, event),
        2 ** int(np.ceil(np.log2(max(_CANDIDATES_PER_RUN * runs, _AIMED_CANDIDATES)))),
    )
    cloud = Cloud.of(count, case.fitted.fit.order, rng, target.aim)
    candidates, chances = case.points(cloud), []
    for found in in_parallel(
        lambda each: each.chances(target.rare, each.law.mixture(candidates)), case.fitted.beliefs[::2]
    ):
        chances.append(found.astype(np.float32))
        yield Progress(_STAGE, 2 * len(chances) / len(case.fitted.beliefs))
    doubts = cloud.weights * np.std(chances, axis=0, dtype=float)
    weights = _AIMED_EVEN_SHARE * cloud.weights + (1 - _AIMED_EVEN_SHARE) * doubts / (doubts.sum() or 1)
    return candidates[rng.choice(len(weights), runs, replace=runs > len(weights) / 2, p=weights / weights.sum())]


def doubt(laws: Sequence[Law], x: Array, thresholds: Array) -> Array:
    """At each point, how much the draws disagree on the chance that the output is below that point's thresholds."""
    return np.var([law.cdf(x, thresholds) for law in laws], axis=0).mean(axis=1)


def _doubts(model: Fitted, candidates: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Compute the candidates' doubts, block by block.

    The thresholds are even in the output's rank, which makes the doubt free of its scale.
    """
    laws, ordered = model.laws[:: max(1, len(model.laws) // _DRAWS)], np.sort(model.sample.representative.y)
    levels = (np.arange(_THRESHOLDS) + rng.random((len(candidates), 1))) / _THRESHOLDS
    thresholds = ordered[(levels * len(ordered)).astype(int)]
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(candidates), _BLOCK)]
    return in_parallel(lambda block: doubt(laws, candidates[block], thresholds[block]), blocks)


def _comparable(samples: list[Sample]) -> list[str]:
    """A few of the outputs whose inputs are those of the output with the most runs, which comes first."""

    def coding(sample: Sample) -> list[tuple[str, tuple[str, ...]]]:
        return [(column.name, column.levels) for column in sample.inputs]

    ordered = sorted(samples, key=lambda sample: -len(sample.y))
    alike = [sample.output.name for sample in ordered if coding(sample) == coding(ordered[0])]
    return alike[:: -(-len(alike) // _MOST_OUTPUTS)]
