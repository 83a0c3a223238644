"""What counting the runs says of a chance, the failed ones included."""

import numpy as np
from scipy.special import betaincinv

from engine.answers import FailedRuns
from engine.arrays import Array
from engine.designs.labels import group_count
from engine.estimates import Estimate
from engine.fitting.checks import error_by_block
from engine.questions.events import Event
from engine.questions.integration import Case
from engine.questions.summaries import by_mean
from engine.runs.failures import FAILURE
from engine.runs.sample import Sample

_MOST_RUNS = 5000


def counted_chance(met: Array, blocks: Array, level: float = 0.95) -> Estimate:
    """Give the share of the runs, with Jeffreys's interval. Runs that share a block count as fewer."""
    share, error = met.mean(), error_by_block(met.astype(float), blocks)
    count = np.clip(share * (1 - share) / error**2, group_count(blocks), len(met)) if error else group_count(blocks)
    low, high = betaincinv(count * share + 0.5, count * (1 - share) + 0.5, [(1 - level) / 2, (1 + level) / 2])
    return Estimate(estimate=share, low=low if share else 0, high=high if share < 1 else 1)


def failed_runs(sample: Sample) -> int:
    return sum(len(each.runs) for each in sample.exclusions if each.reason.startswith(FAILURE))


def with_failures(case: Case, event: Event, chances: Array) -> FailedRuns | None:
    """Count the failed runs each way, given draws of the model's chance.

    Declared inputs also cover where runs fail, so if failure has its places, the chance is taken at the runs instead.
    """
    sample, rng = case.fitted.sample.representative, case.fitted.stream(0, 0, 0, 1)
    if not (failed := failed_runs(sample)):
        return None
    if case.inputs.declared and any(each.code == "failure_depends_on_inputs" for each in sample.diagnostics):
        x = sample.x[:: 1 + len(sample.y) // _MOST_RUNS]
        at_runs = np.array([each.chances(event, each.law.mixture(x)) for each in case.fitted.beliefs])
        chances = (at_runs * rng.dirichlet(np.ones(len(x)), len(chances))).sum(axis=1)
    share = rng.beta(failed + 0.5, len(sample.y) + 0.5, len(chances))
    as_safe = (1 - share) * chances
    return FailedRuns(runs=failed, as_safe=by_mean(as_safe), as_events=by_mean(as_safe + share))
