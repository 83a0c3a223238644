"""Roughly how many more runs would settle the open verdicts, or a limit's chance."""

from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Array
from engine.errors import InputError
from engine.exploring.asking import event_in
from engine.exploring.fitted import fitted, modelled
from engine.jobs import Job, Progress
from engine.measures.posterior.integration import OVERALL
from engine.measures.verdicts import SURE
from engine.output import OutputResult
from engine.planning.goal import USUAL_PRECISION
from engine.questions.events import Event
from engine.questions.integration import Case
from engine.questions.limits import chancing
from engine.questions.summaries import ends
from engine.wording import counted, listed

MOST_RUNS = 10_000
_AIMED_WORTH = 2.0  # random runs; benchmarks/aimed_batches.py measures it
_SURE_SCORE = 1.645


class Need(NamedTuple):
    """A number of further runs, at most `MOST_RUNS`, and what it is for, in a sentence."""

    runs: int
    text: str


def _rounded(runs: float) -> int:
    return int(min(float(f"{max(runs, 10):.2g}"), MOST_RUNS))


def _about(runs: int) -> str:
    return f"{'About' if runs < MOST_RUNS else 'Over'} {runs:,} more runs"


def need_for_verdicts(analysis: Analysis, output: str | None = None) -> Need:
    """Forecast how many more runs give each open verdict an even chance of being settled.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    output
        The output's name; by default, all that have a model.

    Returns
    -------
    Need
        Its `runs` are 0 if no verdict is open for want of runs.
    """
    names, needs = modelled(analysis, output), dict[str, float]()
    for result in (each for each in analysis.result.outputs if each.name in names):
        threshold = analysis.study.settings.request.threshold * result.threshold_scale
        for name, factor in _growths(result, analysis.fits[result.name].posterior, threshold).items():
            needs[name] = max(needs.get(name, 0), (factor - 1) * result.runs_used)
    if not needs:
        return Need(0, "No verdict is open for want of runs.")
    runs, each = _rounded(max(needs.values())), [f"{name} ({_rounded(more):,})" for name, more in needs.items()]
    return Need(runs, f"{_about(runs)} would probably settle {counted(len(needs), 'open verdict')}: {listed(each)}.")


def _growths(result: OutputResult, posterior: dict[str, Array], threshold: float) -> dict[str, float]:
    """Give the factor by which the runs must grow. The root of an effect has an error that falls as their root."""
    roots, found = np.sqrt(np.maximum(*(np.concatenate(posterior[key]) for key in ("mi", OVERALL)))), {}
    for each, draws in zip(result.inputs, roots.T, strict=True):
        if each.verdict == "unresolved" and not each.reason:
            margins = np.maximum(abs(draws - np.sqrt(threshold)), 1e-9)
            reach = max(_SURE_SCORE * draws.std(), np.quantile(draws, SURE) - np.median(draws))
            found[each.name] = max(float(np.median((reach / margins) ** 2)), 1.25)
    return found


def limit_to_settle(analysis: Analysis, condition: str | None) -> Event:
    """Read a condition on a modelled output; by default, the analysis's first limit."""
    settings = analysis.study.settings
    if not (condition := condition or next(iter(settings.questions.limits), None)):
        raise InputError("The analysis has no limit to aim at. Name one.")
    return event_in(analysis, condition)


def need_for_limit(analysis: Analysis, condition: str | None = None, precision: float = USUAL_PRECISION) -> Job[Need]:
    """Forecast how many aimed runs would give a limit's chance to some precision.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    condition
        By default, the analysis's first limit.
    precision
        How far the 95% interval may reach on either side, as a share of the chance.

    Returns
    -------
    Job[Need]
        A job that ends in the need, whose `runs` are 0 if the chance is already that precise.
    """
    if not 0 < precision < np.inf:
        raise InputError("The precision is a positive share of the chance, such as 0.2.")
    yield Progress("Forecasting the interval", 0.0)
    event = limit_to_settle(analysis, condition)
    chances = yield from chancing(Case.present(model := fitted(analysis, event.output)), event)
    low, median, high = ends(chances if np.median(chances) < 0.5 else 1 - chances)
    reach = min(np.log(high / max(low, 1e-300)) / 2, np.log(high / median)) if median > 0 else np.inf
    goal = f"the chance that {event.condition} to within {precision:.0%} of itself"
    if (factor := (reach / np.log1p(precision)) ** 2) <= 1:
        return Need(0, f"The runs already give {goal}.")
    runs = _rounded((factor - 1) * len(model.sample.y) / _AIMED_WORTH)
    exact = len(model.problem.inputs.declared) == len(model.sample.inputs)
    caveat = " They cannot lessen the doubt about input distributions that were not declared." * (not exact)
    return Need(runs, f"{_about(runs)}, aimed at the limit, would give {goal}.{caveat}")
