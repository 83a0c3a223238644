"""Finds one output's fit in an analysis, and keeps it ready for further questions."""

from weakref import WeakKeyDictionary

from engine.analysis import Analysis
from engine.errors import InputError
from engine.fitting.problem import Problem
from engine.questions.fitted import Fitted
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.wording import listed, quoted

_SAMPLES: WeakKeyDictionary[Analysis, dict[str, Sample]] = WeakKeyDictionary()
_LATEST: WeakKeyDictionary[Analysis, Fitted] = WeakKeyDictionary()


def sample_of(analysis: Analysis, output: str) -> Sample:
    """The runs that an output's result rests on. They are selected once for all the outputs."""
    if analysis not in _SAMPLES:
        samples = select(analysis.study.table, analysis.study.settings.selection)
        _SAMPLES[analysis] = {sample.output.name: sample for sample in samples}
    if output not in _SAMPLES[analysis]:
        raise InputError(f"{output!r} is not an output of this analysis.")
    return _SAMPLES[analysis][output]


def fitted(analysis: Analysis, output: str) -> Fitted:
    """Get one output's fit, ready to be asked questions.

    The model is rebuilt on first use, and kept until another output of the analysis is asked for.

    Parameters
    ----------
    analysis
        An analysis that fitted a model.
    output
        The output's name.

    Returns
    -------
    Fitted
        What `Predictor` and `response` take. Its `sample` holds the runs, and its `laws` some posterior draws.

    Raises
    ------
    InputError
        If there is no such output, or it was measured directly.
    """
    sample = sample_of(analysis, output)
    if output not in analysis.fits:
        raise InputError(f"{output} was measured directly, with no model. Analyse it with a model to explore it.")
    found = _LATEST.get(analysis)
    if not found or found.sample is not sample:
        fit = analysis.fits[output]
        found = _LATEST[analysis] = Fitted(Problem(sample, analysis.study.settings), fit)
    return found


def handing_on(earlier: Analysis, later: Analysis) -> None:
    """Keep what is ready for an analysis of the same runs and fits."""
    _SAMPLES[later] = _SAMPLES[earlier]
    if earlier in _LATEST:
        _LATEST[later] = _LATEST[earlier]


def modelled(analysis: Analysis, output: str | None) -> list[str]:
    """Every output that has a model, or just the one named."""
    if not analysis.fits:
        raise InputError("This needs a fitted model. Analyse the runs with one first.")
    if output is not None and output not in analysis.fits:
        raise InputError(f"No model was fitted to {quoted(output)}. Choose among {listed(analysis.fits)}.")
    return list(analysis.fits) if output is None else [output]
